"""Source code for the stock Keras 3 layers that cover the same ranges as an experiment's transforms."""

import math
import textwrap

from models.augment.arrays import Shape, blur_radius, cutout_side
from models.augment.draws import active
from models.config.experiment import Experiment


def keras_code(experiment: Experiment, image_shape: Shape) -> str:
    """A module that defines `augment`."""
    return (
        "import keras\nfrom keras import layers\n\n"
        + "# For images scaled to 0..1. Put `augment` first in a model: it acts in `fit`, and not in\n"
        + "# `evaluate` or `predict`. A direct call transforms the images unless you pass training=False.\n"
        + layers_code(experiment, image_shape)
    )


def layers_code(experiment: Experiment, image_shape: Shape) -> str:
    """The statement `augment = keras.Sequential(...)`, for images in 0..1. It needs `keras` and `layers`."""
    known = _layers(experiment, image_shape)
    on = active(experiment, image_shape)
    chosen = [lines for names, lines in known.items() if any(name in on for name in names.split())]
    body = "\n".join(line for lines in chosen for line in lines) or "layers.Identity(),"
    return f'augment = keras.Sequential([\n{textwrap.indent(body, "    ")}\n], name="augment")\n'


def _layers(e: Experiment, shape: Shape) -> dict[str, list[str]]:
    """The lines for each group of transforms, in the order in which they act."""
    height, width = shape[:2]
    fill, unit = f'fill_mode="{e.fill}"', "value_range=(0, 1)"
    flips = ["horizontal"] * e.flip_horizontal + ["vertical"] * e.flip_vertical
    palest, strongest = ((1 + change) / (2 + change) for change in (-e.saturation, e.saturation))
    area = cutout_side(e.cutout, shape) ** 2 / (height * width)
    reach = e.crop + 0.49  # rounds to each whole number of pixels equally often
    return {
        "flip_horizontal flip_vertical": [f'layers.RandomFlip("{"_and_".join(flips)}"),'],
        "zoom": [f"layers.RandomZoom({e.zoom:g}, {fill}),"],
        "shear": [
            f"# The tangent of {e.shear:g} degrees. Keras slants about the top edge, not the centre,",
            "# so it also moves the picture sideways.",
            f"layers.RandomShear(x_factor={math.tan(math.radians(e.shear)):.5g}, {fill}),",
        ],
        "rotation": [f"layers.RandomRotation({e.rotation:g} / 360, {fill}),  # a share of a full turn"],
        "shift_x shift_y": [
            f"layers.RandomTranslation(height_factor={e.shift_y:g}, width_factor={e.shift_x:g}, {fill}),"
        ],
        "crop": [
            f"# Padding and cropping moves a {width} x {height} image by whole pixels, up to {e.crop}.",
            "# RandomCrop would cut every image of a batch in the same place.",
            f"layers.RandomTranslation({min(reach, height):g} / {height}, {min(reach, width):g} / {width},",
            f'                         interpolation="nearest", {fill}),',
        ],
        "contrast": [
            "# How far down, and how far up. A single number would only ever raise the contrast.",
            f"layers.RandomContrast(({e.contrast:g}, {e.contrast:g}), {unit}),",
        ],
        "brightness": [f"layers.RandomBrightness({e.brightness:g}, {unit}),"],
        "hue": [
            "# A share of half a turn. Keras works in HSV, so colours differ a little from the preview.",
            f"layers.RandomHue({e.hue:g} / 180, {unit}),",
        ],
        "saturation": [
            f"# Keras multiplies HSV saturation by f / (1 - f): here by {1 - e.saturation:g} to "
            f"{1 + e.saturation:g}.",
            "# Unlike the preview, it favours the pale end a little, and lightens what it makes paler.",
            f"layers.RandomSaturation(({palest:.4g}, {strongest:.4g}), {unit}),",
        ],
        "grey": [f"layers.RandomGrayscale({e.grey:g}),"],
        "blur": [
            "# Keras draws one sigma per batch and axis, and darkens the edges.",
            f"layers.RandomGaussianBlur((1, 1), kernel_size={2 * blur_radius(e.blur) + 1}, "
            f"sigma=(0, {e.blur:g}), {unit}),",
        ],
        "noise": [f"layers.GaussianNoise({e.noise:g}),", "layers.ReLU(max_value=1),  # back into 0..1"],
        "cutout": [
            "# A share of the area. Keras's patch has the proportions of the image.",
            f"layers.RandomErasing((1, 1), scale=({area:.4g}, {area:.4g}), fill_value=0, {unit}),",
        ],
    }
