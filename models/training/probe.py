"""A short job for a worker: a trained network's answers and activations, with no wait for compiling."""

from collections.abc import Container, Sequence

import numpy as np

from models.inspection.weights import by_layer
from models.network.layers import Layer
from models.training import network
from models.training.backend import ops


def activations(
    layers: Sequence[Layer],
    weights: Sequence[np.ndarray],
    images: np.ndarray,
    raw_pixels: bool,
    wanted: Container[str],
) -> dict[str, np.ndarray]:
    """The wanted layers' outputs for uint8 images, in inference mode, and their "probabilities"."""
    found, x = {}, ops.convert_to_tensor(images.astype("float32") / (1 if raw_pixels else 255))
    for layer, own in zip(layers, by_layer(layers, weights), strict=True):
        # The layer runs alone, between two that do nothing, so that no neighbour is fused with it.
        idle, arrays = Layer("input", "", tuple(x.shape[1:])), [ops.convert_to_tensor(each) for each in own]
        statistics = [(arrays[2], arrays[3])] if layer.kind == "norm" else []
        x, _ = network.forward([idle, layer, idle], [[], arrays, []], x, statistics=statistics)
        if layer.name in wanted:
            found[layer.name] = np.asarray(x)
    return found | {"probabilities": np.asarray(ops.softmax(x))}
