"""Photos that stay compressed in memory, and resizing. Only the rows that somebody asks for are decoded."""

import io
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Self

import numpy as np

_REMEMBERED_BYTES = 64_000_000  # at each size
_REMEMBERED_SIZES = 3


class Photos:
    """Reads like a uint8 array (count, side, side, 3) that is indexed by rows alone."""

    def __init__(self, files: np.ndarray, ends: np.ndarray, side: int) -> None:
        """`files` is the bytes of one square WebP file after another, and `ends` is where each stops."""
        self.files, self.ends, self.side = files, ends, int(side)
        self.shape = (len(ends), self.side, self.side, 3)
        self.nbytes = files.nbytes
        self._decoded = lru_cache(_REMEMBERED_SIZES)(self._decoder)

    @classmethod
    def of(cls, files: Sequence[bytes], side: int) -> Self:
        return cls(np.frombuffer(b"".join(files), "u1"), np.cumsum([len(each) for each in files]), side)

    def __len__(self) -> int:
        return len(self.ends)

    def __getitem__(self, rows: Any) -> np.ndarray:
        return self.at(rows, self.side)

    def __iter__(self) -> Iterator[np.ndarray]:
        return (self[row] for row in range(len(self)))

    def __reduce__(self) -> tuple[type, tuple[np.ndarray, np.ndarray, int]]:
        return Photos, (self.files, self.ends, self.side)

    def at(self, rows: Any, side: int) -> np.ndarray:
        """The same as resizing `self[rows]`, but remembered."""
        chosen, decode = np.arange(len(self))[rows], self._decoded(side)
        images = np.array([decode(row) for row in np.ravel(chosen).tolist()], np.uint8)
        return images.reshape(*np.shape(chosen), side, side, 3)

    def _decoder(self, side: int) -> Any:
        from PIL import Image  # slow to import

        @lru_cache(_REMEMBERED_BYTES // (side * side * 3))
        def decode(row: int) -> np.ndarray:
            file = self.files[self.ends[row - 1] if row else 0 : self.ends[row]]
            return resized(np.asarray(Image.open(io.BytesIO(file.tobytes()), formats=["WEBP"])), side)

        return decode


def resized(image: np.ndarray, side: int) -> np.ndarray:
    """One uint8 image (height, width, channels), as a square."""
    if image.shape[:2] == (side, side):
        return image
    from PIL import Image

    picture = Image.fromarray(image.squeeze()).resize((side, side), Image.Resampling.BILINEAR)
    return np.atleast_3d(np.asarray(picture))
