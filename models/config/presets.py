"""Ready-made sets of transforms. Each lists what it switches on; everything else is off."""

from models.config.experiment import Experiment
from models.config.setting import Value

PRESETS: dict[str, dict[str, Value]] = {
    "none": {},
    "gentle": {"rotation": 15.0, "shift_x": 0.1, "shift_y": 0.1, "zoom": 0.1},
    # Mirrors, which keeps the label of a photo but not of a digit.
    "photos": {
        "rotation": 30.0,
        "shift_x": 0.12,
        "shift_y": 0.12,
        "zoom": 0.15,
        "flip_horizontal": True,
        "fill": "reflect",
    },
    # The settings that many tutorials pass to ImageDataGenerator, whose shear of 0.2 is in degrees.
    "classic": {
        "rotation": 40.0,
        "shear": 0.2,
        "shift_x": 0.2,
        "shift_y": 0.2,
        "zoom": 0.2,
        "flip_horizontal": True,
    },
    "too much": {
        "rotation": 180.0,
        "shear": 30.0,
        "shift_x": 0.35,
        "shift_y": 0.35,
        "zoom": 0.5,
        "flip_horizontal": True,
        "flip_vertical": True,
        "brightness": 0.4,
        "contrast": 0.7,
        "hue": 120.0,
        "noise": 0.15,
        "cutout": 0.4,
    },
}


def with_preset(experiment: Experiment, name: str) -> Experiment:
    """The experiment with this preset in place of its own transforms."""
    return experiment.without_augmentation().replace(augment_mode=experiment.augment_mode, **PRESETS[name])


def preset_of(experiment: Experiment) -> str | None:
    return next((name for name in PRESETS if with_preset(experiment, name) == experiment), None)
