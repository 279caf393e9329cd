"""The stock Keras form of an experiment, as calls that can be made or written out. Imports no Keras."""

import operator
from typing import Any

from models.config.experiment import Experiment
from models.config.randomness import seed_for
from models.network.layers import Layer
from models.plan import Plan


class Call:
    """A call to something in the `keras` namespace. Options that are None are left out."""

    def __init__(self, path: str, /, *arguments: Any, **options: Any) -> None:
        self.path, self.arguments = path, arguments
        self.options = {name: value for name, value in options.items() if value is not None}

    def build(self, keras: Any) -> Any:
        options = {
            n: value.build(keras) if isinstance(value, Call) else value for n, value in self.options.items()
        }
        return operator.attrgetter(self.path)(keras)(*self.arguments, **options)

    def __repr__(self) -> str:
        """The call as source code."""
        options = [f"{name}={value!r}" for name, value in self.options.items()]
        return f"keras.{self.path}({', '.join([*map(repr, self.arguments), *options])})"


def initializer(layer: Layer, seed: int) -> Call:
    name = {"glorot": "GlorotUniform", "he": "HeNormal"}[layer.initializer]
    return Call(f"initializers.{name}", seed=seed_for(seed, layer.name))


def padding(before: Layer, padded: Layer) -> tuple[tuple[int, int], ...]:
    added = [padded.shape[axis] - before.shape[axis] for axis in (0, 1)]
    return tuple((each // 2, each - each // 2) for each in added)


def optimizer_call(experiment: Experiment) -> Call:
    rate = experiment.learning_rate
    return {
        "adam": Call("optimizers.Adam", rate),
        "adamw": Call("optimizers.AdamW", rate, weight_decay=experiment.weight_decay),
        "sgd": Call("optimizers.SGD", rate, momentum=experiment.momentum or None),
        "rmsprop": Call("optimizers.RMSprop", rate),
    }[experiment.optimizer]


def layer_calls(plan: Plan) -> list[Call]:
    """The layers of a `Sequential` from pixels (0 to 1, unless the experiment has raw ones) to logits."""
    calls = [Call("Input", plan.layers[0].shape)]
    for before, layer in zip(plan.layers, plan.layers[1:], strict=False):
        if layer.kernel_shape:
            call = _weighted(layer, plan.experiment)
        elif layer.kind == "pool":
            call = Call("layers.AveragePooling2D" if layer.average else "layers.MaxPooling2D", 2)
        elif layer.kind == "pad":
            call = Call("layers.ZeroPadding2D", padding(before, layer))
        elif layer.kind == "dropout":
            call = Call("layers.Dropout", layer.rate)
        else:
            call = Call("layers.BatchNormalization" if layer.kind == "norm" else "layers.Flatten")
        calls.append(call)
    return calls


def stock_model(plan: Plan, keras: Any, **compile_options: Any) -> Any:
    """The compiled model, with the same starting weights as the trainer's."""
    model = keras.Sequential([call.build(keras) for call in layer_calls(plan)])
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(optimizer_call(plan.experiment).build(keras), loss, metrics=["accuracy"], **compile_options)
    return model


def _weighted(layer: Layer, experiment: Experiment) -> Call:
    inputs = list(range(len(layer.kernel_shape) - 1))  # Keras's default axis is wrong for a filter
    penalty = {name: factor for name, factor in (("l1", layer.l1), ("l2", layer.l2)) if factor}
    options = {
        "padding": "same" if layer.padded else None,
        "activation": None if layer.kind == "output" else "relu",
        "kernel_initializer": initializer(layer, experiment.seed),
        "kernel_regularizer": Call(f"regularizers.{''.join(penalty).upper()}", **penalty)
        if penalty
        else None,
        "kernel_constraint": {
            "none": None,
            "unit-norm": Call("constraints.UnitNorm", axis=inputs),
            "max-norm": Call("constraints.MaxNorm", experiment.max_norm, axis=inputs),
        }[layer.constraint],
    }
    if layer.kind == "conv":
        return Call("layers.Conv2D", layer.shape[-1], layer.kernel_shape[0], **options)
    return Call("layers.Dense", layer.shape[-1], **options)
