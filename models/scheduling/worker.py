"""What runs inside a worker process. It imports Keras on first use, so the app may import it."""

import dataclasses
import importlib
import os
import sys
import threading
import time
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from distributed import get_worker

from models.config.experiment import Experiment
from models.data.dataset import Dataset
from models.plan import plan
from models.results import Details, Run
from models.scheduling.jobs import REHEARSAL, STOP
from models.training.environment import backend_name

_DATASETS_KEPT = 6
_PROGRAMS_IN_A_LIFE = 40  # each leaves about 12 MB behind
_PROGRESS_SECONDS = 0.25

_datasets: OrderedDict[str, Dataset] = OrderedDict()
_ranks: dict[str, int] = {}  # of the trainings under way; only the lowest number moves, and the rest pause
_early_ranks: dict[str, int] = {}  # instructions that overtook their training
_changed = threading.Condition()


class MissingData(Exception):
    """The worker has not been sent this data set yet."""


def with_data(data: str | Dataset | None, function: str, *arguments: Any) -> Any:
    """Call `module:name`, on a data set if given one or the digest of one sent before."""
    module, name = function.split(":")
    if data is not None:
        with _changed:
            dataset = _datasets.pop(data, None) if isinstance(data, str) else data
            if dataset is None:
                raise MissingData
            _datasets[dataset.digest] = dataset
            while len(_datasets) > _DATASETS_KEPT:
                _datasets.popitem(last=False)
        arguments = (dataset, *arguments)
    return getattr(importlib.import_module(module), name)(*arguments)


def start() -> str:
    """Load the backend, and say what it trains on."""
    # TensorFlow and Keras spend a second on these if they are installed, and the trainer needs neither.
    unused = {"jax", "scipy"} - sys.modules.keys() if backend_name() == "tensorflow" else set()
    sys.modules.update(dict.fromkeys(unused))  # type: ignore[arg-type]
    try:
        from models.training.trainer import ENGINE
    finally:
        for name in unused:
            sys.modules.pop(name, None)
    return ENGINE


def worn_out() -> bool:
    """The backends never free all of a compiled graph, so a worker is replaced after so many."""
    from models.training.program import programs_built

    return programs_built() >= _PROGRAMS_IN_A_LIFE


def steer(token: str, rank: int) -> None:
    """Give a training a new rank, or `STOP`."""
    with _changed:
        (_ranks if token in _ranks else _early_ranks)[token] = rank
        if len(_early_ranks) > 100:
            del _early_ranks[next(iter(_early_ranks))]
        _changed.notify_all()


def train(
    dataset: Dataset, experiment: Experiment, token: str, rank: int, topic: str
) -> tuple[Run, Details, bool] | None:
    """Train, reporting epochs and progress under `topic`. Also says whether the worker is worn out.

    A stopped run gives nothing.
    """
    from models.training.trainer import Stopped, Training

    report, reported, started, paused = get_worker().log_event, time.monotonic(), time.monotonic(), 0.0

    def stopped() -> bool:
        nonlocal reported, paused
        before = time.monotonic()
        stop = _wait_for_turn(token)
        paused += time.monotonic() - before
        if before - reported > _PROGRESS_SECONDS:
            reported = before
            report(topic, (token, training.progress, None))
        return stop

    with _ranked(token, rank):
        try:
            training = Training(plan(experiment, dataset), stopped)
            for epoch in training.epochs():
                reported = time.monotonic()
                report(topic, (token, training.progress, dataclasses.astuple(epoch)))
            run, details = training.finish()
        except Stopped:
            return None
    return dataclasses.replace(run, seconds=max(0, time.monotonic() - started - paused)), details, worn_out()


def rehearse(dataset: Dataset, experiments: Sequence[Experiment]) -> None:
    """Compile what these experiments need, whenever the worker has nothing else to do."""
    from models.training.trainer import Training

    token = f"rehearsal {os.urandom(4).hex()}"
    with _ranked(token, REHEARSAL):
        for experiment in experiments:
            _wait_for_turn(token)
            list(
                Training(plan(experiment.replace(epochs=1), dataset), lambda: _wait_for_turn(token)).epochs()
            )


@contextmanager
def _ranked(token: str, rank: int) -> Iterator[None]:
    with _changed:
        _ranks[token] = _early_ranks.pop(token, rank)
    try:
        yield
    finally:
        with _changed:
            del _ranks[token]
            _changed.notify_all()


def _wait_for_turn(token: str) -> bool:
    """Pause while a more urgent training is under way here. True if this one should stop."""
    with _changed:
        _changed.wait_for(lambda: _ranks[token] == min(_ranks.values()))
        return _ranks[token] == STOP
