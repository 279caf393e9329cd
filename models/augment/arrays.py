"""Fold drawn values into the few arrays that `apply` takes, so that compiled graphs have few variants."""

import math

import numpy as np

Shape = tuple[int, ...]  # height, width, channels
Values = dict[str, np.ndarray]

GEOMETRY = {"rotation", "shear", "shift_x", "shift_y", "zoom", "flip_horizontal", "flip_vertical", "crop_x"}
NOISE_PERIODS = (32_749, 32_719)  # primes
_LUMA = np.array([0.299, 0.587, 0.114])


def blur_radius(most_blur: float) -> int:
    """At least three standard deviations, in steps, since each radius is another compiled graph."""
    return 3 * math.ceil(most_blur)


def cutout_side(share: float, shape: Shape) -> int:
    return max(1, round(share * min(shape[:2])))


def to_arrays(values: Values, count: int, shape: Shape, most_blur: float) -> dict[str, np.ndarray]:
    arrays = {}
    if values.keys() & GEOMETRY:
        arrays["affine"] = _affine(values, count, shape)
    if values.keys() & {"brightness", "contrast"}:
        zero = np.zeros(count)
        arrays["tone"] = np.stack([values.get("contrast", zero), values.get("brightness", zero)], axis=1)
    if values.keys() & {"saturation", "hue", "grey"}:
        arrays["colour"] = _colour(values, count)
    if "blur" in values:
        radius = blur_radius(most_blur)
        taps = np.exp(
            -0.5 * (np.arange(-radius, radius + 1) / np.maximum(values["blur"], 1e-3)[:, None]) ** 2
        )
        taps[taps < 1e-12] = 0  # numbers near float32's smallest are slow to multiply
        arrays["blur"] = taps / taps.sum(axis=1, keepdims=True)
    if "noise" in values:
        starts = [values["noise_pattern"] % period for period in NOISE_PERIODS]
        arrays["noise"] = np.stack([values["noise"], *starts], axis=1)
    if "cutout" in values:
        arrays["cutout"] = np.stack([values["cutout_x"], values["cutout_y"], values["cutout"]], axis=1)
    return {name: array.astype(np.float32) for name, array in arrays.items()}


def _affine(values: Values, count: int, shape: Shape) -> np.ndarray:
    """(count, 2, 3): takes an output pixel (x, y, 1) to the place in the source that it shows.

    About its centre, the picture is flipped, zoomed, sheared, turned anticlockwise and moved, in that order.
    """
    height, width = shape[:2]
    zero = np.zeros(count)
    turn, slant = np.radians(values.get("rotation", zero)), np.tan(np.radians(values.get("shear", zero)))
    cos, sin = np.cos(turn), np.sin(turn)
    matrix = np.empty((count, 2, 3))
    matrix[:, 0, 0], matrix[:, 0, 1] = cos + slant * sin, slant * cos - sin
    matrix[:, 1, 0], matrix[:, 1, 1] = sin, cos
    centre = (width - 1) / 2, (height - 1) / 2
    x = centre[0] + values.get("shift_x", zero) * width + values.get("crop_x", zero)
    y = centre[1] + values.get("shift_y", zero) * height + values.get("crop_y", zero)
    for axis, flip in enumerate(("flip_horizontal", "flip_vertical")):
        row = matrix[:, axis]
        row[:, :2] *= (np.where(values.get(flip, zero), -1, 1) / values.get("zoom", 1))[:, None]
        row[:, 2] = centre[axis] - row[:, 0] * x - row[:, 1] * y
    return matrix


def _colour(values: Values, count: int) -> np.ndarray:
    """(count, 3, 3): multiplies a row of red, green and blue. Hue is a rotation about the axis of greys."""
    zero = np.zeros(count)
    turn = np.radians(values.get("hue", zero))[:, None, None]
    onward = np.roll(np.eye(3), 1, axis=1)  # red to green, green to blue, blue to red
    hue = np.cos(turn) * np.eye(3) + (1 - np.cos(turn)) / 3 + np.sin(turn) * (onward - onward.T) / np.sqrt(3)
    strength = np.where(values.get("grey", zero), 0, 1 + values.get("saturation", zero))[:, None, None]
    return hue @ (strength * np.eye(3) + (1 - strength) * _LUMA[:, None])
