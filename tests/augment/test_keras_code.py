"""The exported layers are run, and what they do to a test card is measured beside what the preview does."""

import colorsys

import numpy as np
import pytest

from models.augment.apply import apply
from models.augment.draws import epoch_draws
from models.augment.keras_code import keras_code
from models.config.experiment import TRANSFORMS, Experiment
from tests.transforms import AMOUNTS, EVERYTHING

HEIGHT, WIDTH = 40, 48
Y, X = np.mgrid[:HEIGHT, :WIDTH]


def card(*spots):
    """A soft spot in each channel, at these places (x, y)."""
    return np.stack([np.exp(-((X - x) ** 2 + (Y - y) ** 2) / 4) for x, y in spots], axis=-1)


def places(images):
    """(count, 3), complex: where each channel's spot is."""
    return np.einsum("nyxc,yx->nc", images, X + 1j * Y) / images.sum(axis=(1, 2))


def arm(images, channel):
    return places(images)[:, channel] - places(images)[:, 0]


def hsv(images):
    return np.array([colorsys.rgb_to_hsv(*image[0, 0]) for image in images])


def spread(images):
    return np.einsum("nyx,yx->n", images[..., 0], (X - 24) ** 2) / images[..., 0].sum(axis=(1, 2))


SPOTS = card((24, 20), (31, 20), (24, 13))
TEAL = np.broadcast_to([0.4, 0.6, 0.6], SPOTS.shape)
STRIPES = np.broadcast_to((0.4 + 0.2 * (X % 2))[..., None], SPOTS.shape)
MEASURES = {
    "rotation": (SPOTS, lambda images: np.angle(arm(images, 1))),
    "shear": (SPOTS, lambda images: arm(images, 2).real),
    "shift_x": (SPOTS, lambda images: places(images)[:, 0].real),
    "shift_y": (SPOTS, lambda images: places(images)[:, 0].imag),
    "zoom": (SPOTS, lambda images: 1 / arm(images, 1).real),
    "flip_horizontal": (SPOTS, lambda images: arm(images, 1).real),
    "flip_vertical": (SPOTS, lambda images: arm(images, 2).imag),
    "crop": (SPOTS, lambda images: places(images)[:, 0].real + 0.1 * places(images)[:, 0].imag),
    "brightness": (STRIPES, lambda images: images.mean(axis=(1, 2, 3))),
    "contrast": (STRIPES, lambda images: images.std(axis=(1, 2, 3))),
    "saturation": (TEAL, lambda images: np.ptp(images[:, 0, 0], axis=1)),
    "hue": (TEAL, lambda images: hsv(images)[:, 0]),
    "grey": (TEAL, lambda images: hsv(images)[:, 1]),
    "noise": (TEAL, lambda images: images[:, 0, :, 0].ravel()),
    "blur": (SPOTS, spread),
    "cutout": (TEAL[:, :HEIGHT], lambda images: (images[..., 0] == 0).sum(axis=1) @ np.arange(HEIGHT)),
}


def exported(experiment, shape, name="augment"):
    import keras

    keras.utils.set_random_seed(0)
    names = {}
    exec(keras_code(experiment, shape), names)
    return names[name]


@pytest.mark.parametrize("name", TRANSFORMS)
def test_a_layer_covers_the_range_of_its_transform(name):
    picture, measure = MEASURES[name]
    experiment = Experiment(**{name: AMOUNTS[name]})
    images = np.repeat(picture[None], 600, axis=0).astype(np.float32)
    ours = measure(apply(np, images, epoch_draws(experiment, 1, 600, picture.shape).arrays, "nearest"))
    augment = exported(experiment, picture.shape)
    batches = np.split(images, 600) if name == "blur" else [images]  # one sigma for each batch
    theirs = measure(np.concatenate([augment(batch, training=True) for batch in batches]))
    # Keras spreads saturation unevenly over its range, as the code's comment says.
    quantiles = [0.01, 0.99] if name == "saturation" else [0.01, 0.2, 0.8, 0.99]
    assert np.ptp(ours) > 0.01
    np.testing.assert_allclose(
        np.quantile(theirs, quantiles), np.quantile(ours, quantiles), atol=0.07 * np.ptp(ours)
    )


@pytest.mark.parametrize(
    ("experiment", "channels"),
    [(EVERYTHING, 1), (EVERYTHING.replace(fill="wrap", crop=32, shear=45), 3), (Experiment(), 1)],
)
def test_the_layers_act_in_training_only(experiment, channels):
    images = np.random.default_rng(0).random((4, 28, 28, channels), np.float32)
    augment = exported(experiment, images.shape[1:])
    assert np.array_equal(augment(images, training=False), images)
    trained_on = np.array(augment(images, training=True))
    assert trained_on.shape == images.shape and trained_on.min() >= 0 and trained_on.max() <= 1
    assert np.array_equal(trained_on, images) != experiment.augmented


def test_with_one_fixed_copy_the_code_makes_that_copy():
    images, labels = np.random.default_rng(0).random((40, 8, 8, 1), np.float32), np.arange(40)
    experiment = Experiment(flip_vertical=True, augment_mode="fixed")
    x, y = exported(experiment, images.shape[1:], "with_fixed_copy")(images, labels)
    assert np.array_equal(x[:40], images) and y.tolist() == 2 * labels.tolist()
    flipped, same = ((x[40:] == each).all(axis=(1, 2, 3)) for each in (images[:, ::-1], images))
    assert (flipped != same).all() and flipped.any()
