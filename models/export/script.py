"""Any experiment as a stand-alone Keras script, with only the parts that it uses."""

from functools import partial

from models.augment.keras_code import augment_context
from models.config.randomness import seed_for
from models.data import collection, flowers
from models.data.split import chosen_classes
from models.export.own_pictures import pictures_of, prepared_pictures
from models.network.calls import Call
from models.plan import Plan
from models.templates import bracketed, literal, render
from models.training.losses import Loss
from models.training.stock import layer_calls, optimizer_call


def script(plan: Plan, *, prepared: bool = False) -> str:
    """With `prepared`, own pictures are read from `own_pictures.prepared_files`, not the originals."""
    experiment, dataset, calls = plan.experiment, plan.split.train.dataset, layer_calls(plan)
    pictures = None
    if own := collection.find(experiment.dataset):
        pictures = prepared_pictures(dataset) if prepared else pictures_of(own, dataset)
    return render(
        "train",
        plan=plan,
        experiment=experiment,
        dataset=dataset,
        pictures=pictures,
        flowers=flowers,
        chosen_classes=chosen_classes(experiment, dataset),
        stream=partial(seed_for, experiment.seed),
        layers=[_layer_code(call) for call in calls],
        has_batch_norm=any(call.path == "layers.BatchNormalization" for call in calls),
        optimizer=optimizer_call(experiment),
        loss=Loss.of(experiment).keras_call(),
        **augment_context(experiment, plan.layers[0].shape),
    )


def usage_code(plan: Plan) -> str:
    """The few lines that put an exported model to work."""
    shape, raw_pixels = plan.layers[0].shape, plan.experiment.raw_pixels
    return render("predict", shape=shape, classes=plan.split.classes, raw_pixels=raw_pixels)


def _layer_code(call: Call) -> str:
    """The script's one seed stands in for the seed of each initialiser, and Glorot is Keras's default."""
    options = dict(call.options)
    if initializer := options.pop("kernel_initializer", None):
        unseeded = {name: value for name, value in initializer.options.items() if name != "seed"}
        if initializer.path != "initializers.GlorotUniform":
            options["kernel_initializer"] = Call(initializer.path, *initializer.arguments, **unseeded)
    name = call.path if call.path.startswith("layers.") else f"keras.{call.path}"
    arguments = [*map(literal, call.arguments), *(f"{key}={literal(each)}" for key, each in options.items())]
    return bracketed(f"{name}(", arguments, ")")
