"""The Experiment: one frozen, validated value that says everything about a run."""

import dataclasses
from dataclasses import dataclass
from typing import Any

from models.config.setting import Setting, Value, setting
from models.errors import InputError

DATA, NETWORK, REMEDIES, TRAINING, AUGMENTATION = "Data", "Network", "Remedies", "Training", "Augmentation"


# Links and stored runs leave out settings at their defaults, so a default never changes, and a new
# setting's default must leave training as it was.
# fmt: off
@dataclass(frozen=True, kw_only=True)
class Experiment:
    dataset: str = setting(
        "fashion", DATA, "Data set", "The pictures to learn from.")
    train_size: int = setting(
        500, DATA, "Training images", "How many images the network learns from.", 2, 1_000_000, 50)
    val_size: int = setting(
        1000, DATA, "Validation images", "Held-back images that measure progress.", 1, 1_000_000, 50)
    label_noise: float = setting(
        0.0, DATA, "Label noise", "The share of training labels that are redrawn at random.",
        0, 1, 0.05, unit="%")
    classes: str = setting(
        "", DATA, "Only these classes", "Class numbers from 0, such as '3 5'. Empty means all.")
    resolution: int = setting(
        0, DATA, "Resize to", "The side of each image in pixels. 0 keeps its size.",
        0, 128, 4, unit=" px", zero="original size")
    copies: int = setting(
        1, DATA, "Identical copies", "How often each training image is repeated in an epoch.", 1, 10)
    imbalance: float = setting(
        0.0, DATA, "Class imbalance", "Removes this share of every class but the first, in all three sets.",
        0, 0.99, 0.05, unit="%")
    skew: float = setting(
        0.0, DATA, "Skewed split", "Removes this share of the later classes from training alone.",
        0, 1, 0.05, unit="%")
    folds: int = setting(
        1, DATA, "Folds", "Cuts the training images into folds and validates on one. 1 is a plain hold-out.",
        1, 20)
    fold: int = setting(
        0, DATA, "Held-out fold", "The fold that is used for validation, counted from 0.", 0, 19)

    width: int = setting(
        16, NETWORK, "Width", "Filters in the first convolution. Each later one has twice as many.", 1, 512)
    depth: int = setting(
        2, NETWORK, "Depth", "Convolutions, each followed by a pool. 0 gives a dense network.", 0, 8)
    kernel: int = setting(
        3, NETWORK, "Kernel size", "The side of each filter in pixels.", 1, 11)
    pooling: str = setting(
        "max", NETWORK, "Pooling", "How each 2×2 patch is shrunk to one value.",
        choices=("max", "average", "none"))
    padding: bool = setting(
        False, NETWORK, "Pad convolutions", "Adds a border so that convolutions keep the image's size.")
    dense_width: int = setting(
        128, NETWORK, "Dense units", "Units in each hidden dense layer.", 1, 8192)
    dense_depth: int = setting(
        1, NETWORK, "Dense layers", "Hidden dense layers before the output.", 0, 8)
    layers: str = setting(
        "", NETWORK, "Own layer list",
        "Replaces width, depth and the dense head, such as 'conv 32 5x5 padded, pool, dense 64'.")
    initializer: str = setting(
        "glorot", NETWORK, "Initialiser", "How the starting weights are drawn: Glorot uniform or He normal.",
        choices=("glorot", "he"))
    raw_pixels: bool = setting(
        False, NETWORK, "Raw pixels", "Feeds values from 0 to 255 in place of 0 to 1.")

    dropout: float = setting(
        0.0, REMEDIES, "Dropout", "Silences this share of units at random in each training step.",
        0, 0.95, 0.05)
    dropout_where: str = setting(
        "standard", REMEDIES, "Where dropout goes",
        "Standard is the full rate before the last layer and half of it after each pool.",
        choices=("standard", "input", "dense", "all"))
    batch_norm: bool = setting(
        False, REMEDIES, "Batch norm", "Rescales each hidden layer's outputs over the batch.")
    l1: float = setting(
        0.0, REMEDIES, "L1", "L1 regularisation makes the weights' absolute size costly, driving many to 0.",
        0, 10, 0.0001)
    l2: float = setting(
        0.0, REMEDIES, "L2", "L2 regularisation makes the weights' squared size costly, keeping all small.",
        0, 10, 0.001)
    constraint: str = setting(
        "none", REMEDIES, "Constraint", "Limits the length of each hidden filter or unit after every step.",
        choices=("none", "unit-norm", "max-norm"))
    max_norm: float = setting(
        2.0, REMEDIES, "Max norm", "The greatest length that the max-norm constraint allows.", 0.01, 100, 0.5)
    patience: int = setting(
        0, REMEDIES, "Early-stopping patience",
        "Stops after this many epochs without a better validation loss. 0 never stops.", 0, 1000)
    min_delta: float = setting(
        0.0, REMEDIES, "Minimum change", "Early stopping counts only improvements larger than this.",
        0, 10, 0.001)
    restore_best: bool = setting(
        True, REMEDIES, "Restore best weights", "With early stopping, go back to the best epoch at the end.")

    optimizer: str = setting(
        "adam", TRAINING, "Optimiser", "The rule that turns gradients into steps.",
        choices=("adam", "adamw", "sgd", "rmsprop"))
    learning_rate: float = setting(
        0.001, TRAINING, "Learning rate", "The size of each step.", 1e-7, 1e6, 0.001)
    momentum: float = setting(
        0.0, TRAINING, "SGD momentum", "How much of its last step SGD carries over.", 0, 0.99, 0.1)
    weight_decay: float = setting(
        0.004, TRAINING, "AdamW weight decay", "Shrinks weights by this times the learning rate each step.",
        0, 100, 0.001)
    batch_size: int = setting(
        32, TRAINING, "Batch size", "Images in each training step.", 1, 4096, 8)
    epochs: int = setting(
        60, TRAINING, "Epochs", "Passes over the training images.", 1, 2000, 10)
    seed: int = setting(
        0, TRAINING, "Seed", "Fixes the split, the starting weights and every random draw.", 0, 2**31 - 1)

    rotation: float = setting(
        0.0, AUGMENTATION, "Rotation", "Turns by up to this many degrees either way.", 0, 180, 1, unit="°")
    shear: float = setting(
        0.0, AUGMENTATION, "Shear", "Slants sideways by up to this many degrees.", 0, 45, 0.1, unit="°")
    shift_x: float = setting(
        0.0, AUGMENTATION, "Horizontal shift", "Moves left or right by up to this share of the width.",
        0, 0.5, 0.01, unit="%")
    shift_y: float = setting(
        0.0, AUGMENTATION, "Vertical shift", "Moves up or down by up to this share of the height.",
        0, 0.5, 0.01, unit="%")
    zoom: float = setting(
        0.0, AUGMENTATION, "Zoom", "Widens or narrows the view by up to this share.",
        0, 0.75, 0.01, unit="%")
    flip_horizontal: bool = setting(
        False, AUGMENTATION, "Horizontal flip", "Mirrors half of the images left to right.")
    flip_vertical: bool = setting(
        False, AUGMENTATION, "Vertical flip", "Mirrors half of the images top to bottom.")
    crop: int = setting(
        0, AUGMENTATION, "Crop with padding", "Pads by this many pixels, then crops back at a random place.",
        0, 32, 1, unit=" px", zero="off")
    fill: str = setting(
        "nearest", AUGMENTATION, "Fill", "What appears where a transform looks past the image's edge.",
        choices=("nearest", "reflect", "wrap", "constant"))
    brightness: float = setting(
        0.0, AUGMENTATION, "Brightness", "Lightens or darkens by up to this share of the full range.",
        0, 1, 0.01, unit="%")
    contrast: float = setting(
        0.0, AUGMENTATION, "Contrast", "Raises or lowers contrast by up to this share.", 0, 1, 0.01, unit="%")
    saturation: float = setting(
        0.0, AUGMENTATION, "Saturation", "Makes colours stronger or paler by up to this share.",
        0, 1, 0.01, unit="%")
    hue: float = setting(
        0.0, AUGMENTATION, "Hue", "Turns the colour wheel by up to this many degrees.", 0, 180, 1, unit="°")
    grey: float = setting(
        0.0, AUGMENTATION, "Grey", "The share of images that lose their colour.", 0, 1, 0.05, unit="%")
    noise: float = setting(
        0.0, AUGMENTATION, "Noise", "Adds grain with this standard deviation, as a share of the full range.",
        0, 0.5, 0.01, unit="%")
    blur: float = setting(
        0.0, AUGMENTATION, "Blur", "Softens with a Gaussian whose standard deviation is up to this.",
        0, 4, 0.1, unit=" px", zero="off")
    cutout: float = setting(
        0.0, AUGMENTATION, "Cutout", "Blanks a square whose side is this share of the image's.",
        0, 0.8, 0.05, unit="%")
    augment_mode: str = setting(
        "fresh", AUGMENTATION, "New draws",
        "Fresh transforms in every epoch, or one fixed extra copy beside the originals.",
        choices=("fresh", "fixed"))
    # fmt: on

    def __post_init__(self) -> None:
        for name, declared in SETTINGS.items():
            value = getattr(self, name)
            if value is not declared.default:
                object.__setattr__(self, name, declared.check(value))
        if self.fold >= self.folds:
            raise InputError(f"The held-out fold must be below the number of folds ({self.folds}).")

    def replace(self, **changes: Any) -> Experiment:
        return dataclasses.replace(self, **changes)

    def changes_from(self, other: Experiment) -> dict[str, Value]:
        """This experiment's value of each setting in which the two differ."""
        return {name: getattr(self, name) for name in SETTINGS if getattr(self, name) != getattr(other, name)}

    def to_dict(self) -> dict[str, Any]:
        """The settings that are not at their defaults; `Experiment(**these)` gives the experiment back."""
        return self.changes_from(DEFAULT)

    @property
    def augmented(self) -> bool:
        return any(getattr(self, name) for name in TRANSFORMS)

    @property
    def network(self) -> dict[str, Value]:
        """The settings that shape the network."""
        return {each.name: getattr(self, each.name) for each in settings_in(NETWORK)}

    @property
    def validation_images(self) -> int:
        return self.val_size if self.folds == 1 else max(1, self.train_size // self.folds)

    def same_task(self, other: Experiment) -> bool:
        """Whether their scores mean the same thing, and so can be compared."""
        return self.changes_from(other).keys().isdisjoint({"dataset", "classes", "imbalance"})

    def same_validation_set(self, other: Experiment) -> bool:
        """Whether both are sure to be scored on the same images, in the same order."""
        deciding = {"seed", "val_size", "folds", "fold"}
        if self.folds > 1:  # a fold is cut from the training images
            deciding |= {"train_size", "skew"}
        return self.same_task(other) and deciding.isdisjoint(self.changes_from(other))

    def without_augmentation(self) -> Experiment:
        return self.replace(**{each.name: each.default for each in settings_in(AUGMENTATION)})


SETTINGS = {
    each.name: Setting(each.name, each.default, **each.metadata)  # type: ignore[arg-type]
    for each in dataclasses.fields(Experiment)
}
DEFAULT = Experiment()


def settings_in(group: str) -> list[Setting]:
    return [each for each in SETTINGS.values() if each.group == group]


TRANSFORMS = tuple(each.name for each in settings_in(AUGMENTATION) if not each.choices)

MODELS: dict[str, dict[str, Value]] = {
    "small-convnet": {"layers": "", "width": 16, "depth": 2, "dense_width": 128, "dense_depth": 1},
    "mlp": {"layers": "", "depth": 0, "dense_width": 100, "dense_depth": 3},
}
