"""A data set in memory, and its file format."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import numpy as np

from models.archive import read_arrays
from models.data.photos import Photos, resized
from models.errors import Damaged

TRAIN, VALIDATION, TEST = 0, 1, 2
PART_NAMES = ("training", "validation", "test")


@dataclass(frozen=True, eq=False)
class Dataset:
    title: str
    classes: tuple[str, ...]
    images: np.ndarray | Photos  # uint8 (count, height, width, 1 or 3)
    labels: np.ndarray  # integers (count,), indices into `classes`
    parts: np.ndarray  # TRAIN, VALIDATION or TEST for each image. With no VALIDATION, TRAIN supplies both
    credit: str = ""
    digest: str = field(default="")  # of the images, labels and parts; computed unless given
    twins: np.ndarray | None = None  # a number for each image, which copies of one picture share

    def __post_init__(self) -> None:
        if not self.digest:
            digest = hashlib.sha256(repr((self.images.shape, len(self.classes))).encode())
            stored = self.images.files if isinstance(self.images, Photos) else self.images  # decoders differ
            for array in (stored, self.labels.astype("<i4"), self.parts.astype("u1")):
                digest.update(np.ascontiguousarray(array).data)
            object.__setattr__(self, "digest", digest.hexdigest())

    @property
    def image_shape(self) -> tuple[int, int, int]:
        _, height, width, channels = self.images.shape
        return height, width, channels

    def take(self, rows: np.ndarray, side: int = 0) -> np.ndarray:
        """These images at this size, or at their own for 0."""
        if not side or self.image_shape[:2] == (side, side):
            return self.images[rows]
        if isinstance(self.images, Photos):
            return self.images.at(rows, side)
        images = np.array([resized(self.images[row], side) for row in rows], np.uint8)
        return images.reshape(len(rows), side, side, self.image_shape[2])

    def write(self, file: IO[bytes], *, compress: bool = False) -> None:
        about = {"title": self.title, "classes": self.classes, "credit": self.credit, "digest": self.digest}
        save = np.savez_compressed if compress else np.savez
        arrays: dict[str, Any] = {
            name: array for name, array in vars(self).items() if isinstance(array, np.ndarray)
        }
        if isinstance(photos := self.images, Photos):
            arrays |= {"files": photos.files, "ends": photos.ends, "side": photos.side}
        save(file, about=json.dumps(about), **arrays)

    @classmethod
    def read(cls, path: Path) -> Dataset:
        """Raises `Damaged`."""
        arrays: dict[str, Any] = read_arrays(path)
        try:
            about = json.loads(str(arrays.pop("about")))
            if "files" in arrays:
                arrays["images"] = Photos(arrays.pop("files"), arrays.pop("ends"), arrays.pop("side"))
            return cls(**about | {"classes": tuple(about["classes"])}, **arrays)
        except (KeyError, TypeError, ValueError) as error:
            raise Damaged(path.name) from error
