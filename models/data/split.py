"""Cutting a data set into an experiment's three disjoint, stratified sets."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models.config.experiment import Experiment
from models.config.randomness import generator
from models.data import catalog
from models.data.dataset import TEST, TRAIN, VALIDATION, Dataset
from models.errors import InputError


@dataclass(frozen=True, eq=False)
class Part:
    """One of the three sets. Its first images, however many, are a stratified sample of it."""

    dataset: Dataset
    indices: np.ndarray  # into the data set
    labels: np.ndarray  # as the network is told them, label noise included
    true_labels: np.ndarray
    resolution: int

    def __len__(self) -> int:
        return len(self.indices)

    @cached_property
    def images(self) -> np.ndarray:
        return self.take(slice(None))

    def take(self, rows: slice | np.ndarray) -> np.ndarray:
        """Some of `images`, without copying the rest."""
        return self.dataset.take(self.indices[rows], self.resolution)


@dataclass(frozen=True)
class Split:
    train: Part
    val: Part
    test: Part
    classes: tuple[str, ...]


def split(experiment: Experiment, dataset: Dataset | None = None) -> Split:
    """The seed fixes one order of the images and each set is a run of it, so smaller sets nest in larger."""
    pools = _Pools(experiment, dataset or catalog.load(experiment.dataset))
    for name, most in reversed(pools.limits().items()):
        if getattr(experiment, name) > most:
            use = "training" if name == "train_size" else "validation"
            raise InputError(
                f"This data set has {most:,} images for {use}, not {getattr(experiment, name):,}. "
                f"Lower the {use} size ({name.replace('_', '-')})."
            )
    train, val = pools.train[: experiment.train_size], pools.val[: experiment.val_size]
    if experiment.folds > 1:
        if len(train) < 2 * experiment.folds:
            raise InputError(
                f"{experiment.folds} folds need at least {2 * experiment.folds} training images."
            )
        held_out = pools.fold_of(train, experiment.folds) == experiment.fold
        if held_out.all() or not held_out.any():
            raise InputError("There are too few different pictures for so many folds. Use fewer folds.")
        train, val = (pools.stratified(train[chosen]) for chosen in (~held_out, held_out))

    # Drawn for the whole data set, so an image keeps its wrong label when the training size changes.
    rng, count = generator(experiment.seed, "label noise"), len(pools.labels)
    redrawn = rng.random(count) < experiment.label_noise
    noisy = np.where(redrawn, rng.integers(len(pools.classes), size=count), pools.labels)
    train_part, val_part, test_part = (
        Part(pools.dataset, indices, told[indices], pools.labels[indices], experiment.resolution)
        for indices, told in ((train, noisy), (val, pools.labels), (pools.test, pools.labels))
    )
    return Split(train_part, val_part, test_part, pools.classes)


def size_limits(experiment: Experiment) -> dict[str, int]:
    """The largest `train_size` and `val_size` that the data set allows."""
    return _Pools(experiment, catalog.load(experiment.dataset)).limits()


def clamp_sizes(experiment: Experiment) -> Experiment:
    """The experiment with its sizes cut down to what its data set holds."""
    limits = size_limits(experiment)
    return experiment.replace(**{name: min(getattr(experiment, name), most) for name, most in limits.items()})


def chosen_classes(experiment: Experiment, dataset: Dataset) -> list[int]:
    known = {str(number): number for number in range(len(dataset.classes))}
    words = experiment.classes.replace(",", " ").split() or list(known)
    if len(set(words)) < 2 or not set(words) <= set(known):
        raise InputError(f"Choose at least two classes by their numbers, from 0 to {len(known) - 1}.")
    return sorted({known[word] for word in words})


def image_shape(experiment: Experiment, dataset: Dataset) -> tuple[int, int, int]:
    height, width, channels = dataset.image_shape
    return experiment.resolution or height, experiment.resolution or width, channels


class _Pools:
    """Every image that each set could draw on, in the order in which it draws them."""

    def __init__(self, experiment: Experiment, dataset: Dataset) -> None:
        chosen = chosen_classes(experiment, dataset)
        renumbered = np.full(len(dataset.classes), -1)
        renumbered[chosen] = range(len(chosen))
        self.dataset, self.labels = dataset, renumbered[dataset.labels]
        self.classes = tuple(dataset.classes[number] for number in chosen)

        def pool(part: int) -> np.ndarray:
            indices = np.flatnonzero((dataset.parts == part) & (self.labels >= 0))
            indices = self._thinned(indices, 1, experiment.imbalance)
            return self.stratified(generator(experiment.seed, f"split {part}").permutation(indices))

        self.train, self.val, self.test = pool(TRAIN), pool(VALIDATION), pool(TEST)
        if not len(self.val):  # one pool serves both: validation from its front, training from its back
            self.val = self.train[: len(self.train) // 2]
            self.train = self.train[min(experiment.val_size, len(self.val)) :][::-1]
        self.train = self._thinned(self.train, len(chosen) // 2, experiment.skew)
        if len(self.train) < 2 or not len(self.val) or not len(self.test):
            raise InputError("Too few images are left to split. Use more classes, or less imbalance or skew.")

    def limits(self) -> dict[str, int]:
        return {"train_size": len(self.train), "val_size": len(self.val)}

    def stratified(self, indices: np.ndarray) -> np.ndarray:
        """Spread each class evenly along the order, with one of its images at either end."""
        labels = self.labels[indices]
        place = self._rank_in_class(indices) / np.maximum(np.bincount(labels)[labels] - 1, 1)
        return indices[np.argsort(place, kind="stable")]

    def fold_of(self, indices: np.ndarray, folds: int) -> np.ndarray:
        """Deal each class out over the folds. Copies of a picture follow the first of them."""
        pictures = indices if self.dataset.twins is None else self.dataset.twins[indices]
        _, first, picture_of = np.unique(pictures, return_index=True, return_inverse=True)
        return (np.argsort(np.lexsort((first, self.labels[indices[first]]))) % folds)[picture_of]

    def _thinned(self, indices: np.ndarray, first_class: int, share: float) -> np.ndarray:
        """Remove an evenly spaced share of each class from `first_class` on."""
        if not share:
            return indices
        rank = self._rank_in_class(indices)
        kept = np.ceil(np.round((rank + 1) * (1 - share), 6)) > np.ceil(np.round(rank * (1 - share), 6))
        return indices[kept | (self.labels[indices] < first_class)]

    def _rank_in_class(self, indices: np.ndarray) -> np.ndarray:
        labels = self.labels[indices].astype(np.int16)  # sorted in linear time
        order, counts = np.argsort(labels, kind="stable"), np.bincount(labels)
        rank = np.empty(len(labels), int)
        rank[order] = np.arange(len(labels)) - np.repeat(np.cumsum(counts) - counts, counts)
        return rank
