"""The playground's opening scene and its five switches. `benchmarks/scene.py` measures them over seeds."""

import itertools
from collections.abc import Mapping

from models.config.experiment import Experiment
from models.config.remedies import REMEDIES
from models.config.setting import Value

OPENING = Experiment(dataset="digits", train_size=150, learning_rate=0.005)

SWITCHES: dict[str, Mapping[str, Value]] = {
    "Dropout": REMEDIES["dropout"].usual,
    "Batch norm": REMEDIES["batch_norm"].usual,
    "Regularisation": REMEDIES["l2"].usual,
    "More data": {"train_size": 600},
    "Augmentation": REMEDIES["augmentation"].usual,
}
PENALTIES: dict[str, dict[str, Value]] = {
    "L1": {**REMEDIES["l1"].usual, **REMEDIES["l2"].off},
    "L2": {**REMEDIES["l1"].off, **REMEDIES["l2"].usual},
    "Both": {**REMEDIES["l1"].usual, **REMEDIES["l2"].usual},
}
_UP_FRONT = {"dropout", "batch_norm", "l1", "l2", "train_size", *REMEDIES["augmentation"].off}


def with_switches(*names: str) -> Experiment:
    return OPENING.replace(**{setting: value for name in names for setting, value in SWITCHES[name].items()})


def every_combination() -> list[Experiment]:
    return [
        with_switches(*names)
        for count in range(len(SWITCHES) + 1)
        for names in itertools.combinations(SWITCHES, count)
    ]


def precompiled() -> list[Experiment]:
    """Between them, these compile everything that the five switches can ask for."""
    sets = [(), ("Dropout", "Regularisation"), ("Batch norm", "Augmentation"), ("Dropout", "Batch norm")]
    return [with_switches(*names) for names in sets]


def natural_baseline(experiment: Experiment) -> Experiment:
    """What to compare with until somebody pins a run: the opening scene for its variants, else itself."""
    return OPENING if set(experiment.changes_from(OPENING)) <= _UP_FRONT else experiment
