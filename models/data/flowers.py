"""Where the embedded flowers come from, and who took each one. `scripts/build_flowers.py` builds them."""

import csv
from functools import cache
from pathlib import Path
from typing import NamedTuple

ARCHIVE = "https://storage.googleapis.com/download.tensorflow.org/example_images/flower_photos.tgz"
ARCHIVE_PHOTOS = 3670
CLASSES = {
    "daisy": "daisy",
    "dandelion": "dandelion",
    "roses": "rose",
    "sunflowers": "sunflower",
    "tulips": "tulip",
}  # by their folders in the archive
TEST_EVERY = 6
CREDITS_PATH = Path(__file__).parent / "embedded" / "flowers.csv"
LICENCE, LICENCE_URL = "CC BY 2.0", "https://creativecommons.org/licenses/by/2.0/"


class Credit(NamedTuple):
    """A row of the credits file, which is in the order of the data set."""

    number: int  # among the archive's photos, sorted by path
    path: str
    photographer: str
    url: str

    @property
    def text(self) -> str:
        return f"Photo by {self.photographer}, {LICENCE}, cropped"


def credit_of(dataset: str, index: int) -> Credit | None:
    """Of one image, by its index in the data set. None where images have no credits of their own."""
    return credits()[index] if dataset == "flowers" else None


def left_out() -> list[int]:
    """The numbers of the archive's photos that repeat another."""
    return sorted(set(range(ARCHIVE_PHOTOS)) - {each.number for each in credits()})


@cache
def credits() -> list[Credit]:
    with CREDITS_PATH.open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    return [Credit(int(number), *rest) for number, *rest in rows]
