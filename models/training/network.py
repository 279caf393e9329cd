"""The fast form of a network: a pure function of one flat vector of weights, written in `keras.ops`."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from models.network.layers import Layer
from models.training.backend import Tensor, compiler, keras, ops
from models.training.stock import initializer, padding

EPSILON = 1e-3  # BatchNormalization's default
Statistics = tuple[Tensor, Tensor]  # one batch-norm layer's mean and variance


def initial_weights(layers: Sequence[Layer], seed: int) -> np.ndarray:
    arrays = []
    for layer in layers:
        if layer.kernel_shape:
            kernel = ops.convert_to_numpy(initializer(layer, seed).build(keras)(layer.kernel_shape))
            arrays += [kernel.ravel(), np.zeros(layer.shape[-1])]
        elif layer.kind == "norm":
            arrays += [np.ones(layer.shape[-1]), np.zeros(layer.shape[-1])]
    return np.concatenate(arrays, dtype="float32")


def unflatten(layers: Sequence[Layer], flat: Tensor, library: Tensor = ops) -> list[list[Tensor]]:
    """Each layer's trainable weights: a kernel and a bias, a scale and a shift, or none."""
    sizes = [math.prod(shape) for layer in layers for shape in layer.trainable_shapes]
    pieces = iter(library.split(flat, list(itertools.accumulate(sizes[:-1]))))
    return [[library.reshape(next(pieces), shape) for shape in layer.trainable_shapes] for layer in layers]


def flatten(weights: list[list[Tensor]]) -> Tensor:
    return ops.concatenate([ops.reshape(array, (-1,)) for layer in weights for array in layer])


def keras_weights(
    layers: Sequence[Layer], flat: Tensor, statistics: Sequence[Statistics]
) -> list[np.ndarray]:
    """The list that the stock form's `set_weights` takes."""
    arrays, remaining = [], iter(statistics)
    for layer, weights in zip(layers, unflatten(layers, np.asarray(flat), np), strict=True):
        arrays += [*weights, *map(np.asarray, next(remaining) if layer.kind == "norm" else ())]
    return arrays


def batch_norm(
    x: Tensor, scale: Tensor, shift: Tensor, statistics: Statistics | None
) -> tuple[Tensor, Statistics]:
    """Normalise by the given statistics, or else by the batch's own."""
    if compiler.fused_batch_norm and len(x.shape) == 4:
        return compiler.fused_batch_norm(x, scale, shift, statistics, EPSILON)
    mean, variance = statistics or ops.moments(x, axes=list(range(len(x.shape) - 1)))
    return ops.batch_normalization(x, mean, variance, -1, shift, scale, EPSILON), (mean, variance)


def forward(
    layers: Sequence[Layer],
    weights: list[list[Tensor]],
    images: Tensor,
    *,
    statistics: Sequence[Statistics] = (),
    masks: dict[int, Tensor] | None = None,
    halves: bool = False,
) -> tuple[Tensor, list[Statistics]]:
    """The logits, and the statistics that batch norm used: the batch's own unless given.

    Without `masks`, dropout is off. With `halves` the convolutions
    take the batch in two independent parts, which two cores can work on. The result is the same whether
    or not a second core is free.
    """
    parts, used, given = [images], [], iter(statistics)
    pooled_early = False
    for index, (layer, own) in enumerate(zip(layers, weights, strict=True)):
        if layer.kind == "conv":
            if halves and len(parts) == 1:
                parts = _cut(parts[0], 2)
            # A max pool commutes with the bias and the ReLU, which then have a quarter of the values to do.
            pooled_early = layers[index + 1].kind == "pool" and not layers[index + 1].average
            parts = [_convolved(x, own[0], layer.padded) for x in parts]
            # Not `ops.add`: oneDNN would merge its gradient into the convolution's, with a slower loop.
            parts = [ops.relu((ops.max_pool(x, 2, 2) if pooled_early else x) + own[1]) for x in parts]
        elif layer.kind == "pool":
            if not pooled_early:
                parts = [(ops.average_pool if layer.average else ops.max_pool)(x, 2, 2) for x in parts]
            pooled_early = False
        elif layer.kind == "pad":
            parts = [ops.pad(x, ((0, 0), *padding(layers[index - 1], layer), (0, 0))) for x in parts]
        elif layer.kind == "flatten":
            parts = [ops.reshape(_joined(parts), (-1, *layer.shape))]
        elif layer.kind == "norm":
            x, moments = batch_norm(_joined(parts), own[0], own[1], next(given, None))
            parts = [x]
            used.append(moments)
        elif layer.kind == "dropout" and masks:
            mask = masks[index][: ops.shape(images)[0]]
            parts = [x * own_mask for x, own_mask in zip(parts, _cut(mask, len(parts)), strict=True)]
        elif layer.kind in ("dense", "output"):
            x = ops.add(ops.matmul(parts[0], own[0]), own[1])
            parts = [ops.relu(x) if layer.kind == "dense" else x]
    return parts[0], used


def cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    return ops.sparse_categorical_crossentropy(labels, logits, from_logits=True)


def _convolved(x: Tensor, kernel: Tensor, padded: bool) -> Tensor:
    side = kernel.shape[0]
    if padded and side > min(x.shape[1:3]):
        # Without AVX-512, oneDNN takes a hundred times as long over a kernel that is larger than its input.
        border = ((side - 1) // 2, side // 2)
        x, padded = ops.pad(x, ((0, 0), border, border, (0, 0))), False
    return ops.conv(x, kernel, padding="same" if padded else "valid")


def _joined(parts: list[Tensor]) -> Tensor:
    return parts[0] if len(parts) == 1 else ops.concatenate(parts)


def _cut(x: Tensor, count: int) -> list[Tensor]:
    return [x] if count == 1 else compiler.halved(x)
