"""Random values for each transform, in people's units. Every random choice of augmentation is made here."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from models.augment.arrays import Shape, Values, cutout_side, to_arrays
from models.config.experiment import SETTINGS, TRANSFORMS, Experiment
from models.config.randomness import generator

COLOUR_ONLY = ("saturation", "hue", "grey")
ON_OR_OFF = {"flip_horizontal": "mirrored", "flip_vertical": "upside down", "grey": "grey"}  # → when on


@dataclass(frozen=True, eq=False)
class Draws:
    count: int
    values: Values  # for people: one number per image, under each name
    arrays: dict[str, np.ndarray]  # for `apply`: float32, with one row per image

    def values_of(self, index: int) -> dict[str, float]:
        return {name: column[index].item() for name, column in self.values.items()}

    def describe(self, index: int) -> list[str]:
        """What was done to one image, a short phrase for each transform that changed it."""
        values = self.values_of(index)
        return [phrase for name in TRANSFORMS if (phrase := _phrase(name, values))]


def applicable(image_shape: Shape) -> list[str]:
    """The transforms that can change such an image."""
    return [name for name in TRANSFORMS if image_shape[2] == 3 or name not in COLOUR_ONLY]


def active(experiment: Experiment, image_shape: Shape) -> list[str]:
    return [name for name in applicable(image_shape) if getattr(experiment, name)]


def inactive(experiment: Experiment, image_shape: Shape) -> list[str]:
    """The transforms that are on, but do nothing because the image is grey."""
    return [name for name in COLOUR_ONLY if getattr(experiment, name) and name not in applicable(image_shape)]


def draw(experiment: Experiment, count: int, image_shape: Shape, rng: np.random.Generator) -> Draws:
    """Each transform has its own random stream, so row i depends neither on the others nor on `count`."""
    key = int(rng.integers(2**63))
    values: Values = {}
    for name in active(experiment, image_shape):
        uniform = generator(key, name).random((count, 2))
        values |= _values(name, getattr(experiment, name), uniform[:, 0], uniform[:, 1], image_shape)
    return Draws(count, values, to_arrays(values, count, image_shape, experiment.blur))


def epoch_draws(experiment: Experiment, epoch: int, count: int, image_shape: Shape) -> Draws:
    """The draws that training uses in an epoch, counted from 1. Row i belongs to training image i."""
    if experiment.augment_mode == "fixed":
        epoch = 1
    return draw(experiment, count, image_shape, generator(experiment.seed, f"transforms {epoch}"))


def chosen(values: Mapping[str, ArrayLike], image_shape: Shape) -> Draws:
    """Draws with these values in place of random ones."""
    columns = {name: np.asarray(column) for name, column in values.items()}
    count = len(next(iter(columns.values())))
    return Draws(count, columns, to_arrays(columns, count, image_shape, np.max(columns.get("blur", 0))))


def sweep(name: str, amount: float, count: int, image_shape: Shape) -> Draws:
    """One transform alone, in even steps from one end of its range to the other."""
    if name in ON_OR_OFF:
        return chosen({name: [False, True]}, image_shape)
    steps = np.linspace(0, 1, count)
    values = _values(name, amount, steps, steps, image_shape)
    if name == "noise":  # its strength is not random, so show the way up to it
        values[name] = amount * steps
    return chosen(values, image_shape)


def _values(name: str, amount: float, first: np.ndarray, second: np.ndarray, shape: Shape) -> Values:
    """A transform's values, from two numbers between 0 and 1 for each image."""

    def integers(uniform: np.ndarray, most: float) -> np.ndarray:
        return np.minimum(uniform * (most + 1), most).astype(int)

    match name:
        case "flip_horizontal" | "flip_vertical":
            return {name: first >= 0.5}
        case "grey":
            return {name: first < amount}
        case "zoom":  # the view is larger or smaller, as in Keras; the value is the magnification
            return {name: 1 / (1 - amount * (2 * first - 1))}
        case "crop":
            pad = int(amount)
            return {"crop_x": integers(first, 2 * pad) - pad, "crop_y": integers(second, 2 * pad) - pad}
        case "blur":
            return {name: amount * first}
        case "noise":
            return {name: np.full(len(first), amount), "noise_pattern": integers(first, 2**31 - 1)}
        case "cutout":
            side = cutout_side(amount, shape)
            left, top = integers(first, shape[1] - side), integers(second, shape[0] - side)
            return {name: np.full(len(first), side), "cutout_x": left, "cutout_y": top}
        case _:
            return {name: amount * (2 * first - 1)}


def _phrase(name: str, values: dict[str, float]) -> str:
    if name == "crop" and "crop_x" in values:
        return f"crop {values['crop_x']:+}, {values['crop_y']:+} px".replace("-", "−")
    if name not in values or values[name] is False:
        return ""
    value = values[name]
    match name:
        case _ if name in ON_OR_OFF:
            return ON_OR_OFF[name]
        case "shift_x":
            return f"{'left' if value < 0 else 'right'} {abs(value):.0%}"
        case "shift_y":
            return f"{'up' if value < 0 else 'down'} {abs(value):.0%}"
        case "zoom":
            return f"zoom ×{value:.2f}"
        case "noise":
            return f"noise {value:.0%}"
        case "blur":
            return f"blur {value:.1f} px"
        case "cutout":
            return f"cutout {values['cutout_x']}, {values['cutout_y']}"
        case _ if SETTINGS[name].unit == "%":
            return f"{name} {value:+z.0%}".replace("-", "−")
        case _:
            decimals = 1 if 0 < abs(value) < 1 else 0
            return f"{name} {value:+z.{decimals}f}°".replace("-", "−")
