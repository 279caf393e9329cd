"""A finished run, with what a lesson asks of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models.config.experiment import Experiment
from models.errors import InputError
from models.inspection.weights import kernels
from models.plan import Plan, plan
from models.results import Details, Epoch, Run
from models.scheduling import tasks
from models.scheduling.runner import Runner


@dataclass(frozen=True)
class Trained:
    run: Run
    runner: Runner

    @property
    def experiment(self) -> Experiment:
        return self.run.experiment

    @property
    def end(self) -> Epoch:
        """The figures of the weights that it ended with."""
        return self.run.outcome

    @property
    def best(self) -> Epoch:
        return self.run.best or self.end

    @property
    def accuracy(self) -> float:
        """On the validation images, like `loss`."""
        return self.end.val_accuracy

    @property
    def loss(self) -> float:
        return self.end.val_loss

    def curve(self, name: str) -> dict[float, float]:
        return {each.epoch: getattr(each, name) for each in self.run.history if each.finite}

    @cached_property
    def plan(self) -> Plan:
        return plan(self.experiment)

    @cached_property
    def details(self) -> Details:
        if details := self.runner.details(self.run):
            return details
        raise InputError("This run has left the cache. Press “Retrain live” to bring it back.")

    @property
    def right(self) -> np.ndarray:
        """Whether it gets each validation image right."""
        return np.frombuffer(self.run.val_correct, bool)

    @property
    def kernels(self) -> dict[str, np.ndarray]:
        return kernels(self.plan.layers, self.details.weights)

    def activations(self, layers: list[str], count: int) -> dict[str, np.ndarray]:
        """What these layers put out for the first validation images."""
        network = self.plan.layers, self.details.weights
        images = self.plan.split.val.take(slice(count))
        return self.runner.call(tasks.activations, *network, images, self.experiment.raw_pixels, layers)


def gain(before: Trained, after: Trained) -> float:
    """In points of validation accuracy."""
    return 100 * (after.accuracy - before.accuracy)


def gap(run: Trained) -> float:
    """Training accuracy less validation accuracy, in points."""
    return 100 * (run.end.train_accuracy - run.accuracy)


def loss_saved(before: Trained, after: Trained) -> float:
    return before.loss - after.loss
