"""Where a transform makes a picture's label wrong, with pictures that show it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from models.augment.apply import apply_to_picture
from models.augment.arrays import cutout_side
from models.augment.draws import active, chosen
from models.config.experiment import Experiment

Example = tuple[np.ndarray, str]  # a picture and its caption, which may hold a user's class name

_SIDEWAYS = 90  # degrees: from here on, a turned 6 and a turned 9 can be one picture
_MOST_HUE = 30  # degrees: from red to orange
_COLOURS = {"red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "ripe", "unripe"}


@dataclass(frozen=True)
class Risk:
    text: str
    examples: list[Example]


@dataclass(frozen=True, eq=False)
class _Stage:
    """Finds an example of each class, and transforms it."""

    experiment: Experiment
    images: np.ndarray
    labels: np.ndarray
    classes: tuple[str, ...]

    def named(self, *words: str) -> list[int]:
        """The classes that have images, and one of these words in their name, in the order of the words."""
        parts = {int(label): re.split(r"[\W_]+", self.classes[label].lower()) for label in set(self.labels)}
        return list(dict.fromkeys(label for word in words for label in parts if word in parts[label]))

    def typical(self, label: int) -> np.ndarray:
        """The image nearest to its class's average, so that it is plainly what its label says."""
        members = self.images[np.flatnonzero(self.labels == label)[:50]]
        return members[np.square(members - members.mean(axis=0)).sum(axis=(1, 2, 3)).argmin()]

    def real(self, label: int) -> Example:
        name = self.classes[label]
        return self.typical(label), f"a real {name}" if name else "the original"

    def changed(self, label: int, how: str, **values: float) -> Example:
        picture, name = self.typical(label), self.classes[label]
        draws = chosen({key: [value] for key, value in values.items()}, picture.shape)
        caption = f"{how}, still labelled {name}" if name else how
        return apply_to_picture(picture, draws.arrays, 0, self.experiment.fill), caption

    def pair(self, label: int, how: str, **values: float) -> list[Example]:
        return [self.real(label), self.changed(label, how, **values)]


def label_risks(
    experiment: Experiment, images: np.ndarray, labels: np.ndarray, classes: tuple[str, ...]
) -> list[Risk]:
    """What can be told from the classes' names and the transforms' strength. A lone photo's class is ''."""
    stage = _Stage(experiment, images, labels, classes)
    return [*_direction(stage), *_colour(stage), *_hidden(stage)]


def _direction(stage: _Stage) -> Iterator[Risk]:
    e = stage.experiment
    digits = stage.named(*"2573469") if all(name.isdigit() for name in stage.classes) else []
    for flip, how, words in (
        ("flip_horizontal", "mirrored", ("left", "right")),
        ("flip_vertical", "upside down", ("up", "down")),
    ):
        affected = digits or stage.named(*words)
        if getattr(e, flip) and affected:
            text = (
                f"A digit that is {how} is often another digit, or none at all, but it keeps its label."
                if digits
                else f"These classes name a direction. A picture that is {how} keeps its label all the same."
            )
            others = [stage.real(label) for label in affected[1:2]]
            yield Risk(text, [*stage.pair(affected[0], how, **{flip: True}), *others])

    opposites = stage.named("6", "9") if digits else stage.named("left", "right", "up", "down")[:2]
    if len(opposites) < 2:
        return
    first, second = opposites
    if e.rotation >= _SIDEWAYS:
        rest = e.rotation - 180
        other = stage.changed(second, f"turned {-rest:g}°", rotation=rest) if rest else stage.real(second)
        what = "a 6 and a 9" if digits else "opposite directions"
        yield Risk(
            f"With turns of up to {e.rotation:g}°, {what} can be the same picture under two labels.",
            [*stage.pair(first, f"turned {e.rotation:g}°", rotation=e.rotation), other],
        )
    elif digits and e.flip_horizontal and e.flip_vertical:
        flipped = stage.pair(first, "flipped both ways", flip_horizontal=True, flip_vertical=True)
        yield Risk(
            "Both flips together make half a turn, so a 6 becomes a 9.", [*flipped, stage.real(second)]
        )


def _colour(stage: _Stage) -> Iterator[Risk]:
    e, affected = stage.experiment, stage.named(*sorted(_COLOURS))
    on = active(e, stage.images.shape[1:])
    if affected and "hue" in on and e.hue > _MOST_HUE:
        text = "These classes name a colour. A picture whose hue is turned keeps its label all the same."
        yield Risk(text, stage.pair(affected[0], f"hue turned {e.hue:g}°", hue=e.hue))
    if affected and "grey" in on:
        text = "These classes name a colour, which a grey picture no longer shows."
        yield Risk(text, stage.pair(affected[0], "grey", grey=True))


def _hidden(stage: _Stage) -> Iterator[Risk]:
    """Transforms whose strongest draws leave too little to name, whatever the classes are."""
    e, shape = stage.experiment, stage.images.shape[1:]
    side = cutout_side(e.cutout, shape)
    x, y = e.shift_x + e.crop / shape[1], e.shift_y + e.crop / shape[0]
    extremes: list[tuple[bool, str, dict[str, float]]] = [
        ((1 - x) * (1 - y) < 0.55 or max(x, y) > 1, "moved", {"shift_x": x, "shift_y": y}),
        (e.zoom >= 0.6, "zoomed", {"zoom": 1 / (1 - e.zoom)}),
        (e.brightness >= 0.7, "darkened", {"brightness": -e.brightness}),
        (e.contrast >= 0.95, "faded", {"contrast": -e.contrast}),
        (
            e.cutout >= 0.6,
            "cut out",
            {"cutout": side, "cutout_x": (shape[1] - side) // 2, "cutout_y": (shape[0] - side) // 2},
        ),
    ]
    label = int(stage.labels[0])
    if examples := [stage.changed(label, how, **values) for risky, how, values in extremes if risky]:
        text = "The strongest draws can lose the subject, and the label then describes what is not there."
        yield Risk(text, [stage.real(label), *examples])
