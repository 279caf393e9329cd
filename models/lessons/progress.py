"""Each visitor's way through the course: an empty file for each lesson done, and a bookmark in each begun."""

import contextlib
import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from models import home
from models.config.experiment import SETTINGS
from models.lessons.course import LESSONS


@dataclass(frozen=True)
class Bookmark:
    revealed: bool = False  # the question was answered or skipped
    prediction: str | None = None  # one of the lesson's options
    seed: int = 0
    positions: dict[str, str] = field(default_factory=dict)  # by the control's title


def lessons_done(owner: str) -> set[int]:
    return {number for number in LESSONS if _path(owner, number).exists()}


def mark_done(owner: str, number: int) -> None:
    _write(_path(owner, number), "")


def load_bookmark(owner: str, number: int) -> Bookmark:
    """Without a readable one, a lesson opens at its question, or in full if it is done."""
    path = _path(owner, number)
    try:
        stored = Bookmark(**json.loads(path.with_suffix(".json").read_bytes()))
        SETTINGS["seed"].check(stored.seed)
        prediction = stored.prediction if stored.prediction in LESSONS[number].options else None
        return Bookmark(stored.revealed, prediction, stored.seed, dict(stored.positions))
    except OSError, ValueError, TypeError:
        return Bookmark(revealed=path.exists())


def save_bookmark(owner: str, number: int, bookmark: Bookmark) -> None:
    _write(_path(owner, number).with_suffix(".json"), json.dumps(asdict(bookmark)))


def _write(path: Path, text: str) -> None:
    """A full disk costs the progress, and not the lesson."""
    with contextlib.suppress(OSError), home.atomic_write(path, durable=False) as file:
        file.write(text.encode())


def _path(owner: str, number: int) -> Path:
    return home.folder("progress") / f"{hashlib.sha256(owner.encode()).hexdigest()[:32]}-{number}"
