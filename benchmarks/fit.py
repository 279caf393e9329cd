"""The yardstick: the same network under plain `model.fit`, in a process that none of our settings touch."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

from models.augment.keras_code import keras_code
from models.config.experiment import Experiment
from models.data import catalog
from models.data.dataset import TEST, TRAIN, VALIDATION, Dataset
from models.plan import Plan, plan
from models.training.stock import stock_model

COLOUR = "colour stand-in"


def planned(experiment: Experiment) -> Plan:
    """Time does not depend on what images show, so tiled clothes of CIFAR-10's shape stand in for it."""
    if experiment.dataset != COLOUR:
        return plan(experiment)
    source = catalog.load("fashion")
    sizes = [experiment.train_size, experiment.val_size, 100]
    rows = np.arange(sum(sizes)) % len(source.labels)
    images = np.pad(source.images[rows], ((0, 0), (2, 2), (2, 2), (0, 0))).repeat(3, axis=3)
    parts = np.repeat([TRAIN, VALIDATION, TEST], sizes)
    return plan(experiment, Dataset(COLOUR, source.classes, images, source.labels[rows], parts))


def in_own_process(module: str, request: Any, **environment: str) -> Any:
    """Run a module that reads JSON from its first argument and prints JSON on its last line."""
    result = subprocess.run(
        [sys.executable, "-m", module, json.dumps(request)],
        cwd=Path(__file__).parents[1],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    if result.returncode:
        raise RuntimeError(result.stderr[-2000:])
    return json.loads(result.stdout.splitlines()[-1])


def plain_fit(
    experiments: list[Experiment], options: dict[str, Any] | None = None, **environment: str
) -> list[list[float]]:
    """For each experiment in turn, the seconds of each epoch. The first includes building the model."""
    return in_own_process(
        "benchmarks.fit", [[each.to_dict() for each in experiments], options or {}], **environment
    )


def _fit(
    experiment: Experiment,
    validation_batch_size: int | None = None,
    generator: bool = False,
    **compile_options: Any,
) -> list[float]:
    """`generator` augments with `ImageDataGenerator` in place of Keras's layers."""
    import keras

    laid_out = planned(experiment)
    train, val = (
        (p.images.astype("float32") / 255, p.labels) for p in (laid_out.split.train, laid_out.split.val)
    )
    times = [time.perf_counter()]
    model = stock_model(laid_out, keras, **compile_options)
    feed = {"x": train[0], "y": train[1], "batch_size": experiment.batch_size}
    if generator:
        feed = {"x": _generator(experiment).flow(*train, experiment.batch_size)}
    elif experiment.augmented:
        names: dict[str, Any] = {}
        exec(keras_code(experiment, train[0].shape[1:]), names)
        inner, model = model, keras.Sequential([keras.Input(train[0].shape[1:]), names["augment"], model])
        model.compile(inner.optimizer, inner.loss, metrics=["accuracy"], **compile_options)
    model.fit(
        **feed,
        epochs=experiment.epochs,
        validation_data=val,
        validation_batch_size=validation_batch_size,
        callbacks=[keras.callbacks.LambdaCallback(on_epoch_end=lambda *_: times.append(time.perf_counter()))],
        verbose=0,
    )
    return np.diff(times).tolist()


def _generator(experiment: Experiment) -> Any:
    from tensorflow.keras.preprocessing.image import ImageDataGenerator

    return ImageDataGenerator(
        rotation_range=experiment.rotation,
        shear_range=experiment.shear,
        width_shift_range=experiment.shift_x,
        height_shift_range=experiment.shift_y,
        zoom_range=experiment.zoom,
        horizontal_flip=experiment.flip_horizontal,
    )


if __name__ == "__main__":
    settings, chosen = json.loads(sys.argv[1])
    print(json.dumps([_fit(Experiment(**each), **chosen) for each in settings]))
