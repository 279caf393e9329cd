"""An experiment laid against its data: the sets, the layers, and what training them will take."""

import math
from dataclasses import dataclass
from functools import lru_cache

from models.config.experiment import Experiment
from models.data import catalog
from models.data.dataset import Dataset
from models.data.split import Split, image_shape, split
from models.errors import InputError
from models.network.base import Layer
from models.network.building import build_layers

MOST_PARAMETERS = 60_000_000
MOST_MEMORY = 6 * 2**30
SCORED_IMAGES = 500
_VALUES_AT_ONCE = 2**25  # the largest activation that is computed outside a training step


@dataclass(frozen=True)
class Plan:
    experiment: Experiment
    split: Split
    layers: tuple[Layer, ...]

    @property
    def parameters(self) -> int:
        return sum(layer.parameters for layer in self.layers)

    @property
    def flops(self) -> int:
        return sum(layer.flops for layer in self.layers)

    @property
    def activations(self) -> list[int]:
        return [math.prod(layer.shape) for layer in self.layers]

    @property
    def epoch_size(self) -> int:
        """The images that one epoch trains on, copies included."""
        extra_copy = self.experiment.augmented and self.experiment.augment_mode == "fixed"
        return len(self.split.train) * self.experiment.copies * (2 if extra_copy else 1)

    @property
    def scored(self) -> int:
        """The training curve is measured on this many of the first training images."""
        count = len(self.split.train)
        return min(count, max(SCORED_IMAGES, count // 25))

    @property
    def calibration_size(self) -> int:
        """Batch norm's statistics are recomputed after each epoch from this many of them."""
        return min(self.scored, SCORED_IMAGES, max(32, _VALUES_AT_ONCE // max(self.activations)))

    @property
    def memory(self) -> int:
        """Bytes, roughly: weights with optimiser state and copies, one step's activations, the images."""
        images = len(self.split.train) + len(self.split.val) + len(self.split.test)
        batch = max(32, min(self.experiment.batch_size, self.epoch_size))
        return 48 * self.parameters + 12 * batch * sum(self.activations) + 2 * images * self.activations[0]

    # Times are for one core of a fast laptop. The runner scales them to the machine at hand.
    @property
    def forward_seconds(self) -> float:
        return self.flops / 200e9 + sum(self.activations) * 2e-10

    @property
    def step_seconds(self) -> float:
        image = 3 * self.forward_seconds
        if self.experiment.augmented:
            image += self.activations[0] * 8e-9
        return min(self.experiment.batch_size, self.epoch_size) * image + self.parameters * 1.5e-9 + 1e-4

    @property
    def seconds(self) -> float:
        steps = math.ceil(self.epoch_size / self.experiment.batch_size)
        epoch = steps * self.step_seconds + (self.scored + len(self.split.val)) * self.forward_seconds + 1e-3
        return self.experiment.epochs * epoch + len(self.split.test) * self.forward_seconds


def plan(experiment: Experiment, dataset: Dataset | None = None) -> Plan:
    """Check that the experiment can be trained; an `InputError` says why not."""
    dataset = dataset or catalog.load(experiment.dataset)
    sets = split(experiment, dataset)
    layers = _layers(experiment, image_shape(experiment, dataset), len(sets.classes))
    planned = Plan(experiment, sets, layers)
    if planned.parameters > MOST_PARAMETERS:
        raise InputError(
            f"This network has {planned.parameters:,} parameters, too many for memory; the limit is "
            f"{MOST_PARAMETERS:,}. Use more pools, fewer filters or a smaller dense head."
        )
    if planned.memory > MOST_MEMORY:
        raise InputError(
            f"This run would need about {planned.memory / 2**30:,.0f} GB of memory; the limit is "
            f"{MOST_MEMORY // 2**30} GB. Use a smaller batch, fewer filters, or fewer or smaller images."
        )
    return planned


_layers = lru_cache(maxsize=256)(build_layers)
