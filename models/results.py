"""What a run produces."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from models.config.experiment import Experiment
from models.stats import Estimate, Interval, paired_difference, unpaired_difference, wilson_interval

State = Literal["queued", "running", "finished", "stopped", "failed"]


@dataclass(frozen=True)
class Epoch:
    """Both sets are measured alike: after the epoch, in inference mode, unaugmented, with no penalty."""

    epoch: int  # from 1
    train_loss: float
    train_accuracy: float
    val_loss: float
    val_accuracy: float
    # What `fit` would print: running means with dropout and augmentation on, and the penalty in both losses.
    keras_loss: float
    keras_accuracy: float
    keras_val_loss: float

    @property
    def finite(self) -> bool:
        return math.isfinite(self.train_loss) and math.isfinite(self.val_loss)


@dataclass(frozen=True)
class Run:
    """A snapshot of one training, under way or over."""

    experiment: Experiment
    state: State = "queued"
    history: tuple[Epoch, ...] = ()  # a diverged run finishes early, on an epoch that is not finite
    key: str = ""  # its name in the store, once a worker has taken it
    cached: bool = False
    device: str = ""
    seconds: float = 0.0
    progress: float = 0.0  # from 0 to 1
    message: str = ""  # why it failed
    kept_epoch: int = 0  # whose weights it ended with: the last, or the one that early stopping restored
    test_loss: float = math.nan  # of the kept weights; sealed until someone asks
    test_accuracy: float = math.nan
    val_correct: bytes = b""  # once finished: 1 for each validation image that the kept weights get right
    # After each epoch, as `answers.packed` gives them. Older files have only the kept epoch's.
    answers: tuple[bytes, ...] = field(default=(), repr=False)

    @property
    def active(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def diverged(self) -> bool:
        return bool(self.history) and not self.history[-1].finite

    @property
    def best(self) -> Epoch | None:
        """The epoch with the lowest validation loss."""
        return min((each for each in self.history if each.finite), key=lambda e: e.val_loss, default=None)

    @property
    def outcome(self) -> Epoch:
        """The figures of the weights that the run ended with, or has reached so far."""
        return self.history[self.kept_epoch - 1]

    @property
    def accuracy_interval(self) -> Interval:
        """Of the outcome's validation accuracy."""
        return wilson_interval(self.outcome.val_accuracy, self.experiment.validation_images)


def accuracy_change(before: Run, after: Run) -> Estimate:
    """In validation accuracy: image by image if both runs were scored on the same images."""
    first, second = before.experiment, after.experiment
    if before.val_correct and after.val_correct and first.same_validation_set(second):
        return paired_difference(before.val_correct, after.val_correct)
    return unpaired_difference(
        before.outcome.val_accuracy,
        first.validation_images,
        after.outcome.val_accuracy,
        second.validation_images,
    )


@dataclass(frozen=True)
class Details:
    """The arrays behind a finished run. Weights are in the order of the Keras model's `get_weights()`."""

    weights: list[np.ndarray]  # of the kept epoch
    best_weights: list[np.ndarray]  # of the epoch with the lowest validation loss
    train_probabilities: np.ndarray  # (scored training images, classes), with the kept weights
    val_probabilities: np.ndarray  # (validation images, classes), with the kept weights
    train_predictions: np.ndarray  # (epochs, scored training images): the class chosen after each epoch


@dataclass(frozen=True)
class Explanation:
    """Why a trained network answers as it does on one image."""

    heat: np.ndarray | None  # Grad-CAM from 0 to 1, over the last convolution's maps
    nearest: list[int]  # places in the training set, the nearest first
