"""Compiling and looping on TensorFlow. `on_jax` has the same functions."""

import contextlib
from collections.abc import Callable
from typing import Any

import tensorflow as tf

from models.training.environment import cpu_count, threads_per_operation

tf.get_logger().setLevel("ERROR")
with contextlib.suppress(RuntimeError):  # a program that has already used TensorFlow keeps its own threads
    tf.config.threading.set_intra_op_parallelism_threads(threads_per_operation())
    # Two halves of a batch and the scoring can run at once, but a thread with no core only slows the rest.
    tf.config.threading.set_inter_op_parallelism_threads(min(3, cpu_count()))
_GPUS = tf.config.list_physical_devices("GPU")
if _GPUS:
    tf.config.experimental.enable_op_determinism()


def gpu_name() -> str:
    return tf.config.experimental.get_device_details(_GPUS[0]).get("device_name", "CUDA") if _GPUS else ""


def compile(function: Callable[..., Any], *, batched: int) -> Callable[..., Any]:
    """One graph for any number of images, which are the first axis of the first `batched` arguments.

    A `tf.function` would match each call against its signature, which slows the smallest networks.
    """
    graph: Any = None

    def call(*arguments: Any) -> Any:
        nonlocal graph
        if graph is None:
            specs = [tf.TensorSpec((None, *each.shape[1:]), each.dtype) for each in arguments[:batched]]
            specs += tf.nest.map_structure(tf.TensorSpec.from_tensor, arguments[batched:])
            graph = tf.compat.v1.wrap_function(
                lambda *flat: function(*tf.nest.pack_sequence_as(specs, flat)), tf.nest.flatten(specs)
            )
        return graph(*tf.nest.flatten(arguments))

    return call


def fuse(function: Callable[..., Any]) -> Callable[..., Any]:
    """XLA, for fixed shapes. On a CPU it speeds up element-wise work and slows down convolutions."""
    return tf.function(function, jit_compile=True, autograph=False)


def gradient(function: Callable[[Any], Any], weights: Any) -> tuple[Any, Any]:
    """`function` returns a loss and something else. Gives the gradient of the loss, and the something."""
    with tf.GradientTape() as tape:
        tape.watch(weights)
        loss, extra = function(weights)
    return tape.gradient(loss, weights), extra


def each_batch(step: Callable[..., Any], state: Any, images: Any, labels: Any, size: int) -> Any:
    def body(start: Any, state: Any) -> tuple[Any, Any]:
        return start + size, step(state, images[start : start + size], labels[start : start + size])

    count = tf.shape(images)[0]
    return tf.while_loop(lambda start, _: start < count, body, (0, state), parallel_iterations=1)[1]


def halved(x: Any) -> list[Any]:
    """A batch of any size in two parts, for two cores. Slices would do, but their gradient is slow."""
    return tf.split(x, [(tf.shape(x)[0] + 1) // 2, -1])


def fused_batch_norm(x: Any, scale: Any, shift: Any, statistics: Any, epsilon: float) -> tuple[Any, Any]:
    """A single kernel for batch norm, four times as fast, which `keras.ops` does not reach."""
    mean, variance = statistics or (None, None)
    x, mean, variance = tf.compat.v1.nn.fused_batch_norm(
        x, scale, shift, mean, variance, epsilon, is_training=not statistics
    )
    count = tf.cast(tf.reduce_prod(tf.shape(x)[:3]), tf.float32)
    return x, (mean, variance * (count - 1) / count)  # the kernel reports the sample variance
