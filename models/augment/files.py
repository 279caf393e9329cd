"""Draws as files: Augment's download, and what `overfitlab augment` writes."""

import csv
import io
import zipfile
import zlib

import numpy as np
from PIL import Image

from models.augment.apply import apply_to_picture
from models.augment.draws import Draws
from models.augment.keras_code import keras_code
from models.config.experiment import Experiment


def to_array(image: Image.Image) -> np.ndarray:
    return np.atleast_3d(np.asarray(image))


def to_image(picture: np.ndarray) -> Image.Image:
    return Image.fromarray(picture[..., 0] if picture.shape[2] == 1 else picture)


def png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_type=zlib.Z_RLE)  # quick, and smaller than level 1 on photos
    return file.getvalue()


def picture_names(prefix: str, count: int) -> list[str]:
    return [f"{prefix}-{number:0{max(2, len(str(count)))}}.png" for number in range(1, count + 1)]


def drawn_png(picture: np.ndarray, draws: Draws, index: int, fill: str) -> bytes:
    return png(to_image(apply_to_picture(picture, draws.arrays, index, fill)))


def notes(
    prefix: str, experiment: Experiment, draws: Draws, image_shape: tuple[int, ...]
) -> dict[str, bytes]:
    """The files that go with the pictures: each draw's values, and the Keras layers."""
    if not draws.values:
        return {}
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["draw", *draws.values])
    for index in range(draws.count):
        writer.writerow([index + 1, *(round(value, 6) for value in draws.values_of(index).values())])
    return {
        f"{prefix}-values.csv": table.getvalue().encode(),
        f"{prefix}-layers.py": keras_code(experiment, image_shape).encode(),
    }


def zipped(picture: np.ndarray, experiment: Experiment, draws: Draws) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("original.png", png(to_image(picture)))
        for index, name in enumerate(picture_names("draw", draws.count)):
            archive.writestr(name, drawn_png(picture, draws, index, experiment.fill))
        for name, content in notes("draw", experiment, draws, picture.shape).items():
            archive.writestr(name, content)
    return file.getvalue()
