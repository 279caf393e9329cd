"""The stock Keras form of an experiment, as calls that can be made or written out. Imports no Keras."""

from typing import Any

from models.config.experiment import Experiment
from models.network.calls import Call
from models.plan import Plan
from models.training.losses import Loss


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
    return [layer.keras_call(plan.experiment) for layer in plan.layers]


def stock_model(plan: Plan, keras: Any, **compile_options: Any) -> Any:
    """The compiled model, with the same starting weights as the trainer's."""
    model = keras.Sequential([call.build(keras) for call in layer_calls(plan)])
    loss = Loss.of(plan.experiment).keras_call().build(keras)
    model.compile(optimizer_call(plan.experiment).build(keras), loss, metrics=["accuracy"], **compile_options)
    return model
