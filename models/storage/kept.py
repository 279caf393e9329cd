"""Runs that people have named and kept. Only their owner ever deletes them, damaged or not."""

import dataclasses
import hashlib
import json
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from models import home
from models.data import catalog
from models.errors import Damaged, InputError
from models.home import HOST
from models.plan import plan
from models.results import Details, Run
from models.storage.run_file import read_figures, read_run, write_run

LONGEST_NAME = 80
GUEST_RUNS, GUEST_BYTES = 20, 100 * 2**20
_KEY = re.compile(r"[0-9a-f]{32}")


@dataclass(frozen=True)
class Kept:
    key: str
    run: Run | None  # None if its file is damaged
    name: str
    created: float = 0.0
    # These two outlive the data set.
    dataset_title: str = ""
    parameters: int = 0


def owned_by(owner: str) -> list[Kept]:
    """Oldest first. No weights are read."""
    keys = {path.stem for path in _folder(owner).glob("*.*")}
    found = (find(owner, key) for key in keys)
    return sorted(filter(None, found), key=lambda each: (each.created, each.key))


def find(owner: str, key: str) -> Kept | None:
    if not _KEY.fullmatch(key):
        return None
    paths = _paths(owner, key)
    versions = tuple(map(_version, paths))
    return _read(*paths, versions) if any(versions) else None


def details(owner: str, key: str) -> Details:
    kept = _existing(owner, key)
    try:
        return read_run(_paths(owner, key)[0])[1]
    except Damaged as error:
        raise InputError(f"The file of “{kept.name}” is damaged. Train it and keep it again.") from error


def keep(owner: str, name: str, run: Run, run_details: Details | None) -> Kept:
    """Keeping a run again renames it, and mends its file."""
    if run.state != "finished" or not _KEY.fullmatch(run.key):
        raise InputError("Only a finished run can be kept.")
    if run_details is None:
        raise InputError("This run’s weights have left the cache. Train it again, and then keep it.")
    title, parameters = catalog.load(run.experiment.dataset).title, plan(run.experiment).parameters
    with _writing(owner):
        kept = Kept(run.key, run, _free_name(owner, name, run.key), time.time(), title, parameters)
        with home.atomic_write(_paths(owner, run.key)[0]) as file:
            write_run(file, run, run_details)
            _check_room(owner, run.key, file.tell())
        return _write_record(owner, kept)


def rename(owner: str, key: str, name: str) -> Kept:
    with _writing(owner):
        return _write_record(
            owner, dataclasses.replace(_existing(owner, key), name=_free_name(owner, name, key))
        )


def delete(owner: str, key: str) -> None:
    """It takes no lock and writes nothing, so it works on a full disk."""
    if kept := find(owner, key):
        try:
            for path in _paths(owner, key):
                home.delete(path)
        except OSError as error:
            raise InputError(f"“{kept.name}” could not be deleted: {error.strerror}.") from error


def _existing(owner: str, key: str) -> Kept:
    if kept := find(owner, key):
        return kept
    raise InputError("You have no such run. It may have been deleted already.")


def _folder(owner: str) -> Path:
    name = HOST if owner == HOST else hashlib.sha256(owner.encode()).hexdigest()[:32]
    return home.folder("kept") / name


def _paths(owner: str, key: str) -> tuple[Path, Path]:
    return _folder(owner) / f"{key}.npz", _folder(owner) / f"{key}.json"


def _version(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ino


@contextmanager
def _writing(owner: str) -> Iterator[None]:
    with home.storing("run", _folder(owner)):
        for abandoned in _folder(owner).glob("*.partial"):
            home.delete(abandoned)
        yield


def _free_name(owner: str, wanted: str, key: str) -> str:
    """On one line, and unlike the owner's other names."""
    name = wanted = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", wanted).split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"Give the run a name of up to {LONGEST_NAME} letters.")
    taken, number = {each.name for each in owned_by(owner) if each.key != key}, 1
    while name in taken:
        number += 1
        name = f"{wanted[: LONGEST_NAME - 6]} ({number})"
    return name


def _check_room(owner: str, key: str, needed: int) -> None:
    if owner == HOST:
        return
    others = [path.stat().st_size for path in _folder(owner).glob("*.npz") if path.stem != key]
    if len(others) >= GUEST_RUNS:
        raise InputError(f"A guest may keep {GUEST_RUNS} runs. Delete one on the compare page first.")
    if needed > (left := max(0, GUEST_BYTES - sum(others))):
        raise InputError(
            f"This run needs {needed / 2**20:.1f} MB, and you have {left / 2**20:.1f} MB left of a guest’s "
            f"{GUEST_BYTES // 2**20} MB. Delete a kept run, or keep a smaller network."
        )


def _write_record(owner: str, kept: Kept) -> Kept:
    record = {name: value for name, value in vars(kept).items() if name not in ("key", "run")}
    with home.atomic_write(_paths(owner, kept.key)[1]) as file:
        file.write(json.dumps(record).encode())
    return kept


@lru_cache(maxsize=1024)
def _read(run_path: Path, record_path: Path, versions: object) -> Kept:
    key, run = run_path.stem, None
    with suppress(Damaged):
        run = read_figures(run_path)
    try:
        record = json.loads(record_path.read_bytes())
        kinds = {"name": str, "created": float, "dataset_title": str, "parameters": int}
        return Kept(key, run, **{name: kind(record[name]) for name, kind in kinds.items()})
    except OSError, ValueError, TypeError, KeyError:
        return Kept(key, run, f"Run {key[:6]}, whose name was lost")
