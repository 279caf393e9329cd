"""What a worker can be asked to do.

Tasks import Keras only once they run, so the app can name them and never load it.
"""

import dataclasses
import sys
import time
import uuid
from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np

from models.config.experiment import Experiment
from models.data.dataset import Dataset
from models.data.photos import Photos
from models.network.layers import Layer
from models.plan import plan
from models.results import Details, Explanation, Run
from models.scheduling.jobs import Priority
from models.scheduling.worker import scheduled, wait_for_turn
from models.training.environment import backend_name

_PROGRAMS_BEFORE_RESTART = 40  # neither backend frees all of a compiled graph: each leaves about 12 MB
_PROGRESS_SECONDS = 0.25


class TrainingResult(NamedTuple):
    run: Run
    details: Details
    needs_restart: bool  # of the worker


def load_backend() -> str:
    """Says what this worker trains on."""
    # TensorFlow and Keras spend a second on these if they are installed, and the trainer needs neither.
    unused = {"jax", "scipy"} - sys.modules.keys() if backend_name() == "tensorflow" else set()
    sys.modules.update(dict.fromkeys(unused))  # type: ignore[arg-type]
    try:
        from models.training.trainer import ENGINE
    finally:
        for name in unused:
            sys.modules.pop(name, None)
    return ENGINE


def train(
    dataset: Dataset, experiment: Experiment, token: str, priority: Priority, topic: str
) -> TrainingResult | None:
    """Reports epochs and progress under `topic`. A stopped run gives nothing."""
    from distributed import get_worker

    from models.training.program import programs_built
    from models.training.trainer import Stopped, Training

    worker = get_worker()
    report, task = worker.log_event, worker.state.tasks[worker.get_current_task()]
    started = reported = time.monotonic()
    paused = 0.0

    def cancelled() -> bool:
        """The app has gone, or has given this worker up and moved the run."""
        return bool(task.state == "cancelled")

    def stopped() -> bool:
        nonlocal reported, paused
        before = time.monotonic()
        stop = wait_for_turn(token, cancelled)
        paused += time.monotonic() - before
        if before - reported > _PROGRESS_SECONDS:
            reported = before
            report(topic, (token, training.progress, None, b""))
        return stop

    with scheduled(token, priority):
        try:
            training = Training(plan(experiment, dataset), stopped)
            for epoch in training.epochs():
                reported = time.monotonic()
                answers = training.answers[epoch.epoch - 1]
                report(topic, (token, training.progress, dataclasses.astuple(epoch), answers))
            run, details = training.finish()
        except Stopped:
            return None
    run = dataclasses.replace(run, seconds=max(0, time.monotonic() - started - paused))
    return TrainingResult(run, details, programs_built() >= _PROGRAMS_BEFORE_RESTART)


def precompile(dataset: Dataset, experiments: Sequence[Experiment]) -> None:
    """Compile and decode what these experiments need at any seed, whenever the host has no run here."""
    from models.training.trainer import Training

    token = uuid.uuid4().hex
    with scheduled(token, Priority.PRECOMPILE):
        for experiment in experiments:
            wait_for_turn(token)
            one_epoch = plan(experiment.replace(epochs=1), dataset)
            list(Training(one_epoch, lambda: wait_for_turn(token)).epochs())
        if isinstance(dataset.images, Photos):
            for rows in np.array_split(np.arange(len(dataset.images)), 100):
                wait_for_turn(token)
                dataset.take(rows, experiments[0].resolution)


def activations(
    layers: Sequence[Layer],
    weights: Sequence[np.ndarray],
    images: np.ndarray,
    raw_pixels: bool,
    wanted: Container[str],
) -> dict[str, np.ndarray]:
    from models.training import probe

    return probe.activations(layers, weights, images, raw_pixels, wanted)


def explanation(
    dataset: Dataset, experiment: Experiment, weights: list[np.ndarray], validation: bool, index: int
) -> Explanation:
    from models.training.explaining import explain

    return explain(plan(experiment, dataset), weights, validation, index)


def model_file(dataset: Dataset, experiment: Experiment, weights: list[np.ndarray]) -> bytes:
    from models.export.model_file import saved

    return saved(dataset, experiment, weights)
