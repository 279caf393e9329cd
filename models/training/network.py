"""A network as a pure function of one flat vector of weights."""

import itertools
import math
from collections.abc import Iterable, Sequence
from typing import Protocol

import numpy as np

from models.network.base import Arrays, Layer, Pass, Tensor
from models.training.backend import keras, ops


class Stage(Protocol):
    """A layer, or a faster form of one or several."""

    def forward(self, x: Tensor, given: Pass) -> Tensor: ...


def forward(stages: Iterable[Stage], x: Tensor, given: Pass) -> Tensor:
    for stage in stages:
        x = stage.forward(x, given)
    return x


def cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    return ops.sparse_categorical_crossentropy(labels, logits, from_logits=True)


def initial_weights(layers: Sequence[Layer], seed: int) -> np.ndarray:
    arrays = [
        ops.convert_to_numpy(call.build(keras)(shape)).ravel()
        for layer in layers
        for call, shape in zip(layer.initializers(seed), layer.trainable_shapes, strict=True)
    ]
    return np.concatenate(arrays, dtype="float32")


def unflatten(layers: Sequence[Layer], flat: Tensor, library: Tensor = ops) -> Arrays:
    sizes = [math.prod(shape) for layer in layers for shape in layer.trainable_shapes]
    pieces = iter(library.split(flat, list(itertools.accumulate(sizes[:-1]))))
    return {
        layer.name: [library.reshape(next(pieces), shape) for shape in layer.trainable_shapes]
        for layer in layers
    }


def flatten(layers: Sequence[Layer], weights: Arrays) -> Tensor:
    return ops.concatenate([ops.reshape(array, (-1,)) for layer in layers for array in weights[layer.name]])


def keras_weights(layers: Sequence[Layer], flat: Tensor, statistics: Arrays) -> list[np.ndarray]:
    """The list that the stock form's `set_weights` takes."""
    trainable = unflatten(layers, np.asarray(flat), np)
    return [
        np.asarray(array)
        for layer in layers
        for array in trainable[layer.name] + statistics.get(layer.name, [])
    ]
