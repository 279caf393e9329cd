"""The diagnosis on real runs whose kind is known from how they were set up.

python -m benchmarks.diagnosis_table [--seeds 100 101 102] [--keep FOLDER]
"""

import argparse
import dataclasses
import json
from collections import Counter
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any

from models.config.experiment import Experiment
from models.diagnosis.diagnosis import diagnose, diagnose_run
from models.diagnosis.history import History
from models.diagnosis.verdicts import TITLES, Verdict
from models.results import Epoch, Run

CASES: dict[str, tuple[Verdict, dict[str, Any]]] = {
    "few images": ("overfitting", {"train_size": 100, "learning_rate": 0.003}),
    "wrong labels": (
        "overfitting",
        {"train_size": 300, "label_noise": 0.3, "learning_rate": 0.003, "epochs": 30},
    ),
    "random labels": (
        "overfitting",
        {"train_size": 200, "label_noise": 1, "learning_rate": 0.003, "epochs": 30},
    ),
    "one unit": ("underfitting", {"width": 2, "dense_width": 1, "learning_rate": 0.01, "epochs": 40}),
    "crushing L2": ("underfitting", {"l2": 0.5, "learning_rate": 0.003, "epochs": 25}),
    "tiny steps": ("underfitting", {"learning_rate": 1e-6, "epochs": 15}),
    "cut short": ("still-improving", {"epochs": 4}),
    "small steps": ("still-improving", {"learning_rate": 1e-4, "epochs": 15}),
    "easy pair": (
        "good-fit",
        {"classes": "0 1", "train_size": 300, "val_size": 200, "l2": 0.01, "epochs": 40},
    ),
    "held by L2": ("good-fit", {"train_size": 1500, "l2": 0.01, "learning_rate": 0.003, "epochs": 35}),
    "stopped early": ("good-fit", {"train_size": 1500, "learning_rate": 0.003, "patience": 4}),
    "huge SGD steps": ("diverged", {"optimizer": "sgd", "learning_rate": 1e4, "epochs": 10}),
    "huge Adam steps": ("diverged", {"learning_rate": 10, "epochs": 10}),
}


def experiment_for(case: str, dataset: str, seed: int) -> Experiment:
    return Experiment(dataset=dataset, seed=seed, val_size=500).replace(**CASES[case][1])


def trained(experiment: Experiment, kept_at: Path | None = None) -> Run:
    if kept_at and kept_at.exists():
        saved = json.loads(kept_at.read_text())
        history = tuple(Epoch(*each) for each in saved["history"])
        return Run(experiment, "finished", history, kept_epoch=saved["kept_epoch"])
    from models.plan import plan
    from models.training.trainer import train

    run, _ = train(plan(experiment))
    if kept_at:
        rows = [dataclasses.astuple(each) for each in run.history]
        kept_at.write_text(json.dumps({"history": rows, "kept_epoch": run.kept_epoch}))
    return run


def as_keras_prints(run: Run) -> History:
    """All that a user's file would hold: no settings, and Keras's own figures."""
    names = ("keras_loss", "keras_val_loss", "keras_accuracy", "val_accuracy")
    loss, val_loss, accuracy, val_accuracy = (tuple(getattr(e, name) for e in run.history) for name in names)
    return History(loss, val_loss, accuracy, val_accuracy)


VIEWS: dict[str, Callable[[Run], Verdict]] = {
    "As a run": lambda run: diagnose_run(run).verdict,
    "As a Keras history": lambda run: diagnose(as_keras_prints(run)).verdict,
    "As losses alone": lambda run: (
        diagnose(dataclasses.replace(as_keras_prints(run), accuracy=(), val_accuracy=())).verdict
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[100, 101, 102])
    parser.add_argument("--keep", type=Path, help="an existing folder in which to save and reuse the runs")
    arguments = parser.parse_args()
    runs = []
    for case, dataset, seed in product(CASES, ("digits", "fashion"), arguments.seeds):
        kept_at = arguments.keep and arguments.keep / f"{case}-{dataset}-{seed}.json"
        runs.append((case, trained(experiment_for(case, dataset, seed), kept_at)))
    for view, judge in VIEWS.items():
        # A history does not say that weights were restored, so an early-stopped one has no known kind.
        found = [
            (case, judge(run)) for case, run in runs if view == "As a run" or not run.experiment.patience
        ]
        counts = Counter((CASES[case][0], verdict) for case, verdict in found)
        print(f"\n{view}: {sum(counts[kind, kind] for kind in TITLES)} of {len(found)}\n")
        print("| Set up as |", " | ".join(TITLES.values()), "|\n|" + "---|" * 6)
        for kind, title in TITLES.items():
            print(f"| {title} |", " | ".join(str(counts[kind, verdict]) for verdict in TITLES), "|")
        for (case, verdict), times in Counter(found).items():
            if verdict != CASES[case][0]:
                print(f"{case}: {verdict} ×{times}")


if __name__ == "__main__":
    main()
