"""The live picture's images, on one sheet that the browser fetches once."""

import io
from functools import lru_cache

import numpy as np
from PIL import Image

from models.answers import SHOWN
from models.augment.files import to_image
from models.data import catalog
from models.data.split import Split

_TILE = 96  # pixels


def sheet(name: str, sets: Split) -> bytes:
    """A JPEG with a row for each of the two sets. They are the stored images, before any resizing."""
    rows = tuple(tuple(part.indices[:SHOWN].tolist()) for part in (sets.train, sets.val))
    return _sheet(name, rows)


@lru_cache(maxsize=128)
def _sheet(name: str, rows: tuple[tuple[int, ...], ...]) -> bytes:
    dataset = catalog.load(name)
    side = min(_TILE, 2 * dataset.image_shape[0] // 8 * 8)  # whole JPEG blocks, so no tile tints the next
    canvas = Image.new("RGB", (SHOWN * side, len(rows) * side))
    for row, indices in enumerate(rows):
        for column, tile in enumerate(dataset.take(np.array(indices), side)):
            canvas.paste(to_image(tile), (column * side, row * side))
    file = io.BytesIO()
    canvas.save(file, "JPEG", quality=75)
    return file.getvalue()
