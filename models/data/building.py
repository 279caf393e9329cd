"""From labelled pictures to a data set, and a report of what was left out or repeated."""

import os
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from models.data.collection import Report, Skipped, check_room
from models.data.dataset import Dataset
from models.data.duplicates import exact_groups, near_groups
from models.data.layout import Item, Layout
from models.data.limits import LARGEST_SIDE, MAX_ARRAY_BYTES, MAX_CLASSES, SMALLEST_SIDE, show_bytes
from models.data.partition import partition, splittable
from models.data.pictures import fit_picture
from models.errors import InputError

Progress = Callable[[int, int], None]  # pictures read, and pictures in all. It may raise to stop the import

_USUAL_SIDE = 64  # enough to tell most subjects apart, and still quick to train on a laptop
_TOO_FEW = "Its class has fewer than three different pictures: one each for training, validation and test."


@dataclass(frozen=True)
class Options:
    side: int | None = None  # None leaves either choice to the pictures
    colour: bool | None = None

    def __post_init__(self) -> None:
        if self.side is not None and not SMALLEST_SIDE <= self.side <= LARGEST_SIDE:
            raise InputError(
                f"The size must be from {SMALLEST_SIDE} to {LARGEST_SIDE} pixels, not {self.side}."
            )


def build(
    layout: Layout, title: str, owner: str, options: Options, progress: Progress
) -> tuple[Dataset, Report]:
    if len(layout.classes) > MAX_CLASSES:
        raise InputError(f"There are {len(layout.classes):,} classes, and the limit is {MAX_CLASSES:,}.")
    _check_classes(layout.classes, layout.skipped)
    images, items, skipped = _decode(layout.items, owner, options, progress)
    skipped = layout.skipped + skipped
    _check_classes(sorted({item.class_name for item in items}), skipped)

    groups = exact_groups(images)
    usable = splittable(_numbered(items, layout.classes)[1], groups)
    if not usable.all():
        skipped = [Skipped(items[row].name, _TOO_FEW) for row in np.flatnonzero(~usable)] + skipped
        images, items = images[usable], [items[row] for row in np.flatnonzero(usable)]
        groups = exact_groups(images)
    classes, labels = _numbered(items, layout.classes)
    _check_classes(classes, skipped)

    # Where all of a class looks alike, as on a production line, likeness does not mean a copy.
    near = near_groups(images, labels, groups)
    groups = near if splittable(labels, near).all() else groups
    given = np.array([item.part for item in items], "u1")
    parts = partition(labels, groups, given)

    copies, has_copy = defaultdict(list), np.bincount(groups)[groups] > 1
    for row in np.flatnonzero(has_copy):
        copies[groups[row]].append((int(row), items[row].name))
    moved = int(np.count_nonzero(has_copy & (parts < given)))
    report = Report(sorted(skipped), list(copies.values()), bool(given.any()), moved)
    return Dataset(title, tuple(classes), images, labels, parts, twins=groups), report


def _numbered(items: list[Item], order: list[str]) -> tuple[list[str], np.ndarray]:
    present = {item.class_name for item in items}
    numbers = {name: number for number, name in enumerate(name for name in order if name in present)}
    return list(numbers), np.array([numbers[item.class_name] for item in items], "i4")


def _check_classes(classes: list[str], skipped: list[Skipped]) -> None:
    if len(classes) < 2:
        found = f"There is only one class, {classes[0][:60]!r}," if classes else "There is no class"
        example = f" {skipped[0].file[-80:]} was skipped. {skipped[0].reason}" if skipped else ""
        raise InputError(f"{found} with usable pictures, and at least two are needed.{example}")


def _decode(
    items: list[Item], owner: str, options: Options, progress: Progress
) -> tuple[np.ndarray, list[Item], list[Skipped]]:
    progress(0, len(items))
    original, side, colour = _typical_side(items), options.side, options.colour
    if side is None:
        affordable = int((MAX_ARRAY_BYTES / 3 / len(items)) ** 0.5)
        side = max(SMALLEST_SIDE, min(original, _USUAL_SIDE, affordable))
    images = _allocate((len(items), side, side, 3 if colour else 1), owner)
    kept: list[Item] = []
    skipped = []
    fit = partial(_fitted, side=side, grey=colour is False)
    for item, pixels in zip(items, _map(fit, items, original > LARGEST_SIDE, progress), strict=True):
        if isinstance(pixels, str):
            skipped.append(Skipped(item.name, pixels))
            continue
        if pixels.shape[2] > images.shape[3]:
            if np.ptp(pixels, axis=2).max() <= 2:  # grey, though saved as colour
                pixels = pixels[..., 1:2]
            else:
                grey, images = images, _allocate((len(items), side, side, 3), owner)
                images[: len(kept)] = grey[: len(kept)]
        images[len(kept)] = pixels
        kept.append(item)
    return images[: len(kept)], kept, skipped


def _typical_side(items: list[Item]) -> int:
    sides = []
    for item in items[:: 1 + len(items) // 9]:
        try:
            sides.append(min(item.read(4 * LARGEST_SIDE).size))
        except InputError:
            continue  # reported when its turn comes
    return statistics.median_high(sides or [_USUAL_SIDE])


def _allocate(shape: tuple[int, int, int, int], owner: str) -> np.ndarray:
    needed = int(np.prod(shape))
    if needed > MAX_ARRAY_BYTES:
        raise InputError(
            f"At {shape[1]} pixels these {shape[0]:,} pictures take {show_bytes(needed)}, and the limit is "
            f"{show_bytes(MAX_ARRAY_BYTES)}. Choose a smaller size, or grey."
        )
    check_room(owner, needed)
    return np.empty(shape, "u1")


def _fitted(item: Item, side: int, grey: bool) -> np.ndarray | str:
    """The pixels, or why there are none."""
    try:
        picture = item.read(6 * side)  # leaves even a panorama's middle sharp
    except InputError as error:
        return str(error)
    return fit_picture(picture, (side, side, 1 if grey or picture.mode == "L" else 3))


def _map(
    fit: Callable[[Item], np.ndarray | str], items: list[Item], large: bool, progress: Progress
) -> Iterator[np.ndarray | str]:
    """Decoders release the GIL, so threads speed up large pictures. They would slow down small ones."""
    step = 16 if large else 500
    with ThreadPoolExecutor(min(4, os.process_cpu_count() or 1)) as pool:
        for start in range(0, len(items), step):
            yield from (pool.map if large else map)(fit, items[start : start + step])
            progress(min(start + step, len(items)), len(items))
