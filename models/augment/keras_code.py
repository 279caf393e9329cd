"""Source code for the stock Keras 3 layers that cover the same ranges as an experiment's transforms."""

import math

from models.augment.arrays import Shape, blur_radius, cutout_side
from models.augment.draws import active, inactive
from models.config.experiment import Experiment
from models.templates import render


def keras_code(experiment: Experiment, image_shape: Shape) -> str:
    """A module that defines `augment`."""
    return render("augment", experiment=experiment, **augment_context(experiment, image_shape))


def augment_context(experiment: Experiment, image_shape: Shape) -> dict[str, object]:
    """What the template of the layers needs, beside the experiment."""
    height, width = image_shape[:2]
    return {
        "active": active(experiment, image_shape),
        "left_out": inactive(experiment, image_shape),
        "height": height,
        "width": width,
        "shear_tangent": math.tan(math.radians(experiment.shear)),
        "crop_reach": round(experiment.crop + 0.49, 2),  # rounds to each whole number of pixels equally often
        "blur_size": 2 * blur_radius(experiment.blur) + 1,
        "cutout_area": float(f"{cutout_side(experiment.cutout, image_shape) ** 2 / (height * width):.4g}"),
    }
