"""The playground's opening scene and its five switches. `benchmarks/scene.py` measures them over seeds."""

import itertools

from models.config.experiment import AUGMENTATION, Experiment, settings_in
from models.config.presets import PRESETS
from models.config.setting import Value

OPENING = Experiment(dataset="digits", train_size=150, learning_rate=0.005)

SWITCHES: dict[str, dict[str, Value]] = {
    "Dropout": {"dropout": 0.5},
    "Batch norm": {"batch_norm": True},
    "Regularisation": {"l2": 0.003},
    "More data": {"train_size": 600},
    "Augmentation": PRESETS["gentle"],
}
PENALTIES: dict[str, dict[str, Value]] = {
    "L1": {"l1": 0.0005, "l2": 0.0},
    "L2": {"l1": 0.0, "l2": 0.003},
    "Both": {"l1": 0.0005, "l2": 0.003},
}
_UP_FRONT = {"dropout", "batch_norm", "l1", "l2", "train_size", *(s.name for s in settings_in(AUGMENTATION))}


def with_switches(*names: str) -> Experiment:
    return OPENING.replace(**{setting: value for name in names for setting, value in SWITCHES[name].items()})


def every_combination() -> list[Experiment]:
    return [with_switches(*names) for count in range(6) for names in itertools.combinations(SWITCHES, count)]


def rehearsals() -> list[Experiment]:
    """Between them, these compile everything that the five switches can ask for."""
    sets = [(), ("Dropout", "Regularisation"), ("Batch norm", "Augmentation"), ("Dropout", "Batch norm")]
    return [with_switches(*names) for names in sets]


def natural_baseline(experiment: Experiment) -> Experiment:
    """What to compare with until somebody pins a run: the opening scene for its variants, else itself."""
    return OPENING if set(experiment.changes_from(OPENING)) <= _UP_FRONT else experiment
