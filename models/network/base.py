"""What every kind of layer must say about itself. The kinds are in `layers`."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

from models.config.experiment import Experiment
from models.config.randomness import seed_for
from models.network.calls import Call

Tensor = Any
Shape = tuple[int, ...]
Arrays = dict[str, list[Tensor]]  # by layer name
Groups = Mapping[str, str]  # the named groups of a layer's syntax, as they matched
SIZE = r"[1-9]\d{0,3}"  # in a layer list


@dataclass
class Pass:
    """What one forward pass runs with."""

    ops: Any  # `keras.ops`, which only the trainer may import
    weights: Arrays  # the trainable ones
    statistics: Arrays = field(default_factory=dict)  # a layer that has none here adds its batch's own
    masks: dict[str, Tensor] = field(default_factory=dict)  # without them, dropout is off


@dataclass(frozen=True)
class Layer(ABC):
    name: str  # the same in every network that has this layer; it seeds the layer's weights
    input_shape: Shape  # of one image

    word: ClassVar[str]  # its name, less the number, and how a layer list calls it
    syntax: ClassVar[str | None] = None  # what follows the word in a layer list, if it may stand in one
    needs_images: ClassVar[bool] = True  # so it cannot follow a dense layer
    is_remedy: ClassVar[bool] = False  # so a diagram draws it on the layer before it

    @classmethod
    def fields_from(cls, text: Groups, experiment: Experiment, shape: Shape) -> dict[str, Any] | None:
        """The layer's fields, from its entry and its input's shape. None leaves the layer out."""
        return {}

    @property
    @abstractmethod
    def label(self) -> str: ...

    @property
    def short_label(self) -> str:
        """For a diagram, which has room for a word or two."""
        return self.word.replace("-", " ").capitalize()

    @property
    def remedies(self) -> dict[str, str]:
        """Those that act here: a few words on each, by its key in `REMEDIES`."""
        return {}

    @property
    def shape(self) -> Shape:
        """Of one image's output."""
        return self.input_shape

    @abstractmethod
    def forward(self, x: Tensor, given: Pass) -> Tensor: ...

    @abstractmethod
    def keras_call(self, experiment: Experiment) -> Call:
        """The stock layer that does the same."""

    @property
    def trainable_shapes(self) -> list[Shape]:
        return []

    @property
    def statistics_shapes(self) -> list[Shape]:
        """Of the weights that are measured and not trained."""
        return []

    def initializers(self, seed: int) -> list[Call]:
        """One for each trainable weight."""
        return []

    @property
    def parameters(self) -> int:
        """As Keras counts them."""
        return sum(map(math.prod, self.trainable_shapes + self.statistics_shapes))

    @property
    def flops(self) -> int:
        """The multiplications and additions in one image's forward pass."""
        return 0

    def structure(self) -> Self:
        """The layer without the values that a compiled step takes as arguments."""
        return self


@dataclass(frozen=True, kw_only=True)
class Weighted(Layer):
    """A layer with a kernel and a bias. Regularisation and constraints act on the kernel."""

    initializer: str = "glorot"
    constraint: str = "none"
    l1: float = 0.0
    l2: float = 0.0

    @property
    @abstractmethod
    def kernel_shape(self) -> Shape: ...

    @property
    def trainable_shapes(self) -> list[Shape]:
        return [self.kernel_shape, self.shape[-1:]]

    @property
    def remedies(self) -> dict[str, str]:
        found = {name: name.upper() for name in ("l1", "l2") if getattr(self, name)}
        if self.constraint != "none":
            found["constraint"] = self.constraint.replace("-", " ").capitalize()
        return found

    def initializers(self, seed: int) -> list[Call]:
        name = {"glorot": "GlorotUniform", "he": "HeNormal"}[self.initializer]
        return [Call(f"initializers.{name}", seed=seed_for(seed, self.name)), Call("initializers.Zeros")]

    @property
    def flops(self) -> int:
        return 2 * math.prod(self.kernel_shape) * math.prod(self.shape[:-1])

    def structure(self) -> Self:
        return replace(self, initializer="glorot", l1=0.0, l2=0.0)

    def kernel_options(self, experiment: Experiment) -> dict[str, Call | None]:
        inputs = list(range(len(self.kernel_shape) - 1))  # Keras's default axis is wrong for a filter
        factors = {name: factor for name, factor in (("l1", self.l1), ("l2", self.l2)) if factor}
        regularizer = Call(f"regularizers.{''.join(factors).upper()}", **factors)
        return {
            "kernel_initializer": self.initializers(experiment.seed)[0],
            "kernel_regularizer": regularizer if factors else None,
            "kernel_constraint": {
                "none": None,
                "unit-norm": Call("constraints.UnitNorm", axis=inputs),
                "max-norm": Call("constraints.MaxNorm", experiment.max_norm, axis=inputs),
            }[self.constraint],
        }


def by_layer(layers: Sequence[Layer], weights: Sequence[Tensor]) -> tuple[Arrays, Arrays]:
    """Each layer's trainable weights and its statistics, from the list that `get_weights` gives."""
    remaining, trainable, statistics = iter(weights), {}, {}
    for layer in layers:
        trainable[layer.name] = [next(remaining) for _ in layer.trainable_shapes]
        statistics[layer.name] = [next(remaining) for _ in layer.statistics_shapes]
    return trainable, statistics
