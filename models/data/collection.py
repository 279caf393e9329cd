"""People's own collections, as the store keeps them."""

import json
import re
import zlib
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from models.data.dataset import Dataset
from models.data.limits import GUEST_BYTES, GUEST_COLLECTIONS, show_bytes
from models.errors import InputError
from models.home import HOST, atomic_write, delete, folder, storing

NAME = re.compile(r"own-[0-9a-f]{24}")
HOW_TO_MEND = "Import the same pictures again, which mends it."


class Skipped(NamedTuple):
    file: str
    reason: str


@dataclass(frozen=True)
class Report:
    """What an import found, beside the pictures."""

    skipped: list[Skipped]
    duplicates: list[list[tuple[int, str]]]  # groups of (image index, file)
    split_given: bool
    moved: int  # copies that left their given split to join their twins


@dataclass(frozen=True)
class Collection:
    name: str  # random, so that only its owner can hand it out
    title: str
    owner: str
    source: str  # the absolute path that it was read from, or the name of the upload
    kind: str  # "zip", "folder" or "npz"
    side: int  # each picture's central square was scaled to this
    colour: bool
    fingerprint: str  # of the source, to recognise it while it is unchanged
    request: str  # the size and colour that were asked for
    created: float
    report_checksum: int | None = None  # older records have none

    @property
    def data_path(self) -> Path:
        return _path(self.name, "npz")

    def report(self) -> Report:
        try:
            stored = _path(self.name, "report").read_bytes()
            if self.report_checksum not in (None, zlib.crc32(stored)):
                raise ValueError("The checksum differs.")
            found = json.loads(stored)
            return Report(**found | {"skipped": [Skipped(*each) for each in found["skipped"]]})
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise InputError(f"The report on this collection's import is damaged. {HOW_TO_MEND}") from error


def find(name: str) -> Collection | None:
    if not NAME.fullmatch(name):
        return None
    try:
        path = _path(name, "json")
        return _read_record(path, path.stat().st_mtime_ns)
    except OSError, ValueError, TypeError:
        return None


def owned_by(owner: str) -> list[Collection]:
    """Oldest first."""
    found = (find(path.stem) for path in folder("collections").glob("*.json"))
    return sorted((each for each in found if each and each.owner == owner), key=lambda each: each.created)


def stored_bytes(owner: str) -> int:
    return sum(path.stat().st_size for each in owned_by(owner) for path in _files(each.name) if path.exists())


def check_room(owner: str, needed: int) -> None:
    if owner == HOST:
        return
    if len(owned_by(owner)) >= GUEST_COLLECTIONS:
        raise InputError(f"A guest may keep {GUEST_COLLECTIONS} collections. Remove one first.")
    if needed > (left := max(0, GUEST_BYTES - stored_bytes(owner))):
        raise InputError(
            f"This needs {show_bytes(needed)}, and you have {show_bytes(left)} left of a guest's "
            f"{show_bytes(GUEST_BYTES)}. Choose a smaller size or remove a collection."
        )


def keep(collection: Collection, dataset: Dataset, report: Report) -> Collection:
    """Store or mend it. The record is written last: until it exists, the collection does not."""
    findings = json.dumps(vars(report)).encode()
    collection = replace(collection, report_checksum=zlib.crc32(findings))
    with storing("collection", folder("collections")):
        _sweep()
        if not find(collection.name):
            check_room(collection.owner, dataset.images.nbytes + len(findings))
        try:
            with atomic_write(collection.data_path) as file:
                dataset.write(file)
            with atomic_write(_path(collection.name, "report")) as file:
                file.write(findings)
            with atomic_write(_path(collection.name, "json")) as file:
                file.write(json.dumps(asdict(collection)).encode())
        finally:
            _sweep()
    return collection


def remove(name: str, owner: str) -> None:
    collection = find(name)
    if collection is None or collection.owner != owner:
        raise InputError("You have no such collection. It may have been removed already.")
    for path in _files(name):
        delete(path)


def _path(name: str, suffix: str) -> Path:
    return folder("collections") / f"{name}.{suffix}"


def _files(name: str) -> list[Path]:
    return [_path(name, suffix) for suffix in ("json", "report", "npz")]


def _sweep() -> None:
    """Delete what an interrupted import left behind. Only safe while holding the lock."""
    for path in folder("collections").iterdir():
        if path.suffix in (".partial", ".npz", ".report") and not path.with_suffix(".json").exists():
            delete(path)


@lru_cache(maxsize=4096)
def _read_record(path: Path, modified: int) -> Collection:
    return Collection(**json.loads(path.read_bytes()))
