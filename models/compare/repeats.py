"""One experiment, trained once or over several seeds or folds."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from models.config.experiment import SETTINGS, Experiment
from models.diagnosis.diagnosis import diagnose_run
from models.errors import InputError
from models.plan import plan
from models.results import Run
from models.stats import Estimate, t_interval

MOST_REPEATS, MOST_RUNS = 20, 400
METRICS = {
    "val_accuracy": "Validation accuracy",
    "val_loss": "Validation loss",
    "train_accuracy": "Training accuracy",
    "train_loss": "Training loss",
}
_TASK = ("dataset", "classes", "imbalance")  # scores mean something else once one of these changes


def over_seeds(experiment: Experiment, count: int) -> list[Experiment]:
    if not 1 <= count <= MOST_REPEATS:
        raise InputError(f"The number of seeds must be from 1 to {MOST_REPEATS}, not {count:,}.")
    seeds = int(SETTINGS["seed"].high) + 1
    return [experiment.replace(seed=(experiment.seed + step) % seeds) for step in range(count)]


def over_folds(experiment: Experiment, count: int) -> list[Experiment]:
    return [experiment.replace(folds=count, fold=fold) for fold in range(count)]


def repeated(runs: Mapping[str, Run], unit: str, count: int, leader: str) -> dict[str, list[Run]]:
    """Each run over `count` of a `unit`, "seed" or "fold", from the leader's seed so that they pair up.

    With no unit they stay as they are. Those that come back queued have yet to be trained.
    """
    if count * len(runs) > MOST_RUNS:
        raise InputError(f"That is {count * len(runs):,} runs, and the limit is {MOST_RUNS}. Choose fewer.")
    groups = {}
    for name, run in runs.items():
        wanted = [run.experiment]
        if unit:
            start = run.experiment.replace(seed=runs[leader].experiment.seed)
            wanted = (over_seeds if unit == "seed" else over_folds)(start, count)
        reason = obstacle(wanted[0]) if unit or run.active else ""
        groups[name] = [
            Run(each, "failed", message=reason) if reason else run if each == run.experiment else Run(each)
            for each in wanted
        ]
    return groups


def obstacle(experiment: Experiment) -> str:
    """Why the experiment cannot be trained, if it cannot."""
    try:
        plan(experiment)
    except InputError as error:
        return str(error)
    return ""


@dataclass(frozen=True)
class Repeats:
    runs: tuple[Run, ...]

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
        return "Training" if "running" in states else "Waiting" if "queued" in states else "Not trained"

    def values(self, metric: str) -> list[float]:
        return [_value(run, metric) for run in self.scored]

    def estimate(self, metric: str) -> Estimate | None:
        return self._estimate(self.values(metric), metric)

    def same_task(self, other: "Repeats") -> bool:
        return all(getattr(self.experiment, name) == getattr(other.experiment, name) for name in _TASK)

    def minus(self, other: "Repeats", metric: str) -> Estimate | None:
        """Runs with one seed and fold share their images and starting weights, so they are paired."""
        if not self.same_task(other):
            return None
        ours, theirs = (
            {_draw(run) if len(each.runs) > 1 else None: _value(run, metric) for run in each.scored}
            for each in (self, other)
        )
        differences = [value - theirs[draw] for draw, value in ours.items() if draw in theirs]
        return self._estimate(differences, metric)

    def _estimate(self, values: list[float], metric: str) -> Estimate | None:
        if not values:
            return None
        found = t_interval(values, self.folds)
        # On a few images every repeat can give the very same accuracy, which would look like certainty.
        least = 1 / self.experiment.validation_images if metric == "val_accuracy" else 0
        return replace(found, margin=max(found.margin, least * (1 + 1e-6)))

    def as_one_run(self) -> Run:
        """With the mean test score, so that unsealing it counts as one look."""
        return replace(
            self.runs[0], key=self.key, test_accuracy=t_interval(self.values("test_accuracy")).mean
        )

    def curves(self, metric: str) -> np.ndarray:
        """(runs, epochs), as far as all of them went: a mean of only those that lasted would flatter."""
        runs = self.scored or [max(self.runs, key=lambda run: len(run.history))]
        epochs = min(len(run.history) for run in runs)
        return np.array([[getattr(epoch, metric) for epoch in run.history[:epochs]] for run in runs], float)


Named = Mapping[str, Run | Sequence[Run] | Repeats]


def as_repeats(named: Named) -> dict[str, Repeats]:
    return {
        name: each
        if isinstance(each, Repeats)
        else Repeats((each,) if isinstance(each, Run) else tuple(each))
        for name, each in named.items()
    }


def show_estimate(found: Estimate | None, metric: str) -> str:
    if not found:
        return ""
    scale, shape, unit = (1, ".3f", "") if metric.endswith("loss") else (100, ".1f", "%")
    margin = f" ± {scale * found.margin:{shape}}" if found.count > 1 else ""
    return f"{scale * found.mean:{shape}}{unit}{margin}"


def show_difference(found: Estimate | None, metric: str = "val_accuracy") -> str:
    """Such as "+2.1 ± 3.0 points, within noise"."""
    if not found:
        return ""
    scale, digits, unit = (1, 3, "") if metric.endswith("loss") else (100, 1, " points")
    mean = f"{scale * found.mean:+z.{digits}f}".replace("-", "−")
    if math.isinf(found.margin):
        return f"{mean}{unit}, one run each"
    return f"{mean} ± {scale * found.margin:.{digits}f}{unit}" + ", within noise" * found.within_noise


def _draw(run: Run) -> tuple[int, int]:
    return run.experiment.seed, run.experiment.fold


def _value(run: Run, metric: str) -> float:
    return getattr(run if metric.startswith("test") else run.outcome, metric)


@lru_cache(maxsize=1024)
def _diverged(run: Run) -> bool:
    """A blow-up can also leave finite figures behind, which the diagnosis knows."""
    return run.diverged or diagnose_run(run).verdict == "diverged"
