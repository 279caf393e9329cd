"""The files in a zip, a folder or an upload. Nothing is ever unpacked to disk."""

import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from models.data.limits import MAX_DEPTH, MAX_FILES
from models.errors import InputError

_LITTER = re.compile(r"\..*|__MACOSX|@eaDir|\$RECYCLE\.BIN|Thumbs\.db|desktop\.ini", re.IGNORECASE)
_TOO_MANY = f"There are more than {MAX_FILES:,} files. Import a part of the collection."
_TOO_DEEP = f"The folders are nested more than {MAX_DEPTH} deep. Import the one that holds the classes."
_INDEX_BYTES_PER_FILE = 120


@dataclass(frozen=True, slots=True)
class File:
    path: tuple[str, ...]
    size: int
    open: Callable[[], IO[bytes]]
    stamp: int = 0  # changes when a file on disk does

    def read(self, size: int) -> bytes:
        try:
            with self.open() as stream:
                return stream.read(min(size, self.size))
        except zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError:
            raise InputError("This part of the zip is damaged.") from None
        except OSError as error:
            raise InputError(f"The file cannot be read: {error.strerror}.") from None


def printable(name: str) -> str:
    """One spelling of each accented letter, and nothing that a terminal would act on."""
    if not name.isprintable():
        name = "".join("\ufffd" if unicodedata.category(each) in ("Cc", "Cs") else each for each in name)
    return unicodedata.normalize("NFC", name)


def path_of(name: str) -> tuple[str, ...]:
    """Some Windows programs put backslashes between folders. In Shift-JIS that byte is half a letter."""
    separators = r"[/\\]" if name.isascii() or "/" not in name else "/"
    return tuple(part for part in re.split(separators, printable(name)) if part not in ("", ".", ".."))


def without_litter(files: list[File]) -> list[File]:
    """Sorted, and without what operating systems and Jupyter leave behind."""
    if len(files) > MAX_FILES:
        raise InputError(_TOO_MANY)
    if any(len(file.path) > MAX_DEPTH + 1 for file in files):
        raise InputError(_TOO_DEEP)
    kept = (file for file in files if file.path and not any(map(_LITTER.fullmatch, file.path)))
    return sorted(kept, key=lambda file: file.path)


def zip_files(stream: IO[bytes]) -> list[File]:
    """The files stay readable for as long as the stream is open."""
    try:
        # ZipFile has no public way to refuse an enormous index before it has parsed all of it.
        end = zipfile._EndRecData(stream)  # type: ignore[attr-defined]
        if end and end[zipfile._ECD_SIZE] > MAX_FILES * _INDEX_BYTES_PER_FILE:  # type: ignore[attr-defined]
            raise InputError(_TOO_MANY)
        try:
            archive = zipfile.ZipFile(stream, metadata_encoding="utf-8")  # macOS does not mark its UTF-8
        except UnicodeDecodeError:
            archive = zipfile.ZipFile(stream, metadata_encoding="cp850")  # older Windows, in western Europe
    except zipfile.BadZipFile, UnicodeDecodeError, NotImplementedError:
        raise InputError(
            "This is not a zip or an .npz file, or it is cut short. A collection is a zip or a folder with "
            "one sub-folder of pictures per class. Unpack any other kind of archive first."
        ) from None
    members = [each for each in archive.infolist() if not each.filename.endswith(("/", "\\"))]
    if any(each.flag_bits & 1 for each in members):
        raise InputError("The zip is protected by a password. Unpack it and import the folder.")
    if methods := {each.compress_type for each in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        method = {9: "Deflate64, as Windows does for large folders", 12: "bzip2", 14: "LZMA"}
        raise InputError(
            f"The zip is compressed with {method.get(min(methods), 'an unusual method')}, which cannot be "
            "read here. Unpack it and import the folder."
        )
    return without_litter(
        [File(path_of(each.filename), each.file_size, partial(archive.open, each)) for each in members]
    )


def folder_files(root: Path) -> list[File]:
    """Follows links, except those that lead back to a folder above them."""
    files: list[File] = []
    waiting: list[tuple[str, tuple[str, ...], tuple[Path, ...]]] = [(str(root), (), (root, *root.parents))]
    visited = 0
    while waiting:
        folder, path, above = waiting.pop()
        if len(path) > MAX_DEPTH:
            raise InputError(_TOO_DEEP)
        with os.scandir(folder) as entries:
            for entry in entries:
                if (visited := visited + 1) > MAX_FILES:
                    raise InputError(_TOO_MANY)
                if _LITTER.fullmatch(entry.name):
                    continue
                inner = (*path, printable(entry.name))
                if not entry.is_dir():
                    files += _on_disk(entry, inner)
                elif (real := Path(entry.path).resolve()) not in above:
                    waiting.append((entry.path, inner, (*above, real)))
    return without_litter(files)


def _on_disk(entry: os.DirEntry[str], path: tuple[str, ...]) -> list[File]:
    try:
        facts = entry.stat()
    except OSError:  # a broken link, which reading will report
        facts = entry.stat(follow_symlinks=False)
    if not (stat.S_ISREG(facts.st_mode) or stat.S_ISLNK(facts.st_mode)):
        return []
    return [File(path, facts.st_size, partial(_open, entry.path), facts.st_mtime_ns + facts.st_ctime_ns)]


def _open(path: str) -> IO[bytes]:
    return Path(path).open("rb")
