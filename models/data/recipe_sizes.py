"""Recipes at sizes other than their own."""

from models.config.experiment import Experiment
from models.config.recipes import RECIPES
from models.data.split import clamp_sizes


def to_fit(experiment: Experiment) -> Experiment:
    """Cut the sizes down to the data. Where training falls short, validation takes an eighth at most."""
    cut = clamp_sizes(experiment)
    if cut.train_size == experiment.train_size:
        return cut
    eighth = max(1, (cut.train_size + cut.val_size) // 8)
    return clamp_sizes(experiment.replace(val_size=min(cut.val_size, eighth)))


def rung(name: str, dataset: str, train_size: int, most_epochs: int) -> Experiment:
    """A recipe of the ladder at sizes that all its rungs share, and never above its published ones."""
    full = RECIPES[name].experiment(dataset=dataset, full_size=True)
    sizes = {"train_size": train_size, "val_size": max(500, train_size // 10), "epochs": most_epochs}
    return full.replace(**{setting: min(most, getattr(full, setting)) for setting, most in sizes.items()})
