"""Making somebody's own picture look like the images that a network learned from."""

import numpy as np
from PIL import Image, ImageFilter

from models.augment.files import to_array, to_image
from models.data.pictures import fit_picture

_INK = 0.25  # of the strongest contrast; anything fainter is paper, or a shadow on it
_SUPERSAMPLING = 4  # strokes are thickened at this many times the final size


def on_black(examples: np.ndarray) -> bool:
    """Whether these are grey images of something light on a black ground, as MNIST's are."""
    return examples.shape[3] == 1 and bool(np.median(_border(np.moveaxis(examples, 0, -1))) < 8)


def like_the_examples(picture: Image.Image, examples: np.ndarray) -> np.ndarray:
    """The subject light on black, centred, and about as large and as bold as the examples' subjects."""
    side, grey = examples.shape[1], np.asarray(picture.convert("L"), float)
    contrast = grey - np.median(_border(grey))
    if contrast.mean() < 0:  # dark on light
        contrast = -contrast
    if contrast.max() < 8 or (grey.shape == (side, side) and on_black(grey[None, ..., None])):
        return fit_picture(picture, (side, side, 1))  # blank, or one of their kind already
    ink = np.where(contrast > _INK * contrast.max(), contrast / contrast.max(), 0)
    subject = Image.fromarray((255 * ink).astype("uint8"))
    subject = subject.crop(subject.getbbox())

    boxes = np.array([to_image(each).getbbox() or (0, 0, side, side) for each in examples])
    scale = _SUPERSAMPLING * np.median((boxes[:, 2:] - boxes[:, :2]).max(1)) / max(subject.size)
    width, height = (max(1, round(scale * length)) for length in subject.size)
    subject, canvas = subject.resize((width, height)), Image.new("L", (_SUPERSAMPLING * side,) * 2)
    corner = _SUPERSAMPLING * _centre_of_mass(examples.sum(axis=(0, 3))) - _centre_of_mass(
        np.asarray(subject)
    )
    left, top = corner.clip(0, (canvas.width - width, canvas.height - height)).round().astype(int).tolist()
    canvas.paste(subject, (left, top))
    for _ in range(_SUPERSAMPLING):  # a pen's line would all but vanish at this size
        if to_array(canvas).mean() < np.quantile(examples.mean(axis=(1, 2, 3)), 0.25):
            canvas = canvas.filter(ImageFilter.MaxFilter(3))
    small = to_array(canvas.reduce(_SUPERSAMPLING))
    return (small * (255 / max(1, int(small.max())))).round().astype("uint8")


def resized(picture: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """As the experiment's resolution resizes its own images."""
    return to_array(to_image(picture).resize((shape[1], shape[0]), Image.Resampling.BILINEAR))


def _border(pixels: np.ndarray) -> np.ndarray:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def _centre_of_mass(ink: np.ndarray) -> np.ndarray:
    """From the left and from the top. MNIST's digits are centred by it."""
    profiles = (ink.sum(axis) + 1e-9 for axis in (0, 1))
    return np.array([np.average(np.arange(len(each)) + 0.5, weights=each) for each in profiles])
