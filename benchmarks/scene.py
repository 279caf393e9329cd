"""Measure the opening scene and its five switches over seeds. They were chosen on seeds 100 to 102."""

import argparse

import numpy as np

from models.config.scene import OPENING, SWITCHES, with_switches
from models.scheduling.runner import Runner


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="The first one.")
    parser.add_argument("--seeds", type=int, default=5, help="How many.")
    arguments = parser.parse_args()
    seeds = range(arguments.seed, arguments.seed + arguments.seeds)
    experiments = {"Opening": OPENING} | {name: with_switches(name) for name in SWITCHES}
    with Runner() as runner:
        runs = runner.run_all([each.replace(seed=seed) for each in experiments.values() for seed in seeds])
    losses, accuracies, trained = (
        np.array([[getattr(epoch, name) for epoch in run.history] for run in runs]).reshape(
            len(experiments), len(seeds), -1
        )
        for name in ("val_loss", "val_accuracy", "train_accuracy")
    )
    for name, loss, accuracy, training in zip(experiments, losses, accuracies, trained, strict=True):
        gain = 100 * (accuracy - accuracies[0])[:, -1]
        print(
            f"{name:17} training {training[:, -1].mean():.1%}, validation {accuracy[:, -1].mean():.1%}, "
            f"{gain.mean():+.1f} points ({gain.min():+.1f} to {gain.max():+.1f}); validation loss "
            f"{loss.min(axis=1).mean():.2f} at epoch {loss.argmin(axis=1).mean() + 1:.0f}, "
            f"{loss[:, -1].mean():.2f} at the end ({loss[:, -1].min():.2f} to {loss[:, -1].max():.2f})"
        )


if __name__ == "__main__":
    main()
