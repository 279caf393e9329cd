"""The classic recipes' results, to set beside the published ones.

python -m benchmarks.recipes --mnist mnist.npz --cifar cifar10.zip --ladder-size 1000 --results recipes.jsonl

Both data sets are given by path, each with its official training and test images apart. Results are added
to the file as they finish, and those that it holds already are not trained again.
"""

import argparse
import dataclasses
import json
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from models.config.experiment import Experiment
from models.config.recipes import CIFAR, LADDER, RECIPES
from models.data import catalog
from models.data.dataset import TEST, TRAIN, VALIDATION, Dataset
from models.data.recipe_sizes import rung
from models.plan import plan

SEEDS = 12
Trial = tuple[str, Experiment, Dataset]


def official(path: str) -> Dataset:
    """All the official training images train, and half of the official test images validate."""
    imported = catalog.load(catalog.name_for(path))
    parts = np.where(imported.parts == TEST, TEST, TRAIN)
    for label in range(len(imported.classes)):
        parts[np.flatnonzero((parts == TEST) & (imported.labels == label))[::2]] = VALIDATION
    return dataclasses.replace(imported, parts=parts, digest="")


def trials(arguments: argparse.Namespace) -> Iterator[Trial]:
    mnist = catalog.load(catalog.name_for(arguments.mnist))
    for seed in range(SEEDS):
        yield (
            "hundred-digits",
            RECIPES["hundred-digits"].experiment(dataset="mnist").replace(seed=seed),
            mnist,
        )
    cifar = official(arguments.cifar)
    yield "plain", RECIPES["plain"].full, cifar
    for name in LADDER:
        most_epochs = arguments.large_kernel_epochs if name == "large-kernel" else 80
        yield name, rung(name, CIFAR, arguments.ladder_size, most_epochs), cifar


def measure(trial: Trial, results: Path, stopped: Callable[[], bool] = lambda: False) -> dict:
    from models.training.trainer import Training

    name, experiment, dataset = trial
    known = {"recipe": name, "settings": experiment.to_dict(), "data": dataset.digest}
    for row in map(json.loads, results.read_text().splitlines() if results.exists() else []):
        if known.items() <= row.items():
            return row
    started, training = time.process_time(), Training(plan(experiment, dataset), stopped)
    history = [vars(epoch) for epoch in training.epochs()]
    run, _ = training.finish()
    row = known | vars(run.outcome) | {"test_accuracy": run.test_accuracy, "history": history}
    row["core_seconds"] = time.process_time() - started
    with results.open("a") as file:
        print(json.dumps(row), file=file)
    return row


def report(rows: list[dict]) -> None:
    digits = [row for row in rows if row["recipe"] == "hundred-digits"]
    for figure in ("keras_accuracy", "train_accuracy", "test_accuracy"):
        values = [100 * row[figure] for row in digits]
        print(f"hundred-digits, {figure}: {statistics.mean(values):.1f} ± {statistics.stdev(values):.1f}")
    print(
        "\n| Recipe | Images | Epoch kept, of | Training | As `fit` prints | Validation | Its loss | Test |"
    )
    for row in rows[len(digits) :]:
        print(
            "| `{recipe}` | {size:,} | {epoch} of {run} | {train_accuracy:.1%} | {keras_accuracy:.1%} "
            "| {val_accuracy:.1%} | {val_loss:.2f} | {test_accuracy:.1%} |".format(
                **row, size=Experiment(**row["settings"]).train_size, run=len(row["history"])
            )
        )
    print(f"\n{sum(row['core_seconds'] for row in rows) / 60:.0f} core-minutes")


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--mnist", required=True, metavar="PATH")
    parser.add_argument("--cifar", required=True, metavar="PATH")
    parser.add_argument("--ladder-size", type=int, default=1000, metavar="N", help="Training images.")
    parser.add_argument("--large-kernel-epochs", type=int, default=80, metavar="N", help="The slowest rung.")
    parser.add_argument("--results", type=Path, required=True, metavar="FILE")
    return parser.parse_args()


if __name__ == "__main__":
    given = options()
    report([measure(trial, given.results) for trial in trials(given)])
