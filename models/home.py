"""The folder that holds everything Overfit Lab stores, and safe writing into it."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from models.errors import InputError

FORMAT_VERSION = 1
HOST = "host"  # the owner of whatever the person who started the app keeps or imports
_PAUSES = (0.01, 0.02, 0.05, *[0.1] * 20)  # seconds


def folder(name: str) -> Path:
    """A sub-folder of the store, which need not exist yet. `OVERFITLAB_HOME` moves the store."""
    import platformdirs  # the trainer and its benchmark run without it

    home = os.environ.get("OVERFITLAB_HOME") or platformdirs.user_data_dir("overfitlab", appauthor=False)
    return Path(home).expanduser().absolute() / f"v{FORMAT_VERSION}" / name


@contextmanager
def storing(what: str, place: Path) -> Iterator[None]:
    """Hold a folder's lock, against other processes too. A disk's refusal becomes a message."""
    from filelock import FileLock  # slow to import, and most commands keep nothing

    try:
        place.mkdir(parents=True, exist_ok=True)
        with FileLock(place / "lock"):
            yield
    except OSError as error:
        raise InputError(f"The {what} could not be stored: {error.strerror}.") from error


@contextmanager
def atomic_write(path: Path, *, durable: bool = True) -> Iterator[IO[bytes]]:
    """Write a private file that appears whole or not at all. `durable` also survives a power cut."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, partial = tempfile.mkstemp(dir=path.parent, suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        _once_closed(lambda: Path(partial).replace(path))
    finally:
        delete(Path(partial))


def delete(path: Path) -> None:
    """Remove a file if it is there."""
    _once_closed(lambda: path.unlink(missing_ok=True))


def _once_closed(change: Callable[[], object]) -> None:
    """Windows will not replace or delete a file while a reader, or a virus scanner, has it open."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            change()
            return
        time.sleep(pause)
    change()
