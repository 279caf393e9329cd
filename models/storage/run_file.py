"""A finished run as one file: a NumPy archive of plain arrays, with the figures as JSON under `run`."""

import dataclasses
import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np

from models.config.experiment import Experiment
from models.data.split import split
from models.errors import InputError
from models.results import Details, Epoch, Run

_WEIGHTS = ("weights", "best_weights")
_ARRAYS = ("train_probabilities", "val_probabilities", "train_predictions")


class DamagedRun(Exception):
    """The file is missing, cut short or altered."""


def write_run(file: IO[bytes], run: Run, details: Details) -> None:
    figures = {name: getattr(run, name) for name in ("key", "device", "seconds", "kept_epoch", "test_loss")}
    figures["test_accuracy"], figures["experiment"] = run.test_accuracy, run.experiment.to_dict()
    figures["history"] = [vars(epoch) for epoch in run.history]
    arrays: dict[str, Any] = {name: getattr(details, name) for name in _ARRAYS}
    arrays["val_correct"] = np.frombuffer(run.val_correct, bool)
    for name in _WEIGHTS:
        arrays |= {f"{name}/{index}": array for index, array in enumerate(getattr(details, name))}
    np.savez(file, run=np.frombuffer(json.dumps(figures).encode(), "u1"), **arrays)


def read_figures(path: Path) -> Run:
    """The run alone, without reading its weights."""
    with _opened(path) as archive:
        figures = json.loads(_array(archive, "run.npy").tobytes())
        figures["experiment"] = Experiment(**figures["experiment"])
        figures["history"] = tuple(Epoch(**epoch) for epoch in figures["history"])
        run = Run(**figures, state="finished", cached=True, progress=1.0)
        if "val_correct.npy" in archive.namelist():
            correct = _array(archive, "val_correct.npy").tobytes()
        else:
            correct = _marked(run.experiment, _array(archive, "val_probabilities.npy"))
        return dataclasses.replace(run, val_correct=correct)


def read_run(path: Path) -> tuple[Run, Details]:
    """Reading every member also checks its checksum."""
    with _opened(path) as archive:
        arrays = {name[:-4]: _array(archive, name) for name in archive.namelist()}
        kept, best = (
            [array for name, array in arrays.items() if name.startswith(f"{kind}/")] for kind in _WEIGHTS
        )
        return read_figures(path), Details(kept, best, *(arrays[name] for name in _ARRAYS))


def _marked(experiment: Experiment, val_probabilities: np.ndarray) -> bytes:
    """Older files lack `val_correct`. It follows from the labels, while their data set is still here."""
    try:
        labels = split(experiment).val.labels
    except InputError:
        return b""
    return (val_probabilities.argmax(1) == labels).tobytes()


def _array(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    return np.lib.format.read_array(archive.open(name))


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except Exception as error:  # altered bytes can fail anywhere in the zip, NumPy or JSON readers
        raise DamagedRun(path.name) from error
