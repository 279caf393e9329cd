"""A network's weights and feature maps, as figures and as pictures."""

from collections.abc import Sequence

import numpy as np

from models.network.base import Layer, Weighted, by_layer

NEAR_ZERO = 0.001  # gradient steps carry a weight back and forth across zero, so none is exactly there
_BINS = 61  # odd, so that one is centred on zero


def kernels(layers: Sequence[Layer], weights: Sequence[np.ndarray]) -> dict[str, np.ndarray]:
    """The weights that penalties and constraints act on, by the name of their layer."""
    trainable, _ = by_layer(layers, weights)
    return {layer.name: trainable[layer.name][0] for layer in layers if isinstance(layer, Weighted)}


def sparsity(*arrays: np.ndarray) -> float:
    """The share of these weights that are within `NEAR_ZERO` of zero."""
    small = sum(np.count_nonzero(np.abs(array) < NEAR_ZERO) for array in arrays)
    return float(small / sum(array.size for array in arrays))


def histograms(arrays: Sequence[np.ndarray]) -> tuple[np.ndarray, list[np.ndarray]]:
    """The centres of common bins that hold every weight, and each array's share in them."""
    reach = max(NEAR_ZERO, *(float(np.abs(array).max()) for array in arrays))
    counted = [np.histogram(array, _BINS, (-reach, reach)) for array in arrays]
    edges = counted[0][1]
    return (edges[:-1] + edges[1:]) / 2, [counts / counts.sum() for counts, _ in counted]


def filter_pictures(layers: Sequence[Layer], weights: Sequence[np.ndarray], most: int = 64) -> np.ndarray:
    """What each unit of the first weighted layer looks for: grey is zero, and all share one scale."""
    kernel = next(iter(kernels(layers, weights).values()))
    if kernel.ndim == 2:  # a dense unit has a weight for every pixel, or for one after a global pool
        height, width, channels = [layer.shape for layer in layers if len(layer.shape) == 3][-1]
        if len(kernel) == channels:
            height = width = 1
        kernel = kernel.reshape(height, width, channels, -1)
    filters = np.moveaxis(kernel, -1, 0)[:most]
    return np.round(127.5 + 127.5 * filters / max(np.abs(filters).max(), NEAR_ZERO)).astype("uint8")


def map_pictures(maps: np.ndarray, most: int = 32) -> np.ndarray:
    """One image's (height, width, filters) activations, a picture per filter, each scaled to its own peak."""
    maps = np.moveaxis(maps, -1, 0)[:most, ..., None]
    peaks = maps.max(axis=(1, 2, 3), keepdims=True)
    return np.round(255 * maps / np.where(peaks > 0, peaks, 1)).astype("uint8")
