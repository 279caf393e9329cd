"""Importing a collection from a path or an upload. An unchanged source is imported only once."""

import hashlib
import io
import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from models.data import catalog, collection
from models.data.arrays import array_layout, is_npz
from models.data.building import Options, Progress, build
from models.data.collection import Collection
from models.data.layout import Layout, folder_layout
from models.data.limits import MAX_EXPANSION, MAX_UNPACKED_BYTES, MAX_UNPACKED_UPLOAD_BYTES, show_bytes
from models.data.sources import File, folder_files, path_of, printable, without_litter, zip_files
from models.errors import InputError
from models.home import HOST


@dataclass(frozen=True)
class _Source:
    location: str
    is_folder: bool
    fingerprint: str
    files: Callable[[], list[File]]
    max_bytes: int


def _silent(done: int, total: int) -> None:
    """Progress that nobody watches."""


def import_path(path: str, options: Options | None = None, progress: Progress = _silent) -> Collection:
    """For the host alone. Without `options`, the latest import of the unchanged path will do."""
    if not path:
        raise InputError("Give the path of a folder, a zip or an .npz file.")
    try:
        real = Path(path).expanduser().resolve(strict=True)
    except OSError, ValueError, RuntimeError:
        raise InputError(f"There is no file or folder at {printable(path)[:200]!r}.") from None
    try:
        with ExitStack() as stack:
            limit = MAX_UNPACKED_BYTES
            if real.is_dir():
                found = folder_files(real)
                files, state = found.copy, repr([(file.path, file.size, file.stamp) for file in found])
            elif real.is_file():
                facts = real.stat()
                files = partial(zip_files, stack.enter_context(real.open("rb")))
                state = repr((facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns))
                limit = min(limit, max(MAX_UNPACKED_UPLOAD_BYTES, MAX_EXPANSION * facts.st_size))
            else:
                raise InputError(f"{printable(real.name)} is neither an ordinary file nor a folder.")
            fingerprint = hashlib.sha256(f"{real!r}{state}".encode()).hexdigest()
            source = _Source(str(real), real.is_dir(), fingerprint, files, limit)
            return _import(source, HOST, options, progress)
    except OSError as error:
        raise InputError(
            f"{printable(str(error.filename or real))} cannot be read: {error.strerror}."
        ) from None


def import_upload(
    uploads: Sequence[tuple[str, bytes]], owner: str, options: Options, progress: Progress = _silent
) -> Collection:
    """One zip or .npz, or the files of a folder under their relative paths."""
    if not uploads:
        raise InputError("Choose a zip, an .npz file or a folder first.")
    fingerprint = hashlib.sha256()
    for name, data in sorted(uploads):
        fingerprint.update(repr((name, len(data))).encode())
        fingerprint.update(data)
    first = path_of(uploads[0][0]) or ("upload",)
    is_folder = len(uploads) > 1 or len(first) > 1
    if is_folder:
        found = [File(path_of(name), len(data), partial(io.BytesIO, data)) for name, data in uploads]
        files = partial(without_litter, found)
    else:
        files = partial(zip_files, io.BytesIO(uploads[0][1]))
    source = _Source(first[0], is_folder, fingerprint.hexdigest(), files, MAX_UNPACKED_UPLOAD_BYTES)
    return _import(source, owner, options, progress)


def _import(source: _Source, owner: str, options: Options | None, progress: Progress) -> Collection:
    earlier = collection.owned_by(owner)
    for each in reversed(earlier):
        if each.fingerprint == source.fingerprint and (options is None or each.request == repr(options)):
            if _is_whole(each):
                return each
            return _mend(each, source, progress)
    options = options or Options()
    kind, layout = _layout(source)
    location = Path(source.location)
    stem = printable(location.name if source.is_folder else location.stem)[:60] or "Pictures"
    titles = (f"{stem} ({number})" if number > 1 else stem for number in count(1))
    title = next(title for title in titles if title not in {each.title for each in earlier})
    dataset, report = build(layout, title, owner, options, progress)
    side, _, channels = dataset.image_shape
    kept = Collection(
        name=f"own-{secrets.token_hex(12)}",
        title=title,
        owner=owner,
        source=source.location,
        kind=kind,
        side=side,
        colour=channels == 3,
        fingerprint=source.fingerprint,
        request=repr(options),
        created=time.time(),
    )
    return collection.keep(kept, dataset, report)


def _mend(damaged: Collection, source: _Source, progress: Progress) -> Collection:
    """It keeps its name, so that links and kept runs find it. It takes no new room, so no cap applies."""
    _, layout = _layout(source)
    options = Options(damaged.side, damaged.colour)
    return collection.keep(damaged, *build(layout, damaged.title, HOST, options, progress))


def _is_whole(stored: Collection) -> bool:
    try:
        catalog.load(stored.name)
        stored.report()
    except InputError:
        return False
    return True


def _layout(source: _Source) -> tuple[str, Layout]:
    """The kind of source, and what it holds."""
    files = source.files()
    if (unpacked := sum(file.size for file in files)) > source.max_bytes:
        raise InputError(
            f"The files unpack to {show_bytes(unpacked)}, and the limit is {show_bytes(source.max_bytes)}. "
            "Import a part of them, or smaller copies."
        )
    if is_npz(files):
        return "npz", array_layout(files)
    return "folder" if source.is_folder else "zip", folder_layout(files)
