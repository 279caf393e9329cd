"""One experiment, trained once or over several seeds or folds."""

import itertools
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from models.config.experiment import SETTINGS, Experiment
from models.diagnosis.diagnosis import diagnose_run
from models.errors import InputError
from models.plan import plan
from models.results import Run, accuracy_change
from models.stats import Estimate, t_interval
from models.words import show_change

MOST_REPEATS, MOST_RUNS = 20, 400
METRICS = {
    "val_accuracy": "Validation accuracy",
    "val_loss": "Validation loss",
    "train_accuracy": "Training accuracy",
    "train_loss": "Training loss",
}


def over_seeds(experiment: Experiment, count: int) -> list[Experiment]:
    if not 1 <= count <= MOST_REPEATS:
        raise InputError(f"The number of seeds must be from 1 to {MOST_REPEATS}, not {count:,}.")
    seeds = int(SETTINGS["seed"].high) + 1
    return [experiment.replace(seed=(experiment.seed + step) % seeds) for step in range(count)]


def over_folds(experiment: Experiment, count: int) -> list[Experiment]:
    return [experiment.replace(folds=count, fold=fold) for fold in range(count)]


@dataclass(frozen=True)
class Repeats:
    runs: tuple[Run, ...]
    original: Experiment | None = None  # as it was before it was moved to the comparison's seeds or folds

    @property
    def experiment(self) -> Experiment:
        return self.runs[0].experiment

    @property
    def key(self) -> str:
        return " ".join(run.key for run in self.runs)

    @property
    def folds(self) -> int:
        """The number of folds that the runs go through; 1 if they differ by seed."""
        return self.experiment.folds if len({run.experiment.fold for run in self.runs}) > 1 else 1

    @property
    def unit(self) -> str:
        return "fold" if self.folds > 1 else "seed"

    @cached_property
    def scored(self) -> list[Run]:
        """The runs that have a result."""
        return [run for run in self.runs if run.state == "finished" and not _diverged(run)]

    @property
    def diverged(self) -> int:
        return sum(run.state == "finished" for run in self.runs) - len(self.scored)

    @property
    def failed(self) -> list[Run]:
        return [run for run in self.runs if run.state == "failed"]

    @property
    def complete(self) -> bool:
        return len(self.scored) == len(self.runs)

    @property
    def status(self) -> str:
        """What keeps it from being complete."""
        total = len(self.runs)
        if self.failed:
            return self.failed[0].message
        if self.diverged:
            return "Diverged" if self.diverged == total else f"{self.diverged} of {total} diverged"
        if self.scored:
            return "" if self.complete else f"{len(self.scored)} of {total} done"
        states = {run.state for run in self.runs}
        if "running" in states:
            return "Training"
        return "Waiting" if "queued" in states else "Not trained"

    def values(self, metric: str) -> list[float]:
        return [getattr(run if metric == "test_accuracy" else run.outcome, metric) for run in self.scored]

    def estimate(self, metric: str) -> Estimate | None:
        return self._estimate(self.values(metric), metric)

    @cached_property
    def accuracy(self) -> float:
        """The mean on validation, to rank by. Rounded, so that equal counts of right answers tie."""
        found = self.estimate("val_accuracy")
        return round(found.mean, 6) if found else -math.inf

    def minus(self, other: Repeats, metric: str = "val_accuracy") -> Estimate | None:
        """Repeats are paired by seed and fold."""
        if not (self.scored and other.scored and self.experiment.same_task(other.experiment)):
            return None
        if len(self.runs) == len(other.runs) == 1 and metric == "val_accuracy":
            return accuracy_change(other.runs[0], self.runs[0])
        ours, theirs = (
            {(run.experiment.seed, run.experiment.fold): getattr(run.outcome, metric) for run in line.scored}
            for line in (self, other)
        )
        return self._estimate([ours[pair] - theirs[pair] for pair in ours if pair in theirs], metric)

    def _estimate(self, values: list[float], metric: str) -> Estimate | None:
        if not values:
            return None
        found = t_interval(values, self.folds)
        # On a few images every repeat can give the very same accuracy, which would look like certainty.
        least = 1 / self.experiment.validation_images if metric == "val_accuracy" else 0
        return replace(found, margin=max(found.margin, least * (1 + 1e-6)))

    def as_one_run(self) -> Run:
        """With the mean test score, so that revealing it counts as one look."""
        return replace(
            self.runs[0], key=self.key, test_accuracy=t_interval(self.values("test_accuracy")).mean
        )

    def curves(self, metric: str) -> np.ndarray:
        """(runs, epochs), as far as all of them went: a mean of only those that lasted would flatter."""
        runs = self.scored or [max(self.runs, key=lambda run: len(run.history))]
        epochs = min(len(run.history) for run in runs)
        return np.array([[getattr(epoch, metric) for epoch in run.history[:epochs]] for run in runs], float)


Lines = Mapping[str, Repeats]  # what is compared, by name: kept runs, a sweep's cells, remedies or rungs


def queued(experiments: Iterable[Experiment]) -> Repeats:
    return Repeats(tuple(map(Run, experiments)))


def repeated(runs: Mapping[str, Run], unit: str = "", count: int = 1, reference: str = "") -> Lines:
    """Each run over `count` of a `unit`, "seed" or "fold", from the reference's seed so that they pair up.

    With no unit they stay as they are. Those that come back queued have yet to be trained.
    """
    if count * len(runs) > MOST_RUNS:
        raise InputError(f"That is {count * len(runs):,} runs, and the limit is {MOST_RUNS}. Choose fewer.")
    lines = {}
    for name, run in runs.items():
        wanted = [run.experiment]
        if unit:
            start = run.experiment.replace(seed=runs[reference].experiment.seed)
            wanted = over_seeds(start, count) if unit == "seed" else over_folds(start, count)
        repeats = [run if each == run.experiment else Run(each) for each in wanted]
        try:
            if unit or run.active:  # a kept run can be shown without its data set, but not repeated
                plan(wanted[0])
        except InputError as error:
            repeats = [Run(each, "failed", message=str(error)) for each in wanted]
        lines[name] = Repeats(tuple(repeats), run.experiment)
    return lines


def to_train(lines: Lines) -> list[Experiment]:
    """Every line's first repeat comes first, so that the whole shape shows early."""
    rounds = itertools.zip_longest(*(line.runs for line in lines.values()))
    return list(dict.fromkeys(run.experiment for each in rounds for run in each if run and run.active))


def updated(lines: Lines, run_of: Callable[[Experiment], Run]) -> dict[str, Repeats]:
    """With each queued run as far as it has come."""
    return {
        name: replace(line, runs=tuple(run_of(run.experiment) if run.active else run for run in line.runs))
        for name, line in lines.items()
    }


def show_estimate(found: Estimate | None, metric: str = "val_accuracy") -> str:
    if not found:
        return ""
    if metric.endswith("loss"):
        mean, margin = f"{found.mean:.3f}", f"{found.margin:.3f}"
    else:
        mean, margin = f"{found.mean:.1%}", f"{100 * found.margin:.1f}"
    return f"{mean} ± {margin}" if found.count > 1 else mean


def show_difference(found: Estimate | None) -> str:
    """Such as "+2.1 ± 3.0 points, too close to call"."""
    if not found:
        return ""
    if math.isinf(found.margin):
        return f"{100 * found.mean:+z.1f} points, one run each".replace("-", "−")
    return f"{show_change(found)}, {found.verdict}" if found.within_noise else show_change(found)


@lru_cache(maxsize=1024)
def _diverged(run: Run) -> bool:
    """A blow-up can also leave finite figures behind, which the diagnosis knows."""
    return run.diverged or diagnose_run(run).verdict == "diverged"
