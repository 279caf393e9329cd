"""Fetching a public data set and converting it, once. No unchecked or partial file is ever kept."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO

import requests
from filelock import FileLock, Timeout

from models.data.dataset import Dataset
from models.data.public import PUBLIC, Download, stored_path
from models.errors import InputError
from models.home import atomic_write

ORIGIN = "https://storage.googleapis.com/tensorflow/tf-keras-datasets"
TIMEOUT_SECONDS = 20.0  # of silence, not of the whole download

Progress = Callable[[int, int], None]  # bytes so far, and roughly how many in all. It may raise to stop


def fetch(name: str, progress: Progress = lambda done, total: None, *, download: bool = True) -> None:
    """Make a public set loadable. Without `download`, only a copy in Keras's cache will do."""
    if name not in PUBLIC:
        raise InputError(f"There is no public data set called {name[:40]!r}. Choose {', '.join(PUBLIC)}.")
    public, target = PUBLIC[name], stored_path(name)
    total = public.megabytes * 10**6
    try:
        with ExitStack() as stack:
            copies = [_keras_copy(each) for each in public.downloads] if not target.exists() else []
            if not download and not all(copies):
                raise InputError(
                    f"{public.title} is not on this computer yet. Download it under Fix my model, "
                    f"or run: overfitlab fetch {name}"
                )
            target.parent.mkdir(parents=True, exist_ok=True)
            stack.callback(_wait_for(FileLock(target.with_suffix(".lock")), progress, total).release)
            if target.exists():
                return
            files: list[IO[bytes]] = []
            done = 0
            for each, copy in zip(public.downloads, copies, strict=True):
                if copy:
                    files.append(stack.enter_context(copy.open("rb")))
                    continue
                file = stack.enter_context(tempfile.TemporaryFile(dir=target.parent))
                for piece in _pieces(each, public.title):
                    done += file.write(piece)
                    if done > 2 * total:
                        break
                    progress(min(done, total), total)
                if not _is_intact(file, each):
                    raise InputError(
                        f"The download of {public.title} does not match its published hash, so it was "
                        "discarded. If this network has a sign-in page, sign in and try again."
                    )
                file.seek(0)
                files.append(file)
            progress(total, total)
            dataset = Dataset(public.title, public.classes, *public.read(files), public.credit)
            with atomic_write(target) as stored:
                dataset.write(stored)
    except OSError as error:
        raise InputError(f"{public.title} could not be stored: {error.strerror}.") from error


def _wait_for(lock: FileLock, progress: Progress, total: int) -> FileLock:
    """Wait for anybody who is fetching the same set, in a way that `progress` can stop."""
    while True:
        try:
            lock.acquire(timeout=0.5)
        except Timeout:
            progress(0, total)
        else:
            return lock


def _keras_copy(download: Download) -> Path | None:
    cache = Path(os.environ.get("KERAS_HOME") or "~/.keras").expanduser() / "datasets"
    for path in (cache / name for name in download.in_keras_cache):
        if path.is_file() and os.access(path, os.R_OK):
            with path.open("rb") as file:
                if _is_intact(file, download):
                    return path
    return None


def _is_intact(file: IO[bytes], download: Download) -> bool:
    file.seek(0)
    return hashlib.file_digest(file, "sha256").hexdigest() == download.sha256  # type: ignore[call-overload]


def _pieces(download: Download, title: str) -> Iterator[bytes]:
    address = f"{os.environ.get('OVERFITLAB_MIRROR', ORIGIN).rstrip('/')}/{download.name}"
    headers = {"Accept-Encoding": "identity"}  # the hash is of the file as it is stored
    cause = "the server cannot be reached. Check the internet connection and try again"
    try:
        with requests.get(address, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
            cause = f"the server answered with error {response.status_code}. Try again later"
            response.raise_for_status()
            cause = "the connection broke or stalled. Try again"
            yield from response.iter_content(1 << 17)
    except requests.RequestException as error:
        if isinstance(error, requests.exceptions.SSLError):
            cause = (
                "the server's certificate could not be verified. Sign in to the network if it asks you to, "
                "or set REQUESTS_CA_BUNDLE to your organisation's certificates"
            )
        raise InputError(
            f"{title} could not be downloaded: {cause}. The built-in data sets work offline."
        ) from error
