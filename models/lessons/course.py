"""Every lesson, in order."""

import importlib

from models.errors import InputError
from models.lessons.parts import Lesson
from models.lessons.titles import LESSON_FILES

LESSONS: dict[int, Lesson] = {
    number: importlib.import_module(f"models.lessons.{path.stem}").LESSON
    for number, path in LESSON_FILES.items()
}


def lesson_numbered(text: str) -> Lesson:
    for number, lesson in LESSONS.items():
        if text.strip().lstrip("0") == str(number):
            return lesson
    raise InputError(f"There is no lesson {text[:20]!r}. They are numbered from 1 to {max(LESSONS)}.")
