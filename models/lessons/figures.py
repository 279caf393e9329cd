"""The kinds of picture that a lesson can draw, as plain values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from models.lessons.trained import Trained
from models.plan import Plan


@dataclass(frozen=True, eq=False)
class Figure:
    title: str


@dataclass(frozen=True, eq=False)
class Lines(Figure):
    """A series called "Training" or "Validation" looks as it does everywhere else."""

    series: Mapping[str, Mapping[float, float]]
    y: str
    x: str = "Epoch"
    top: float | None = None  # of the y axis; 1 shows percentages
    log_x: bool = False
    marks: Mapping[str, float] = field(default_factory=dict)  # label → place along x
    bottom: float = 0


@dataclass(frozen=True, eq=False)
class Bars(Figure):
    values: Mapping[str, float]
    x: str
    format: str = ".0%"  # as both Python and D3 write it
    top: float | None = None
    chosen: str = ""  # the bar that stands out


@dataclass(frozen=True, eq=False)
class Dots(Figure):
    """Rows of accuracies."""

    rows: Mapping[str, Sequence[float]]
    x: str = "Accuracy"
    marks: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Histogram(Figure):
    values: np.ndarray
    x: str
    reach: float  # either side of zero; values beyond it fall in the outer bins


@dataclass(frozen=True, eq=False)
class Strips(Figure):
    """Rows of images, cut into stretches by what they are used for."""

    rows: Mapping[str, Sequence[tuple[str, float]]]
    x: str


@dataclass(frozen=True, eq=False)
class Units(Figure):
    """Rows of a layer's outputs; nan marks a dropped unit."""

    rows: Mapping[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class Images(Figure):
    images: np.ndarray  # uint8 (count, height, width, channels)
    captions: Sequence[str] = ()  # a few characters under each
    columns: int = 8


@dataclass(frozen=True, eq=False)
class Plane(Figure):
    """Circles (False) and triangles (True) in the square from −1 to 1."""

    points: np.ndarray
    labels: np.ndarray
    regions: Sequence[np.ndarray] = ()  # each model's answer at each pixel, top row first
    missed: np.ndarray | None = None


@dataclass(frozen=True, eq=False)
class Network(Figure):
    plan: Plan


def loss_curves(title: str, trained: Trained, marks: Mapping[str, float] | None = None) -> Lines:
    series = {"Training": trained.curve("train_loss"), "Validation": trained.curve("val_loss")}
    highest = max(loss for curve in series.values() for loss in curve.values())
    return Lines(title, series, "Loss", top=max(2.5, highest), marks=marks or {})
