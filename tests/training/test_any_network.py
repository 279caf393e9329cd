"""For generated layer lists, the fast form gives the outputs and gradients of stock Keras."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st

from models.config.experiment import Experiment
from models.errors import InputError
from models.network.base import Layer, Pass
from models.network.building import build_layers
from models.network.layers import KINDS, Dropout
from models.training import network, speedups
from models.training.backend import NAME, compiler, keras, ops

EXAMPLES = 60 if NAME == "tensorflow" else 10  # JAX compiles each operation for each shape
MARKS = st.sampled_from(["", "", " dropout", " spatial-dropout*0.5"])
ENTRIES = {
    "pad": st.integers(4, 14).map("pad {}".format),
    "conv": st.builds(
        "conv {0} {1}x{1} stride {2}{3}{4}{5}".format,
        st.integers(1, 5),
        st.integers(1, 7),
        st.sampled_from([1, 1, 2, 3]),
        st.sampled_from([" padded", ""]),
        st.sampled_from(["", " norm"]),
        MARKS,
    ),
    "pool": MARKS.map("pool{}".format),
    "global-pool": st.just("global-pool"),
    "dense": st.builds("dense {}{}".format, st.integers(1, 9), st.sampled_from(["", " norm", " dropout"])),
}
BLOCKS = ENTRIES["conv"].map("{}, pool".format) | ENTRIES["conv"] | ENTRIES["pool"] | ENTRIES["pad"]
LAYER_LISTS = st.builds(
    lambda *parts: ", ".join(entry for part in parts for entry in part),
    st.lists(BLOCKS, min_size=1, max_size=3),
    st.lists(ENTRIES["global-pool"], max_size=1),
    st.lists(ENTRIES["dense"], max_size=2),
)
EXPERIMENTS = st.builds(
    Experiment,
    layers=LAYER_LISTS,
    pooling=st.sampled_from(["max", "max", "average"]),
    batch_norm=st.booleans(),
    dropout=st.sampled_from([0.0, 0.4]),
)


def test_every_kind_that_a_list_may_hold_is_generated():
    assert set(ENTRIES) == {word for word, kind in KINDS.items() if kind.syntax is not None}


def test_a_kind_that_does_not_say_what_it_does_cannot_be_made():
    class Unfinished(Layer):
        word = label = "unfinished"

    with pytest.raises(TypeError, match=r"forward.*keras_call"):
        Unfinished("unfinished1", (4,))


@settings(max_examples=EXAMPLES, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(EXPERIMENTS, st.tuples(st.integers(5, 16), st.integers(5, 16), st.sampled_from([1, 3])), st.booleans())
def test_the_fast_form_equals_stock_keras(experiment, image_shape, as_on_gpu):
    try:
        layers = build_layers(experiment, image_shape, 3)
    except InputError:
        reject()
    rng = np.random.default_rng(0)
    images, labels = rng.random((7, *image_shape), "float32"), rng.integers(0, 3, 7)
    flat = network.initial_weights(layers, 0)
    flat = ops.convert_to_tensor(flat + rng.normal(0, 0.1, len(flat)).astype("float32"))
    masks = {
        layer.name: ops.convert_to_tensor(2 * rng.integers(0, 2, (7, *layer.mask_shape)), "float32")
        for layer in layers
        if isinstance(layer, Dropout)
    }
    model = keras.Sequential([layer.keras_call(experiment).build(keras) for layer in layers])
    assert [each.output.shape[1:] for each in model.layers] == [layer.shape for layer in layers[1:]]
    assert model.count_params() == sum(layer.parameters for layer in layers)

    def fast(weights):
        with patch.object(speedups, "ON_GPU", as_on_gpu):
            stages = speedups.optimized(layers, halve_batches=bool(compiler.halved) and not as_on_gpu)
        return network.forward(stages, ops.convert_to_tensor(images), Pass(ops, weights, masks=masks))

    def stock(weights):
        x = ops.convert_to_tensor(images)
        for layer, theirs in zip(layers[1:], model.layers, strict=True):
            if layer.name in masks:  # Keras's own would be random
                x = theirs(x) * masks[layer.name]
                continue
            mode = {"training": True} if theirs.non_trainable_variables else {}
            x, _ = theirs.stateless_call(weights[layer.name], theirs.non_trainable_variables, x, **mode)
        return x

    def gradient_and_logits(form):
        def loss(weights):
            logits = form(weights)
            return ops.mean(network.cross_entropy(logits, labels)), logits

        gradients, logits = compiler.gradient(loss, network.unflatten(layers, flat))
        return np.asarray(network.flatten(layers, gradients)), np.asarray(logits)

    for ours, theirs in zip(gradient_and_logits(fast), gradient_and_logits(stock), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-3 * np.abs(theirs).max())
