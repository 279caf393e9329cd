"""Finished runs on disk, shared by every visitor and every process that uses the store."""

import contextlib
import dataclasses
import hashlib
import json
import os
import threading
import time
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from models import home
from models.config.experiment import Experiment
from models.errors import Damaged
from models.results import Details, Run
from models.storage.run_file import read_run, write_run
from models.training.environment import backend_name

TRAINER_VERSION = 1  # raise it whenever the same experiment would give other numbers
_ABANDONED_AFTER = 3600  # seconds; a half-written file that old has lost its writer
_RECENT = 300  # seconds; a run used again after that is marked as recently used
_finding = threading.Lock()


def limit() -> int:
    return int(os.environ.get("OVERFITLAB_CACHE_MB", 2000)) * 2**20


def key(experiment: Experiment, data_digest: str, engine: str) -> str:
    """`engine` names the backend and the kind of device."""
    text = json.dumps([experiment.to_dict(), data_digest, TRAINER_VERSION, engine], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def load(run_key: str) -> tuple[Run, Details] | None:
    """A damaged entry counts as missing, so it is trained again."""
    return _read(_path(run_key))


def find(experiment: Experiment, data_digest: str, engines: Iterable[str]) -> Run | None:
    """A file is checked once and remembered until it changes, since a whole room may ask for it."""
    for engine in engines:
        path = _path(key(experiment, data_digest, engine))
        with contextlib.suppress(OSError), _finding:
            if time.time() - path.stat().st_mtime > _RECENT:
                with contextlib.suppress(OSError):  # a store that cannot be written can still be read
                    os.utime(path)
            status = path.stat()
            if run := _checked(path, status.st_ino, status.st_size, status.st_mtime_ns):
                return run
    return None


def save(run: Run, details: Details, data_digest: str) -> Run:
    """Gives the run with its key, and with a message if the disk would not take it."""
    run = dataclasses.replace(run, key=key(run.experiment, data_digest, run.device))
    try:
        with home.atomic_write(_path(run.key), durable=False) as file:
            write_run(file, run, details)
        _evict()
    except OSError as error:
        return dataclasses.replace(run, message=f"This run could not be saved for later: {error.strerror}.")
    return run


def known_engines(cluster: str = "") -> list[str]:
    """What trained here last time, so that a cached run is found before the backend has loaded."""
    try:
        return (home.folder("engines") / _setup(cluster)).read_text("utf-8", "replace").splitlines()
    except OSError:
        return []


def remember_engines(engines: Iterable[str], cluster: str = "") -> None:
    with contextlib.suppress(OSError), home.atomic_write(home.folder("engines") / _setup(cluster)) as file:
        file.write("\n".join(engines).encode())


def _path(run_key: str) -> Path:
    return home.folder("cache") / f"{run_key}.npz"


def _read(path: Path) -> tuple[Run, Details] | None:
    try:
        found = read_run(path)
    except Damaged:
        return None
    return found if found[0].key == path.stem else None


@lru_cache(maxsize=256)
def _checked(path: Path, *version: int) -> Run | None:
    found = _read(path)
    return found[0] if found else None


def _setup(cluster: str) -> str:
    choices = [cluster, backend_name(), *map(os.environ.get, ("CUDA_VISIBLE_DEVICES", "JAX_PLATFORMS"))]
    return hashlib.sha256(repr(choices).encode()).hexdigest()[:16]


def _evict() -> None:
    """Drop the least recently used runs past the limit."""
    files = []
    for path in home.folder("cache").iterdir():
        with contextlib.suppress(OSError):  # another process may be evicting too
            files.append((path.stat(), path))
    total = 0
    for status, path in sorted(files, key=lambda each: -each[0].st_mtime):
        total += status.st_size
        if path.suffix == ".partial":
            unwanted = time.time() - status.st_mtime > _ABANDONED_AFTER
        else:
            unwanted = total > limit()
        if unwanted:
            with contextlib.suppress(OSError):  # Windows keeps a file that is open, until the next eviction
                path.unlink()
