"""From an experiment to its layers, with each remedy in its place."""

from collections import Counter
from typing import Any

from models.config.experiment import Experiment
from models.errors import InputError
from models.network.base import Layer, Shape, Weighted
from models.network.layer_list import Entry, entries
from models.network.layers import BatchNorm, Dense, Dropout, Flatten, Input, Padding, Pooling


def build_layers(experiment: Experiment, image_shape: Shape, classes: int) -> tuple[Layer, ...]:
    listed = entries(experiment)
    stack = _Stack(experiment, image_shape, {mark for entry in listed for mark in entry.marks})
    if "dropout" not in stack.marked and experiment.dropout_where in ("input", "all"):
        stack.add_dropout(Dropout, 1)
    for entry, following in zip(listed, [*listed[1:], None], strict=False):
        stack.add_entry(entry)
        if "dropout" in stack.marked:
            stack.add_dropout(entry.dropout, entry.marks.get("dropout", 0))
        else:
            stack.add_dropout(Dropout, _dropout_share(experiment.dropout_where, entry, following))
    if experiment.dropout and not any(isinstance(layer, Dropout) for layer in stack.layers):
        raise InputError("This network has no hidden layer for that dropout. Put dropout on the input.")
    stack.flatten()
    fields: dict[str, Any] = stack.kernel_fields({}) | {"constraint": "none"}
    return *stack.layers, Dense("output", stack.shape, classes, relu=False, **fields)


def _dropout_share(where: str, entry: Entry, following: Entry | None) -> float:
    if where == "standard":
        if following is None:
            return 1
        return 0.5 if entry.kind is Pooling else 0
    if where == "dense" and entry.kind is Dense:
        return 1
    before_pooling = following is not None and following.kind is Pooling
    if where == "all" and entry.kind is not Padding and not before_pooling:
        return 1
    return 0


class _Stack:
    def __init__(self, experiment: Experiment, image_shape: Shape, marked: set[str]) -> None:
        self.experiment, self.marked = experiment, marked
        self.layers: list[Layer] = [Input(Input.word, image_shape)]
        self.counts: Counter[str] = Counter()

    @property
    def shape(self) -> Shape:
        return self.layers[-1].shape

    def add(self, kind: type[Layer], **fields: Any) -> None:
        self._check_input(kind)
        self.counts[kind.word] += 1
        layer = kind(f"{kind.word}{self.counts[kind.word]}", self.shape, **fields)
        if min(layer.shape) < 1:
            raise InputError(
                f"The image has shrunk to {self.shape[0]}×{self.shape[1]} pixels, too small for "
                f"{layer.name}. Use fewer convolutions and pools or a smaller kernel, "
                "or pad the convolutions."
            )
        self.layers.append(layer)

    def add_entry(self, entry: Entry) -> None:
        self._check_input(entry.kind)
        fields = entry.kind.fields_from(entry.text, self.experiment, self.shape)
        if fields is None:
            return
        if not entry.kind.needs_images:
            self.flatten()
        if not issubclass(entry.kind, Weighted):
            self.add(entry.kind, **fields)
            return
        self.add(entry.kind, **fields, **self.kernel_fields(entry.marks))
        if self.experiment.batch_norm and self._applies("norm", entry.marks):
            self.add(BatchNorm)

    def add_dropout(self, kind: type[Dropout], share: float) -> None:
        if rate := round(self.experiment.dropout * share, 6):
            self.add(kind, rate=rate)

    def flatten(self) -> None:
        if len(self.shape) > 1:
            self.layers.append(Flatten(Flatten.word, self.shape))

    def kernel_fields(self, marks: dict[str, float]) -> dict[str, Any]:
        settings = {"init": "initializer", "constraint": "constraint", "l1": "l1", "l2": "l2"}
        return {
            name: getattr(self.experiment, name)
            for mark, name in settings.items()
            if self._applies(mark, marks)
        }

    def _check_input(self, kind: type[Layer]) -> None:
        if kind.needs_images and len(self.shape) == 1:
            raise InputError(
                f"A {kind.word} layer needs images, so it cannot follow a dense layer or a global pool. "
                "Put those last."
            )

    def _applies(self, mark: str, marks: dict[str, float]) -> bool:
        return mark in marks or mark not in self.marked
