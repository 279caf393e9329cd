"""The one specification of a network, from which the fast form, the stock Keras form and the summary come."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

from models.config.experiment import Experiment
from models.errors import InputError
from models.network.layer_list import Entry, entries

Kind = Literal["input", "pad", "conv", "pool", "flatten", "dense", "output", "norm", "dropout"]


@dataclass(frozen=True)
class Layer:
    kind: Kind  # conv and dense end in ReLU; output gives logits
    name: str  # the same in every network that has this layer; it seeds the layer's weights
    shape: tuple[int, ...]  # of one image's output
    kernel_shape: tuple[int, ...] = ()
    padded: bool = False
    average: bool = False
    initializer: str = "glorot"
    constraint: str = "none"
    rate: float = 0.0
    l1: float = 0.0
    l2: float = 0.0

    @property
    def trainable_shapes(self) -> list[tuple[int, ...]]:
        if self.kind == "norm":
            return [self.shape[-1:]] * 2
        return [self.kernel_shape, self.shape[-1:]] if self.kernel_shape else []

    @property
    def parameters(self) -> int:
        """As Keras counts them, with batch norm's statistics."""
        return sum(map(math.prod, self.trainable_shapes)) * (2 if self.kind == "norm" else 1)

    @property
    def flops(self) -> int:
        """The multiplications and additions in one image's forward pass."""
        return 2 * math.prod(self.kernel_shape) * math.prod(self.shape[:-1]) if self.kernel_shape else 0


def build_layers(experiment: Experiment, image_shape: tuple[int, ...], classes: int) -> tuple[Layer, ...]:
    listed = entries(experiment)
    stack = _Stack(experiment, image_shape, {mark for entry in listed for mark in entry.marks})
    if "dropout" not in stack.marked and experiment.dropout_where in ("input", "all"):
        stack.add_dropout(1)
    for entry, following in zip(listed, [*listed[1:], None], strict=False):
        if entry.kind != "dense" and len(stack.shape) == 1:
            raise InputError(f"A {entry.kind} layer cannot follow a dense one. Put the dense layers last.")
        getattr(stack, f"add_{entry.kind}")(entry)
        stack.add_dropout(_dropout_share(experiment, entry, following, "dropout" in stack.marked))
    stack.flatten()
    if experiment.dropout and not any(layer.rate for layer in stack.layers):
        raise InputError("This network has no hidden layer for that dropout. Put dropout on the input.")
    stack.add_weighted("output", {}, (classes,), (*stack.shape, classes))
    return tuple(stack.layers)


def _dropout_share(experiment: Experiment, entry: Entry, following: Entry | None, marked: bool) -> float:
    if marked:
        return entry.marks.get("dropout", 0)
    before_pool = following is not None and following.kind == "pool"
    return {
        "standard": 1 if following is None else 0.5 if entry.kind == "pool" else 0,
        "input": 0,
        "dense": entry.kind == "dense",
        "all": entry.kind != "pad" and not before_pool,
    }[experiment.dropout_where]


class _Stack:
    def __init__(self, experiment: Experiment, image_shape: tuple[int, ...], marked: set[str]) -> None:
        self.experiment, self.marked = experiment, marked
        self.layers = [Layer("input", "image", image_shape)]
        self.counts: Counter[str] = Counter()

    @property
    def shape(self) -> tuple[int, ...]:
        return self.layers[-1].shape

    def add(self, kind: Kind, shape: tuple[int, ...], **details: Any) -> None:
        self.counts[kind] += 1
        name = kind if kind in ("flatten", "output") else f"{kind}{self.counts[kind]}"
        if min(shape) < 1:
            raise InputError(
                f"The image has shrunk to {self.shape[0]}×{self.shape[1]} pixels, too small for {name}. "
                "Use fewer convolutions and pools or a smaller kernel, or pad the convolutions."
            )
        self.layers.append(Layer(kind, name, shape, **details))

    def add_pad(self, entry: Entry) -> None:
        height, width, channels = self.shape
        if entry.size > min(height, width):
            self.add("pad", (max(height, entry.size), max(width, entry.size), channels))

    def add_conv(self, entry: Entry) -> None:
        height, width, channels = self.shape
        lost = 0 if entry.padded else entry.kernel - 1
        shape = (height - lost, width - lost, entry.size)
        kernel_shape = (entry.kernel, entry.kernel, channels, entry.size)
        self.add_weighted("conv", entry.marks, shape, kernel_shape, entry.padded)

    def add_pool(self, entry: Entry) -> None:
        height, width, channels = self.shape
        if self.experiment.pooling != "none":
            self.add(
                "pool", (height // 2, width // 2, channels), average=self.experiment.pooling == "average"
            )

    def add_dense(self, entry: Entry) -> None:
        self.flatten()
        self.add_weighted("dense", entry.marks, (entry.size,), (*self.shape, entry.size))

    def add_dropout(self, share: float) -> None:
        if rate := round(self.experiment.dropout * share, 6):
            self.add("dropout", self.shape, rate=rate)

    def flatten(self) -> None:
        if len(self.shape) > 1:
            self.add("flatten", (math.prod(self.shape),))

    def add_weighted(
        self,
        kind: Kind,
        marks: dict[str, float],
        shape: tuple[int, ...],
        kernel_shape: tuple[int, ...],
        padded: bool = False,
    ) -> None:
        def applies(remedy: str) -> bool:
            return remedy in marks or remedy not in self.marked

        experiment, hidden = self.experiment, kind != "output"
        self.add(
            kind,
            shape,
            kernel_shape=kernel_shape,
            padded=padded,
            initializer=experiment.initializer if applies("init") else "glorot",
            constraint=experiment.constraint if hidden and applies("constraint") else "none",
            l1=experiment.l1 * applies("l1"),
            l2=experiment.l2 * applies("l2"),
        )
        if hidden and experiment.batch_norm and applies("norm"):
            self.add("norm", shape)
