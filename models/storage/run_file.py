"""A finished run as one file: a NumPy archive of plain arrays, with the figures as JSON under `run`."""

import json
from pathlib import Path
from typing import IO, Any

import numpy as np

from models.answers import packed
from models.archive import read_arrays
from models.config.experiment import Experiment
from models.data.split import split
from models.errors import Damaged, InputError
from models.results import Details, Epoch, Run

_WEIGHTS = ("weights", "best_weights")
_PROBABILITIES = ("train_probabilities", "val_probabilities")
_ARRAYS = (*_PROBABILITIES, "train_predictions")


def write_run(file: IO[bytes], run: Run, details: Details) -> None:
    figures = {name: getattr(run, name) for name in ("key", "device", "seconds", "kept_epoch", "test_loss")}
    figures["test_accuracy"], figures["experiment"] = run.test_accuracy, run.experiment.to_dict()
    figures["history"] = [vars(epoch) for epoch in run.history]
    arrays: dict[str, Any] = {name: getattr(details, name) for name in _ARRAYS}
    arrays["val_correct"] = np.frombuffer(run.val_correct, bool)
    if run.answers and all(run.answers):
        arrays["answers"] = np.frombuffer(b"".join(run.answers), "u1")
    for name in _WEIGHTS:
        arrays |= {f"{name}/{index}": array for index, array in enumerate(getattr(details, name))}
    np.savez(file, run=np.frombuffer(json.dumps(figures).encode(), "u1"), **arrays)


def read_figures(path: Path) -> Run:
    """The run alone, without reading its weights."""
    return _run(read_arrays(path, only=("run", "val_correct", "answers", *_PROBABILITIES)))


def read_run(path: Path) -> tuple[Run, Details]:
    arrays = read_arrays(path)
    kept, best = (
        [array for name, array in arrays.items() if name.startswith(f"{kind}/")] for kind in _WEIGHTS
    )
    return _run(arrays), Details(kept, best, *(arrays[name] for name in _ARRAYS))


def _run(arrays: dict[str, np.ndarray]) -> Run:
    try:
        figures = json.loads(arrays["run"].tobytes())
        figures["experiment"] = experiment = Experiment(**figures["experiment"])
        figures["history"] = tuple(Epoch(**epoch) for epoch in figures["history"])
        if "val_correct" in arrays:
            figures["val_correct"] = arrays["val_correct"].tobytes()
        else:
            figures["val_correct"] = _marked(experiment, arrays["val_probabilities"])
        figures["answers"] = _answers(arrays, len(figures["history"]), figures["kept_epoch"])
        return Run(**figures, state="finished", cached=True, progress=1.0)
    except (KeyError, TypeError, ValueError) as error:  # a whole archive, but not a run of this version
        raise Damaged from error


def _answers(arrays: dict[str, np.ndarray], epochs: int, kept_epoch: int) -> tuple[bytes, ...]:
    """Older files lack them, but have the probabilities of the kept epoch."""
    if "answers" in arrays:
        return tuple(each.tobytes() for each in np.split(arrays["answers"], epochs))
    kept = packed(*(arrays[name] for name in _PROBABILITIES))
    return tuple(kept if epoch == kept_epoch else b"" for epoch in range(1, epochs + 1))


def _marked(experiment: Experiment, val_probabilities: np.ndarray) -> bytes:
    """Older files lack `val_correct`. It follows from the labels, while their data set is still here."""
    try:
        labels = split(experiment).val.labels
    except InputError:
        return b""
    return (val_probabilities.argmax(1) == labels).tobytes()
