"""The room's state: one SQLite file of small documents, which any number of visitors may change at once."""

import json
import sqlite3
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from models.errors import InputError
from models.home import folder

_RELEASED_FILES = ("codes.json", "votes.json", "challenge.json")
_SAVE = "INSERT OR REPLACE INTO documents VALUES (?, ?, ?)"
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)  # the last: no such table

# SQLite keeps processes apart by polling, which would make a room that votes at once wait far longer.
_writing = threading.RLock()


class Damaged(InputError):
    """What is stored cannot be believed. `Document.discard_if_damaged` starts afresh."""


@dataclass(frozen=True)
class Document[T]:
    """One JSON object, stored with a checksum, so that damage to it leaves the others readable."""

    name: str
    parse: Callable[[dict[str, Any]], T]  # is given {} until something is saved, and raises on a wrong shape
    damage: str  # the message

    def read(self) -> T:
        with self._reporting("The room’s state could not be read"):
            if not database().parent.is_dir():
                return self.parse({})
            with _connection() as connection:
                return self._load(connection)[1]

    @contextmanager
    def edit(self) -> Iterator[dict[str, Any]]:
        """The object, saved whole when the block ends, or else left as it was."""
        with (
            self._reporting("That could not be saved"),
            _connection() as connection,
            _transaction(connection),
        ):
            saved, _ = self._load(connection)
            yield saved
            body = json.dumps(saved).encode()
            connection.execute(_SAVE, (self.name, body, zlib.crc32(body)))

    def discard_if_damaged(self) -> None:
        """If SQLite cannot read the file at all, it is set aside, and every document starts afresh."""
        with _writing:
            try:
                self.read()
            except Damaged as damaged:
                with self._reporting("That could not be saved"):
                    if isinstance(damaged.__cause__, sqlite3.Error):
                        database().replace(database().with_suffix(".damaged"))
                        return
                    with _connection() as connection:
                        connection.execute("DELETE FROM documents WHERE name = ?", (self.name,))

    def _load(self, connection: sqlite3.Connection) -> tuple[dict[str, Any], T]:
        rows = connection.execute("SELECT body, crc FROM documents WHERE name = ?", (self.name,)).fetchall()
        try:
            [(body, crc)] = rows or [(b"{}", zlib.crc32(b"{}"))]
            if zlib.crc32(body) != crc or not isinstance(saved := json.loads(body), dict):
                raise ValueError
            return saved, self.parse(saved)
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise Damaged(self.damage) from error

    @contextmanager
    def _reporting(self, failure: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"{failure}: {error.strerror}. Nothing earlier is lost.") from error
        except sqlite3.DatabaseError as error:
            # Python's own errors, such as for text that is not UTF-8, have no code.
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE:
                raise Damaged(self.damage) from error
            raise InputError(f"{failure}: {error}. Nothing earlier is lost.") from error


def database() -> Path:
    return folder("room") / "room.sqlite"


@contextmanager
def _connection() -> Iterator[sqlite3.Connection]:
    if not (path := database()).exists():
        with _writing:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)  # it holds the presenter's key
    with closing(sqlite3.connect(path, timeout=20, autocommit=True)) as connection:
        if not _is_set_up(connection):
            _set_up(connection)
        yield connection


@contextmanager
def _transaction(connection: sqlite3.Connection) -> Iterator[None]:
    """After an error, closing the connection rolls it back."""
    with _writing:
        connection.execute("BEGIN IMMEDIATE")
        yield
        connection.execute("COMMIT")


def _is_set_up(connection: sqlite3.Connection) -> bool:
    return connection.execute("PRAGMA user_version").fetchall() != [(0,)]


def _set_up(connection: sqlite3.Connection) -> None:
    """Move in the files of earlier versions, byte for byte: a damaged one is one damaged document."""
    with _transaction(connection):
        if not _is_set_up(connection):
            connection.execute("CREATE TABLE documents (name TEXT PRIMARY KEY, body BLOB, crc INTEGER)")
            for file in _released_files():
                body = file.read_bytes()
                connection.execute(_SAVE, (file.stem, body, zlib.crc32(body)))
            connection.execute("PRAGMA user_version = 1")
    for file in _released_files():
        file.unlink(missing_ok=True)  # or a replaced code could come back with a new database


def _released_files() -> list[Path]:
    return [file for name in _RELEASED_FILES if (file := folder("room") / name).exists()]
