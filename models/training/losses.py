"""What training minimises, apart from L1 and L2: in the trainer's step, and as a stock Keras loss.

The curves are always plain cross-entropy, whatever is done here.
"""

from dataclasses import dataclass, fields
from typing import Any, Self

from models.config.experiment import Experiment
from models.network.base import Tensor
from models.network.calls import Call


@dataclass(frozen=True)
class Loss:
    """A field here takes the value of the experiment's setting of that name."""

    @classmethod
    def of(cls, experiment: Experiment) -> Self:
        return cls(**{each.name: getattr(experiment, each.name) for each in fields(cls)})

    def per_image(self, ops: Any, logits: Tensor, labels: Tensor) -> Tensor:
        return ops.sparse_categorical_crossentropy(labels, logits, from_logits=True)

    def keras_call(self) -> Call:
        return Call("losses.SparseCategoricalCrossentropy", from_logits=True)
