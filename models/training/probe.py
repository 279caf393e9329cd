"""A short job for a worker: a trained network's answers and activations, with no wait for compiling."""

from collections.abc import Container, Sequence

import numpy as np

from models.network.base import Layer, Pass, Tensor, by_layer
from models.training.backend import ops
from models.training.network import forward
from models.training.speedups import optimized


def activations(
    layers: Sequence[Layer],
    weights: Sequence[np.ndarray],
    images: np.ndarray,
    raw_pixels: bool,
    wanted: Container[str],
) -> dict[str, np.ndarray]:
    """The wanted layers' outputs for uint8 images, in inference mode, and their "probabilities"."""
    given = inference_pass(layers, weights)
    found, x = {}, scaled(images, raw_pixels)
    for layer in layers:
        x = forward(optimized([layer]), x, given)  # alone, so that no neighbour is fused with it
        if layer.name in wanted:
            found[layer.name] = np.asarray(x)
    return found | {"probabilities": np.asarray(ops.softmax(x))}


def inference_pass(layers: Sequence[Layer], weights: Sequence[np.ndarray]) -> Pass:
    return Pass(ops, *by_layer(layers, [ops.convert_to_tensor(each) for each in weights]))


def scaled(images: np.ndarray, raw_pixels: bool) -> Tensor:
    return ops.convert_to_tensor(images.astype("float32") / (1 if raw_pixels else 255))
