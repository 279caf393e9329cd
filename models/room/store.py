"""The room's state: one SQLite file of small documents, which any number of visitors may change at once."""

import json
import shutil
import sqlite3
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from models.errors import InputError
from models.home import delete, folder

_NAMES = ("codes", "votes", "challenge")  # each always has a row, so a missing one is damage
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
            _save(connection, self.name, json.dumps(saved).encode())

    def discard_if_damaged(self) -> None:
        """Set the file aside, and start a new one with whichever other documents are whole."""
        with _writing:
            try:
                self.read()
            except Damaged:
                with self._reporting("That could not be saved"):
                    whole = {name: _salvaged(name) for name in _NAMES if name != self.name}
                    shutil.copy(database(), database().with_suffix(".damaged"))
                    delete(database())
                    with _connection() as connection, _transaction(connection):
                        for name, body in whole.items():
                            _save(connection, name, body)

    def _load(self, connection: sqlite3.Connection) -> tuple[dict[str, Any], T]:
        try:
            if not isinstance(saved := json.loads(_verified(connection, self.name)), dict):
                raise TypeError
            return saved, self.parse(saved)
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise Damaged(self.damage) from error

    @contextmanager
    def _reporting(self, failure: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"{failure}: {error.strerror}. Nothing earlier is lost.") from error
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            # Text that is not UTF-8 is found by Python, whose errors have no code.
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
    files = [folder("room") / f"{name}.json" for name in _NAMES]
    with _transaction(connection):
        if not _is_set_up(connection):
            connection.execute("CREATE TABLE documents (name TEXT PRIMARY KEY, body BLOB, crc INTEGER)")
            for file in files:
                _save(connection, file.stem, file.read_bytes() if file.exists() else b"{}")
            connection.execute("PRAGMA user_version = 1")
    for file in files:
        delete(file)  # or a replaced code could come back with a new database


def _verified(connection: sqlite3.Connection, name: str) -> bytes:
    match connection.execute("SELECT body, crc FROM documents WHERE name = ?", (name,)).fetchall():
        case [(bytes(body), crc)] if _checksum(name, body) == crc:
            return body
    raise ValueError(f"{name} is missing or has changed.")


def _salvaged(name: str) -> bytes:
    try:
        with _connection() as connection:
            return _verified(connection, name)
    except sqlite3.DatabaseError, ValueError:
        return b"{}"


def _save(connection: sqlite3.Connection, name: str, body: bytes) -> None:
    connection.execute(
        "INSERT OR REPLACE INTO documents VALUES (?, ?, ?)", (name, body, _checksum(name, body))
    )


def _checksum(name: str, body: bytes) -> int:
    return zlib.crc32(name.encode() + body)
