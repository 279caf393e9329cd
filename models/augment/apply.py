"""Apply draws to images, written once in the operations that `numpy` and `keras.ops` share.

Previews pass `numpy` as `ops`; the trainer passes `keras.ops`, inside its compiled graph. So Python here
branches only on shapes and on which arrays there are. Both libraries cast with `array(x, dtype=...)`.
"""

from collections.abc import Mapping
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

from models.augment.arrays import NOISE_PERIODS

Tensor = Any
Arrays = Mapping[str, Tensor]

_BAND_PIXELS = 2**16  # few enough that a band's temporary arrays stay in the processor's cache


def apply(ops: ModuleType, images: Tensor, arrays: Arrays, fill: str) -> Tensor:
    """Transform float32 images (count, height, width, channels) in 0..1, each by its row of the arrays."""
    means = ops.mean(images, axis=(1, 2), keepdims=True) if "tone" in arrays else None
    return _band(ops, images, 1, means, arrays, fill, range(images.shape[1]))


def apply_to_picture(picture: np.ndarray, arrays: Arrays, index: int, fill: str) -> np.ndarray:
    """One draw of a uint8 picture of any size, made a band at a time so that it needs little memory."""
    height, width, _ = picture.shape
    images, result = np.ascontiguousarray(picture)[None], np.empty_like(picture)
    arrays = {name: array[index : index + 1] for name, array in arrays.items()}
    means = np.float32(picture.mean(axis=0).mean(axis=0) / 255) if "tone" in arrays else None
    step = max(_BAND_PIXELS // width, 4 * arrays["blur"].shape[1] if "blur" in arrays else 1)
    for top in range(0, height, step):
        rows = range(top, min(top + step, height))
        result[top : rows.stop] = to_bytes(_band(np, images, 255, means, arrays, fill, rows)[0])
    return result


def to_bytes(images: np.ndarray) -> np.ndarray:
    return np.rint(images * 255).astype(np.uint8)


def _band(
    ops: ModuleType, images: Tensor, white: int, means: Tensor, arrays: Arrays, fill: str, rows: range
) -> Tensor:
    """These rows of the result, from images whose values run from 0 to `white`."""
    _, height, width, channels = images.shape
    radius = arrays["blur"].shape[1] // 2 if "blur" in arrays else 0
    needed = range(max(rows.start - radius, 0), min(rows.stop + radius, height))
    if "affine" in arrays:
        out = _warp(ops, images, arrays["affine"], fill, needed)
    else:
        out = ops.array(images[:, needed.start : needed.stop], dtype="float32")
    if white != 1:
        out = out / white
    if "tone" in arrays:
        contrast, brightness = _columns(arrays["tone"])
        out = ops.clip(out * (1 + contrast) + (brightness - contrast * means), 0, 1)
    if "colour" in arrays:
        mixed = ops.matmul(ops.reshape(out, (-1, len(needed) * width, channels)), arrays["colour"])
        out = ops.clip(ops.reshape(mixed, (-1, len(needed), width, channels)), 0, 1)
    if "blur" in arrays:
        taps = _columns(arrays["blur"])
        down = np.arange(rows.start - radius, rows.stop + radius).clip(0, height - 1) - needed.start
        out = ops.take(out, down.astype("int32"), axis=1)
        out = sum(tap * out[:, at : at + len(rows)] for at, tap in enumerate(taps))
        out = ops.take(out, np.arange(-radius, width + radius, dtype="int32").clip(0, width - 1), axis=2)
        out = sum(tap * out[:, :, at : at + width] for at, tap in enumerate(taps))
    if "noise" in arrays:
        strength, *starts = _columns(arrays["noise"])
        places = ops.arange(rows.start * width * channels, rows.stop * width * channels, dtype="int32")
        places = ops.reshape(places, (1, len(rows), width, channels))
        for start, period in zip(starts, NOISE_PERIODS, strict=True):
            at = (places + ops.array(start, dtype="int32")) % period
            out = out + strength * ops.take(_noise_table(period), at, axis=0)
    if "cutout" in arrays:
        left, top, side = _columns(arrays["cutout"])
        x, y = (each[..., None] for each in _pixel_places(rows, width))
        kept = ops.logical_or(
            ops.logical_or(left > x, left + side <= x), ops.logical_or(top > y, top + side <= y)
        )
        out = out * ops.array(kept, dtype="float32")
    return ops.clip(out, 0, 1)


def _warp(ops: ModuleType, images: Tensor, affine: Tensor, fill: str, rows: range) -> Tensor:
    """Bilinear sampling: each pixel is a weighted sum of four, fetched from one flat list of pixels."""
    _, height, width, channels = images.shape
    x, y = _pixel_places(rows, width)
    across, down = (
        _neighbours(ops, row[:, 0] * x + (row[:, 1] * y + row[:, 2]), size, fill)
        for row, size in ((affine[:, 0, :, None, None], width), (affine[:, 1, :, None, None], height))
    )
    ones = ops.ones_like(affine[:, :1, :1], dtype="int32")
    first = (ops.cumsum(ones, axis=0, dtype="int32") - 1) * (height * width)  # each image's first pixel
    pixels = ops.reshape(images, (-1, channels))
    return sum(
        ops.take(pixels, first + row * width + column, axis=0) * (row_weight * column_weight)[..., None]
        for row, row_weight in down
        for column, column_weight in across
    )


def _neighbours(ops: ModuleType, place: Tensor, size: int, fill: str) -> list[tuple[Tensor, Tensor]]:
    """Along one axis, the index and weight of the pixel on each side of a place."""
    floor = ops.floor(place)
    before, share = ops.array(floor, dtype="int32"), place - floor
    found = []
    for index, weight in ((before, 1 - share), (before + 1, share)):
        if fill == "wrap":
            inside = index % size
        elif fill == "reflect":
            inside = index % (2 * size)
            inside = ops.minimum(inside, 2 * size - 1 - inside)
        else:
            inside = ops.minimum(ops.maximum(index, 0), size - 1)
        if fill == "constant":
            weight = weight * ops.array(ops.equal(index, inside), dtype="float32")
        found.append((inside, weight))
    return found


def _pixel_places(rows: range, width: int) -> tuple[np.ndarray, np.ndarray]:
    x, y = np.arange(width, dtype="float32"), np.arange(rows.start, rows.stop, dtype="float32")
    return x[None, None, :], y[None, :, None]


def _columns(array: Tensor) -> list[Tensor]:
    """Each column of a table with a row per image, shaped to broadcast over the images."""
    return [array[:, column, None, None, None] for column in range(array.shape[1])]


@cache
def _noise_table(period: int) -> np.ndarray:
    """Half of the noise's variance. Two such loops of unequal length, each entered at a drawn place, give
    a thousand million patterns, and no epoch has to store a number for every pixel."""
    return np.random.default_rng(period).normal(0, np.sqrt(0.5), period).astype(np.float32)
