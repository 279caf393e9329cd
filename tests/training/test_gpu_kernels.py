"""An operation with no GPU kernel would quietly run on the host, and copy its inputs there at each step."""

import pytest

from models.config.experiment import Experiment
from models.config.presets import PRESETS
from models.plan import plan
from models.training import backend, feed, program, speedups
from models.training.trainer import train

if backend.NAME != "tensorflow":
    pytest.skip("XLA compiles all of a JAX program for one device", allow_module_level=True)

import tensorflow as tf
from tensorflow.python.framework.kernels import get_registered_kernels_for_op

if not tf.test.is_built_with_cuda():
    pytest.skip("this build of TensorFlow lists no GPU kernels", allow_module_level=True)


def has_gpu_kernel(node):
    return any(
        kernel.device_type in ("GPU", "DEFAULT")
        and all(node.attr[each.name].type in each.allowed_values.list.type for each in kernel.constraint)
        for kernel in get_registered_kernels_for_op(node.op).kernel
    )


def host_only(graph):
    called = [each for each in graph.library.function if not each.attr["_XlaMustCompile"].b]
    nodes = [*graph.node, *(node for function in called for node in function.node_def)]
    return {node.op for node in nodes if not has_gpu_kernel(node)}


def test_gathering_bytes_would_be_noticed():
    gather = tf.function(lambda x: tf.gather(x, [0])).get_concrete_function(tf.TensorSpec((2, 2), "uint8"))
    assert "GatherV2" in host_only(gather.graph.as_graph_def())


@pytest.mark.parametrize("pooling", ["max", "average"])
def test_every_operation_has_a_gpu_kernel_for_its_types(monkeypatch, pooling):
    graphs, wrap = [], tf.compat.v1.wrap_function

    def recorded(*arguments):
        function = wrap(*arguments)
        graphs.append(function.graph.as_graph_def())
        return function

    monkeypatch.setattr(tf.compat.v1, "wrap_function", recorded)
    monkeypatch.setattr(program, "_program", program.Program)  # nothing from the cache, and nothing into it
    monkeypatch.setattr(feed, "_gather", feed._gather.__wrapped__)
    for module in (feed, program, speedups):
        monkeypatch.setattr(module, "ON_GPU", True)
    layers = "pad 32, conv 4 spatial-dropout, pool, conv 4 stride 2, global-pool, dense 8 dropout"
    small = Experiment(dataset="digits", train_size=50, val_size=50, epochs=1, layers=layers, pooling=pooling)
    train(plan(small.replace(batch_norm=True, dropout=0.3, l2=0.01, **PRESETS["gentle"])))
    assert len(graphs) == 5  # gathering, training, calibrating, scoring and the penalty
    assert set().union(*map(host_only, graphs)) == set()
