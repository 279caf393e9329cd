"""Rebuild the embedded flowers and their credits from TensorFlow's flower_photos.

curl -O https://storage.googleapis.com/download.tensorflow.org/example_images/flower_photos.tgz
python -m scripts.build_flowers flower_photos.tgz
"""

import argparse
import csv
import io
import re
import shutil
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from models.data.catalog import EMBEDDED
from models.data.dataset import TEST, TRAIN, Dataset
from models.data.flowers import CLASSES, CREDITS_PATH, LICENCE, TEST_EVERY, Credit
from models.data.photos import Photos

SIDE, QUALITY = 128, 75
# Correlations of small grey copies. Below the first, strangers' photos of a horizon begin to match.
# The second catches one photographer's recoloured versions and second shots.
ALIKE, ALIKE_FROM_ONE_PHOTOGRAPHER = 0.98, 0.8


def read_credits(root: Path) -> list[Credit]:
    """Of every photo. One that LICENSE.txt does not credit is an error."""
    found = {}
    for line in (root / "LICENSE.txt").read_text(encoding="utf-8").splitlines():
        for form in (r"by (?P<name>.+) - (?P<url>http\S+)", r"(?P<url>http\S+) - by (?P<name>.+)"):
            if match := re.fullmatch(rf"(?P<path>\S+) CC-BY {form}", line.strip()):
                found[match["path"]] = " ".join(match["name"].split()), match["url"]
    paths = sorted(path.relative_to(root).as_posix() for path in root.glob("*/*.jpg"))
    return [Credit(number, path, *found[path]) for number, path in enumerate(paths)]


def distinct(photos: list[Image.Image], credits: list[Credit], labels: np.ndarray) -> np.ndarray:
    """The first of each set of look-alikes, mirrored or not, and none of a set that has two labels."""
    small = np.stack(
        [np.asarray(each.convert("L").resize((16, 16), Image.Resampling.BOX)) for each in photos]
    )
    plain, mirrored = small.reshape(len(small), -1), small[:, :, ::-1].reshape(len(small), -1)
    both = np.corrcoef(plain, mirrored)[: len(small)]
    likeness = np.maximum(*np.hsplit(both, 2))
    _, who = np.unique([each.photographer for each in credits], return_inverse=True)
    alike = likeness > np.where(who[:, None] == who, ALIKE_FROM_ONE_PHOTOGRAPHER, ALIKE)
    two_labels = ((likeness > ALIKE) & (labels[:, None] != labels)).any(axis=1)
    return np.flatnonzero(~np.tril(alike, -1).any(axis=1) & ~two_labels)


def compressed(photo: Image.Image) -> bytes:
    file = io.BytesIO()
    Image.fromarray(np.asarray(photo)).save(file, "WEBP", quality=QUALITY)  # the pixels, and no metadata
    return file.getvalue()


def build(archive: Path, target: Path) -> None:
    with tempfile.TemporaryDirectory() as unpacked:
        shutil.unpack_archive(archive, unpacked)
        root = next(Path(unpacked).glob("*/LICENSE.txt")).parent
        credits = read_credits(root)
        photos = [
            ImageOps.fit(Image.open(root / each.path).convert("RGB"), (SIDE, SIDE), Image.Resampling.LANCZOS)
            for each in credits
        ]
    labels = np.array([list(CLASSES).index(each.path.partition("/")[0]) for each in credits], "u1")
    kept = distinct(photos, credits, labels)
    dataset = Dataset(
        EMBEDDED["flowers"],
        tuple(CLASSES.values()),
        Photos.of([compressed(photos[row]) for row in kept], SIDE),
        labels[kept],
        np.where(np.arange(len(kept)) % TEST_EVERY, TRAIN, TEST).astype("u1"),
        f"{len(kept):,} Flickr photos from TensorFlow's flower_photos, cropped. {LICENCE}; "
        f"{CREDITS_PATH.name} names each photographer.",
    )
    with (target / "flowers.npz").open("wb") as file:
        dataset.write(file)
    with (target / CREDITS_PATH.name).open("w", encoding="utf-8", newline="") as table:
        csv.writer(table, lineterminator="\n").writerows([Credit._fields, *(credits[row] for row in kept)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("archive", type=Path, help="A .tgz or .zip of one folder with LICENSE.txt in it.")
    build(parser.parse_args().archive, CREDITS_PATH.parent)
