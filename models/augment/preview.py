"""Training images as the network gets them, without Keras."""

import numpy as np

from models.augment.apply import apply, to_bytes
from models.augment.draws import epoch_draws
from models.config.experiment import Experiment
from models.data.split import split


def training_preview(experiment: Experiment, epoch: int, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The first training images, and the same as that epoch (from 1) transforms them. Both are uint8."""
    originals = split(experiment).train.take(slice(count))
    draws = epoch_draws(experiment, epoch, len(originals), originals.shape[1:])
    return originals, to_bytes(apply(np, originals / np.float32(255), draws.arrays, experiment.fill))
