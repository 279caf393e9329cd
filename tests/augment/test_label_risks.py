import numpy as np
import pytest

from models.augment.label_risks import label_risks
from models.config.experiment import Experiment
from models.config.presets import with_preset
from models.data.split import clamp_sizes, split


def risks(experiment):
    parts = split(clamp_sizes(experiment))
    return label_risks(experiment, parts.train.images, parts.train.true_labels, parts.classes)


def test_a_mirrored_digit_is_shown():
    (risk,) = risks(Experiment(dataset="digits", flip_horizontal=True))
    (two, _), (mirrored, caption), (_, other) = risk.examples
    assert np.array_equal(mirrored, two[:, ::-1])
    assert (caption, other) == ("mirrored, still labelled 2", "a real 5")


@pytest.mark.parametrize("settings", [{"rotation": 180}, {"flip_horizontal": True, "flip_vertical": True}])
def test_a_turned_six_looks_more_like_a_nine(settings):
    (six, _), (turned, caption), (nine, _) = risks(Experiment(dataset="digits", **settings))[-1].examples
    assert np.array_equal(turned, np.rot90(six, 2))
    assert caption.endswith("still labelled 6")
    assert np.linalg.norm(turned / 1 - nine) < np.linalg.norm(turned / 1 - six)


def test_safe_transforms_raise_no_warning():
    assert not risks(with_preset(Experiment(dataset="digits"), "gentle"))
    assert not risks(with_preset(Experiment(dataset="fashion"), "classic"))
    assert not risks(Experiment(dataset="digits", classes="0 1 8", flip_horizontal=True, rotation=180))
    assert risks(with_preset(Experiment(dataset="fashion"), "too much"))


@pytest.mark.parametrize(
    ("classes", "settings", "warned"),
    [
        (("turn_left", "turn_right"), {"flip_horizontal": True}, True),
        (("turn_left", "turn_right"), {"flip_vertical": True}, False),
        (("Thumbs up", "Thumbs down"), {"rotation": 120}, True),
        (("cup", "bright lamp"), {"flip_horizontal": True, "flip_vertical": True}, False),
        (("red apple", "green apple"), {"hue": 90}, True),
        (("red apple", "green apple"), {"grey": 0.1}, True),
        (("cat", "dog"), {"hue": 90}, False),
        (("cat", "dog"), {"cutout": 0.7, "zoom": 0.7, "brightness": 0.9, "contrast": 1}, True),
    ],
)
def test_class_names_say_what_matters(classes, settings, warned):
    images = np.random.default_rng(0).integers(0, 256, (4, 28, 28, 3), np.uint8)
    assert bool(label_risks(Experiment(**settings), images, np.array([0, 1, 0, 1]), classes)) == warned
