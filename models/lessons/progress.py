"""Which lessons each visitor has done, kept as one empty file each."""

import contextlib
import hashlib
from pathlib import Path

from models import home
from models.lessons.course import LESSONS


def lessons_done(owner: str) -> set[int]:
    return {number for number in LESSONS if _mark(owner, number).exists()}


def mark_done(owner: str, number: int) -> None:
    with contextlib.suppress(OSError), home.atomic_write(_mark(owner, number), durable=False):
        pass  # a full disk costs a tick, and not the lesson


def _mark(owner: str, number: int) -> Path:
    return home.folder("progress") / f"{hashlib.sha256(owner.encode()).hexdigest()[:32]}-{number}"
