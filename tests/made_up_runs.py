"""Runs with given scores, for tests of what is done with results."""

import numpy as np

from models.config.experiment import Experiment
from models.results import Details, Epoch, Run
from models.storage import cache

SMALL = Experiment(dataset="digits", train_size=100, val_size=500, epochs=4)


def made_up(experiment=SMALL, accuracy=0.8, test=0.4321, epochs=None):
    """`accuracy` is reached at the last epoch; None diverges there. The first images are the right ones."""
    count = epochs or experiment.epochs
    history = []
    for epoch in range(1, count + 1):
        reached = (accuracy or 0.5) * epoch / count
        loss = float("nan") if accuracy is None and epoch == count else 2 - reached
        history.append(Epoch(epoch, loss / 2, min(1, reached + 0.1), loss, reached, loss, reached, loss))
    images = experiment.validation_images
    key = cache.key(experiment, "data", "test")
    return Run(
        experiment,
        "finished",
        tuple(history),
        key,
        device="test",
        kept_epoch=count,
        test_loss=1.0,
        test_accuracy=test,
        val_correct=(np.arange(images) < round(reached * images)).tobytes(),
    )


def details(size=10):
    rng = np.random.default_rng(size)
    return Details([rng.random(size)], [rng.random(size)], rng.random((5, 3)), rng.random((4, 3)), np.eye(2))
