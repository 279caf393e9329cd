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
class _ClassPictures:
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
    pictures = _ClassPictures(experiment, images, labels, classes)
    return [*_direction(pictures), *_colour(pictures), *_hidden(pictures)]


def _direction(pictures: _ClassPictures) -> Iterator[Risk]:
    experiment = pictures.experiment
    digits = pictures.named(*"2573469") if all(name.isdigit() for name in pictures.classes) else []
    for flip, how, words in (
        ("flip_horizontal", "mirrored", ("left", "right")),
        ("flip_vertical", "upside down", ("up", "down")),
    ):
        affected = digits or pictures.named(*words)
        if getattr(experiment, flip) and affected:
            text = (
                f"A digit that is {how} is often another digit, or none at all, but it keeps its label."
                if digits
                else f"These classes name a direction. A picture that is {how} keeps its label all the same."
            )
            others = [pictures.real(label) for label in affected[1:2]]
            yield Risk(text, [*pictures.pair(affected[0], how, **{flip: True}), *others])

    opposites = pictures.named("6", "9") if digits else pictures.named("left", "right", "up", "down")[:2]
    if len(opposites) < 2:
        return
    first, second = opposites
    if experiment.rotation >= _SIDEWAYS:
        rest = experiment.rotation - 180
        other = (
            pictures.changed(second, f"turned {-rest:g}°", rotation=rest) if rest else pictures.real(second)
        )
        what = "a 6 and a 9" if digits else "opposite directions"
        yield Risk(
            f"With turns of up to {experiment.rotation:g}°, {what} can be the same picture under two labels.",
            [*pictures.pair(first, f"turned {experiment.rotation:g}°", rotation=experiment.rotation), other],
        )
    elif digits and experiment.flip_horizontal and experiment.flip_vertical:
        flipped = pictures.pair(first, "flipped both ways", flip_horizontal=True, flip_vertical=True)
        yield Risk(
            "Both flips together make half a turn, so a 6 becomes a 9.", [*flipped, pictures.real(second)]
        )


def _colour(pictures: _ClassPictures) -> Iterator[Risk]:
    experiment, affected = pictures.experiment, pictures.named(*sorted(_COLOURS))
    on = active(experiment, pictures.images.shape[1:])
    if affected and "hue" in on and experiment.hue > _MOST_HUE:
        text = "These classes name a colour. A picture whose hue is turned keeps its label all the same."
        yield Risk(text, pictures.pair(affected[0], f"hue turned {experiment.hue:g}°", hue=experiment.hue))
    if affected and "grey" in on:
        text = "These classes name a colour, which a grey picture no longer shows."
        yield Risk(text, pictures.pair(affected[0], "grey", grey=True))


def _hidden(pictures: _ClassPictures) -> Iterator[Risk]:
    """Transforms whose strongest draws leave too little to name, whatever the classes are."""
    experiment, shape = pictures.experiment, pictures.images.shape[1:]
    side = cutout_side(experiment.cutout, shape)
    x, y = experiment.shift_x + experiment.crop / shape[1], experiment.shift_y + experiment.crop / shape[0]
    extremes: list[tuple[bool, str, dict[str, float]]] = [
        ((1 - x) * (1 - y) < 0.55 or max(x, y) > 1, "moved", {"shift_x": x, "shift_y": y}),
        (experiment.zoom >= 0.6, "zoomed", {"zoom": 1 / (1 - experiment.zoom)}),
        (experiment.brightness >= 0.7, "darkened", {"brightness": -experiment.brightness}),
        (experiment.contrast >= 0.95, "faded", {"contrast": -experiment.contrast}),
        (
            experiment.cutout >= 0.6,
            "cut out",
            {"cutout": side, "cutout_x": (shape[1] - side) // 2, "cutout_y": (shape[0] - side) // 2},
        ),
    ]
    label = int(pictures.labels[0])
    if examples := [pictures.changed(label, how, **values) for risky, how, values in extremes if risky]:
        text = "The strongest draws can lose the subject, and the label then describes what is not there."
        yield Risk(text, [pictures.real(label), *examples])
