"""Each epoch's images as the network gets them: shuffled, scaled and transformed on the device."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np

from models.augment.apply import apply
from models.augment.draws import epoch_draws
from models.config.randomness import generator
from models.network.base import Tensor
from models.plan import Plan
from models.training.backend import ON_GPU, compiler, ops

# XLA compiles for one shape, so transforms always take this many values at once, whatever the set's size.
_TRANSFORM_VALUES = 2**22 if ON_GPU else 2**17


class Feed:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.images: Tensor = plan.split.train.images  # on a CPU, NumPy picks them out fastest
        if ON_GPU:
            # TensorFlow cannot gather bytes on a GPU. Half floats hold 0 to 255 exactly.
            self.images = ops.cast(ops.convert_to_tensor(self.images), "float16")
        self.labels = plan.split.train.labels.astype("int32")
        self.count = len(self.labels) * plan.experiment.copies  # of the images that get a transform

    def order(self, epoch: int) -> np.ndarray:
        """Positions in the epoch's list of images: the training set, then each copy of it."""
        return generator(self.plan.experiment.seed, f"order {epoch}").permutation(self.plan.epoch_size)

    def pieces(self, epoch: int, size: int) -> Iterator[tuple[Tensor, Tensor]]:
        """The epoch's images, from 0 to 1, and their labels, `size` at a time."""
        experiment, shape = self.plan.experiment, self.plan.split.train.images.shape[1:]
        order = self.order(epoch).astype("int32")
        arrays = epoch_draws(experiment, epoch, self.count, shape).arrays if experiment.augmented else {}
        for start in range(0, len(order), size):
            positions = order[start : start + size]
            images = self._transformed(positions, arrays) if arrays else self._plain(positions)
            yield images, ops.convert_to_tensor(self.labels[positions % len(self.labels)])

    def _plain(self, positions: np.ndarray) -> Tensor:
        rows = positions % len(self.labels)
        if ON_GPU:
            return _gather(tuple(self.images.shape[1:]))(self.images, ops.convert_to_tensor(rows))
        return ops.convert_to_tensor(np.multiply(self.images[rows], 1 / 255, dtype="float32"))

    def _transformed(self, positions: np.ndarray, arrays: dict[str, np.ndarray]) -> Tensor:
        experiment = self.plan.experiment
        size = max(1, _TRANSFORM_VALUES // self.plan.activations[0])
        shapes = tuple((name, array.shape[1:]) for name, array in arrays.items())
        transform = _transform(experiment.fill, shapes, tuple(self.images.shape[1:]))
        chunks = []
        for chunk in np.resize(positions, (math.ceil(len(positions) / size), size)):
            original = (chunk < self.count) & (experiment.augment_mode == "fixed")
            drawn = {name: array[chunk % self.count] for name, array in arrays.items()}
            chunks.append(transform(self._plain(chunk), drawn, original))
        return ops.concatenate(chunks)[: len(positions)]


@lru_cache(maxsize=16)
def _gather(image_shape: tuple[int, ...]) -> Callable[..., Tensor]:
    return compiler.compile(
        lambda images, rows: ops.cast(ops.take(images, rows, 0), "float32") * (1 / 255), batched=2
    )


@lru_cache(maxsize=16)
def _transform(fill: str, *shapes: object) -> Callable[..., Tensor]:
    """The shapes only key the cache, so that the compiled forms of old ones are let go."""

    def transform(images: Tensor, arrays: dict[str, Tensor], original: Tensor) -> Tensor:
        return ops.where(original[:, None, None, None], images, apply(ops, images, arrays, fill))

    return compiler.fuse(transform)
