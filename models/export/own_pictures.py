"""Where a script finds somebody's own pictures: as they were imported, or in a folder written for it."""

import glob
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from io import BytesIO
from pathlib import Path, PurePosixPath

from models.augment.files import png, to_image
from models.data.collection import Collection
from models.data.dataset import TEST, TRAIN, VALIDATION, Dataset
from models.data.layout import Item, folder_layout
from models.data.partition import SHARES
from models.data.sources import folder_files, printable, zip_files
from models.errors import InputError

PREPARED = "pictures"
_PARTS = {TRAIN: "train", VALIDATION: "validation", TEST: "test"}
_MOST_NAMES = 100  # of copies; more would bury the script


@dataclass(frozen=True)
class Pictures:
    root: str
    folders: dict[str, tuple[int, str]]  # → label and set
    original: bool = False
    zipped: bool = False
    needs_heif: bool = False
    copies: list[str] = field(default_factory=list)
    to_cut: dict[str, int] = field(default_factory=dict)  # the sizes of the sets that have no folder


def pictures_of(collection: Collection, dataset: Dataset) -> Pictures:
    """The originals where a few lines of code can read them rightly, and else the prepared folder."""
    found, spelled = _originals(collection)
    copies = [spelled.get(name, name) for group in collection.report().duplicates for _, name in group[1:]]
    items = [item for item in found if item.class_name in dataset.classes]
    if len(copies) > _MOST_NAMES or {item.class_name for item in items} != set(dataset.classes):
        return prepared_pictures(dataset)

    missing = [part for part in (TEST, VALIDATION) if all(item.part != part for item in items)]
    pool = [item for item in items if item.part == TRAIN and item.name not in copies]
    shares = sum(SHARES[part] for part in (TRAIN, *missing))
    sizes = {part: max(len(dataset.classes), round(len(pool) * SHARES[part] / shares)) for part in missing}
    return Pictures(
        collection.source,
        _outermost_folders(items, dataset.classes),
        original=True,
        zipped=collection.kind == "zip",
        needs_heif=any(item.name.lower().endswith((".heic", ".heif", ".hif")) for item in items),
        copies=copies,
        to_cut={"test" if part == TEST else "val": size for part, size in sizes.items()},
    )


def prepared_pictures(dataset: Dataset) -> Pictures:
    places = [(label, part) for part in _PARTS for label in range(len(dataset.classes))]
    return Pictures(
        PREPARED, {_folder(dataset, label, part): (label, _PARTS[part]) for label, part in places}
    )


def prepared_files(dataset: Dataset) -> Iterator[tuple[str, bytes]]:
    """Each picture as a PNG at the size that the network gets, in the folder of its set and class."""
    for row, (image, label, part) in enumerate(
        zip(dataset.images, dataset.labels, dataset.parts, strict=True)
    ):
        yield f"{PREPARED}/{_folder(dataset, label, part)}/{row:06}.png", png(to_image(image))


def prepared_zip(dataset: Dataset) -> bytes:
    file = BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in prepared_files(dataset):
            archive.writestr(name, content)
    return file.getvalue()


def _folder(dataset: Dataset, label: int, part: int) -> str:
    return f"{_PARTS[part]}/{label}-" + re.sub(r"[^A-Za-z0-9]+", "_", dataset.classes[label][:30])


def _originals(collection: Collection) -> tuple[list[Item], dict[str, str]]:
    """The pictures, and how their names are really spelled. None for an upload, an .npz or a lost source."""
    source = Path(collection.source)
    if not source.is_absolute() or collection.kind == "npz":
        return [], {}
    try:
        if collection.kind == "folder":
            items = folder_layout(folder_files(source)).items
            names = [Path(name).as_posix() for name in glob.glob("**", root_dir=source, recursive=True)]  # noqa: PTH207
        else:
            with source.open("rb") as stream:
                items = folder_layout(zip_files(stream)).items
                names = zipfile.ZipFile(stream, metadata_encoding="utf-8").namelist()
        spelled = {printable(name): name for name in names}
        return [replace(item, name=spelled[item.name]) for item in items], spelled
    except OSError, ValueError, KeyError, InputError:
        return [], {}


def _outermost_folders(items: list[Item], classes: tuple[str, ...]) -> dict[str, tuple[int, str]]:
    """The fewest folders that each hold one class of one set."""
    places = {(item.name.rpartition("/")[0], item.class_name, item.part) for item in items}
    held = defaultdict(set)
    for folder, class_name, part in sorted(places):
        for above in (PurePosixPath(folder), *PurePosixPath(folder).parents):
            held[above].add((classes.index(class_name), _PARTS[part]))
    outermost = [folder for folder, kinds in held.items() if len(kinds) == 1 and len(held[folder.parent]) > 1]
    return {str(folder): next(iter(held[folder])) for folder in outermost}
