"""An amount of every transform, for the tests that go through them all."""

from models.config.experiment import Experiment

AMOUNTS = {
    "rotation": 40,
    "shear": 20,
    "shift_x": 0.2,
    "shift_y": 0.1,
    "zoom": 0.3,
    "flip_horizontal": True,
    "flip_vertical": True,
    "crop": 3,
    "brightness": 0.2,
    "contrast": 0.4,
    "saturation": 0.5,
    "hue": 60,
    "grey": 0.3,
    "noise": 0.05,
    "blur": 1.5,
    "cutout": 0.25,
}
EVERYTHING = Experiment(**AMOUNTS)
