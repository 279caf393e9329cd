"""What the live picture shows of the one image that was clicked."""

from functools import lru_cache
from typing import Any

import numpy as np
from PIL import Image

from components.server.services import runner
from components.widgets.previews import address
from models.answers import LIKELIEST, SHOWN, unpacked
from models.augment.files import to_image
from models.data.flowers import credit_of
from models.data.split import Split, split
from models.errors import InputError
from models.results import Run
from models.scheduling import tasks

_SIDE, _NEAREST_SIDE = 128, 64
_DIMMED = 0.15  # the brightness that is left where the network did not look


def detail_of(run: Run, sets: Split, photo: Any) -> dict[str, Any] | None:
    """`photo` is what the browser sent: 0 for training or 1 for validation, and a place in that set."""
    parts = enumerate((sets.train, sets.val))
    shown = [[which, index] for which, part in parts for index in range(min(SHOWN, len(part)))]
    if photo not in shown:
        return None
    which, index = shown[shown.index(photo)]
    credit = credit_of(run.experiment.dataset, (sets.train, sets.val)[which].indices[index])
    ranks = min(LIKELIEST, len(sets.classes))
    detail: dict[str, Any] = {
        "photo": photo,
        "credit": credit.text if credit else "",
        "probabilities": {
            epoch: unpacked(answers)[which, index, :ranks].tolist()
            for epoch, answers in enumerate(run.answers, 1)
            if answers
        },
    }
    if run.state != "finished" or run.diverged:
        return detail | {"note": "Where it looked, and the nearest training images, need a finished run."}
    try:
        return detail | _explained(run, which, index)
    except InputError as error:
        return detail | {"note": str(error)}


@lru_cache(maxsize=64)
def _explained(run: Run, which: int, index: int) -> dict[str, Any]:
    if not (details := runner().details(run)):
        raise InputError("This run’s weights have left the cache. Train it again to see where it looked.")
    sets = split(run.experiment)
    part, dataset = (sets.train, sets.val)[which], sets.train.dataset
    found = runner().call(tasks.explanation, dataset, run.experiment, details.weights, which == 1, index)
    images, labels = dataset.take(sets.train.indices[found.nearest], _NEAREST_SIDE), sets.train.labels
    nearest = [
        {"url": address(to_image(image)), "label": int(labels[at])}
        for image, at in zip(images, found.nearest, strict=True)
    ]
    looked = "" if found.heat is None else address(_lit(dataset.images[part.indices[index]], found.heat))
    return {
        "note": "Its nearest training images, to the network:",
        "nearest": nearest,
        "looked": looked,
    }


def _lit(image: np.ndarray, heat: np.ndarray) -> Image.Image:
    """The image under a spotlight. A grey one is lit in orange, since black would hide the light."""
    photo = to_image(image).convert("RGB").resize((_SIDE, _SIDE), Image.Resampling.BILINEAR)
    light = Image.fromarray(np.uint8(255 * heat)).resize(photo.size, Image.Resampling.BILINEAR)
    lit = Image.blend(photo, Image.new("RGB", photo.size, "#ff9a1f"), 0.5) if image.shape[2] == 1 else photo
    return Image.composite(lit, photo.point(lambda value: round(value * _DIMMED)), light)
