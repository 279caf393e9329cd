"""Measure the opening scene and its five switches over five seeds."""

import argparse

import numpy as np

from models.config.scene import OPENING, SWITCHES, with_switches
from models.scheduling.runner import Runner


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="The first of the five.")
    first = parser.parse_args().seed
    experiments = {"Opening": OPENING} | {name: with_switches(name) for name in SWITCHES}
    with Runner() as runner:
        runs = runner.run_all([e.replace(seed=first + i) for e in experiments.values() for i in range(5)])
    loss, accuracy = (
        np.array([[getattr(epoch, name) for epoch in run.history] for run in runs]).reshape(
            len(experiments), 5, -1
        )
        for name in ("val_loss", "val_accuracy")
    )
    for name, own_loss, own_accuracy in zip(experiments, loss, accuracy, strict=True):
        rise, gain = own_loss[:, -1] / own_loss.min(axis=1) - 1, 100 * (own_accuracy - accuracy[0])[:, -1]
        print(
            f"{name:15} accuracy {own_accuracy[:, -1].mean():.1%}, {gain.mean():+.1f} points "
            f"({gain.min():+.1f} to {gain.max():+.1f}); last loss {own_loss[:, -1].mean():.2f}, "
            f"{rise.mean():.0%} above its lowest ({rise.min():.0%} to {rise.max():.0%}); "
            f"mean distance from the opening's loss curve {np.abs(own_loss - loss[0]).mean():.2f}"
        )


if __name__ == "__main__":
    main()
