"""Small images, enlarged so that each pixel stays a crisp square."""

import base64
import html
import io
import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import streamlit as st
from PIL import Image

from models.augment.files import png, to_image
from models.augment.preview import training_preview
from models.config.experiment import Experiment
from models.data.split import split

Pictures = np.ndarray | Sequence[np.ndarray]  # uint8, each (height, width, 1 or 3)
_PHOTO_SIDE = 160
_PREVIEW_SIDE = 64


def enlarged(picture: np.ndarray, side: int) -> Image.Image:
    """The picture, a whole number of times larger, with its longer side at least `side`."""
    image = to_image(picture)
    factor = math.ceil(side / max(image.size))
    return image.resize((image.width * factor, image.height * factor), Image.Resampling.NEAREST)


def mosaic(pictures: Pictures, columns: int, side: int = 84) -> Image.Image:
    """Pictures of one size in rows, with transparent gaps that suit a light page and a dark one."""
    tiles = [enlarged(picture, side) for picture in pictures]
    gap = max(2, max(tiles[0].size) // 20)
    across, down = tiles[0].width + gap, tiles[0].height + gap
    size = columns * across - gap, math.ceil(len(tiles) / columns) * down - gap
    sheet = Image.new("LA" if tiles[0].mode == "L" else "RGBA", size)
    for index, tile in enumerate(tiles):
        sheet.paste(tile, (index % columns * across, index // columns * down))
    return sheet


def address(image: Image.Image) -> str:
    """A PNG inside its own address. It arrives with the page, and Streamlit neither resamples it nor
    turns it into a JPEG."""
    return "data:image/png;base64," + base64.b64encode(png(image)).decode()


def _photo_address(picture: np.ndarray) -> str:
    """Single pixels of a photo cannot be made out, and a JPEG reaches the screen much sooner."""
    file = io.BytesIO()
    to_image(picture).save(file, "JPEG", quality=92, subsampling=0)
    return "data:image/jpeg;base64," + base64.b64encode(file.getvalue()).decode()


def show_picture(picture: np.ndarray, alt: str, side: int = 280, caption: str | None = None) -> None:
    """One picture, as wide as its container. `caption` is Markdown."""
    photo = max(picture.shape[:2]) >= _PHOTO_SIDE
    source = _photo_address(picture) if photo else address(enlarged(picture, side))
    st.image(source, caption, width="stretch", alt=alt)


def show_mosaic(pictures: Pictures, columns: int, alt: str) -> None:
    st.image(address(mosaic(pictures, columns)), width="stretch", alt=alt)


def show_training_preview(experiment: Experiment, epoch: int, count: int) -> None:
    """The first training images with their labels, as the network gets them in this epoch."""
    if not experiment.augmented or experiment.augment_mode == "fixed":
        epoch = 1
    st.html(_labelled_preview(experiment, epoch, count))


@lru_cache(maxsize=32)
def _labelled_preview(experiment: Experiment, epoch: int, count: int) -> str:
    sets, figures = split(experiment), ""
    for picture, label in zip(training_preview(experiment, epoch, count)[1], sets.train.labels, strict=False):
        image = to_image(picture)
        image.thumbnail((_PREVIEW_SIDE, _PREVIEW_SIDE))
        caption = f"<figcaption>{html.escape(sets.classes[label])}</figcaption>"
        figures += f'<figure><img alt="" src="{address(image)}">{caption}</figure>'
    title = "Augmented input" if experiment.augmented else "Training input"
    about = "Training images as the network gets them"
    return f'<div class="previews" role="group" aria-label="{about}"><div>{title}</div>{figures}</div>'
