"""The lessons' numbers and titles, read without importing them, so that a diagnosis stays quick."""

from pathlib import Path

LESSON_FILES = {
    int(path.stem.split("_")[1]): path for path in sorted(Path(__file__).parent.glob("lesson_*.py"))
}
# A lesson's title is its file's one-line docstring.
LESSON_TITLES = {
    number: path.read_text("utf-8").partition("\n")[0].strip('".') for number, path in LESSON_FILES.items()
}
