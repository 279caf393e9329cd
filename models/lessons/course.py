"""Every lesson, in order."""

import importlib
import pkgutil

from models import lessons
from models.errors import InputError
from models.lessons.parts import Lesson

_MODULES = [
    importlib.import_module(f"{lessons.__name__}.{each.name}")
    for each in pkgutil.iter_modules(lessons.__path__)
    if each.name.startswith("lesson_")
]
LESSONS: dict[int, Lesson] = {module.LESSON.number: module.LESSON for module in _MODULES}


def lesson_numbered(text: str) -> Lesson:
    for number, lesson in LESSONS.items():
        if text.strip().lstrip("0") == str(number):
            return lesson
    raise InputError(f"There is no lesson {text[:20]!r}. They are numbered from 1 to {max(LESSONS)}.")
