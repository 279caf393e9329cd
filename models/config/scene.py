"""The playground's opening scene and its five switches. `benchmarks/scene.py` measures them over seeds."""

import itertools
from collections.abc import Mapping

from models.config.experiment import Experiment
from models.config.remedies import REMEDIES
from models.config.setting import Value

OPENING = Experiment(dataset="flowers", train_size=300, val_size=360, resolution=32, learning_rate=0.002)
DIGITS = Experiment(dataset="digits", train_size=150, learning_rate=0.005)
_OWN_TRAIN_SIZE = 1000  # all of a small collection, and a quick start on a large one

SWITCHES: dict[str, Mapping[str, Value]] = {
    "Dropout": REMEDIES["dropout"].usual_for(OPENING),
    "Batch norm": REMEDIES["batch_norm"].usual_for(OPENING),
    "L2 regularisation": REMEDIES["l2"].usual_for(OPENING),
    "More data": {"train_size": 4 * OPENING.train_size},
    "Augmentation": REMEDIES["augmentation"].usual_for(OPENING),
}
_UP_FRONT = {"dropout", "batch_norm", "l1", "l2", "train_size", *REMEDIES["augmentation"].off}


def scene_of(dataset: str) -> Experiment:
    """Where a data set starts: no remedy, and few enough images to overfit. Sizes may need cutting to fit."""
    if dataset == OPENING.dataset:
        return OPENING
    if dataset.startswith("own-"):
        return Experiment(dataset=dataset, train_size=_OWN_TRAIN_SIZE, learning_rate=OPENING.learning_rate)
    return (OPENING if dataset == "cifar10" else DIGITS).replace(dataset=dataset, resolution=0)


def moved(experiment: Experiment, dataset: str) -> Experiment:
    """On another data set, at its scene's sizes. What was at its usual strength takes the usual one there."""
    old, new = scene_of(experiment.dataset), scene_of(dataset)
    fresh = ["dataset", "classes", "resolution", "train_size", "val_size"]
    if experiment.learning_rate == old.learning_rate:
        fresh.append("learning_rate")
    changes = {name: getattr(new, name) for name in fresh}
    for remedy in REMEDIES.values():
        if remedy.is_on(experiment) and remedy.settings_for(experiment) == remedy.settings_for(old):
            changes |= remedy.settings_for(new)
    return experiment.replace(**changes)


def penalties(experiment: Experiment) -> dict[str, dict[str, Value]]:
    """The kinds of regularisation, at their usual strengths."""
    l1, l2 = REMEDIES["l1"], REMEDIES["l2"]
    return {
        "L1": {**l1.usual_for(experiment), **l2.off},
        "L2": {**l1.off, **l2.usual_for(experiment)},
        "Both": {**l1.usual_for(experiment), **l2.usual_for(experiment)},
    }


def with_switches(*names: str) -> Experiment:
    return OPENING.replace(**{setting: value for name in names for setting, value in SWITCHES[name].items()})


def every_combination() -> list[Experiment]:
    return [
        with_switches(*names)
        for count in range(len(SWITCHES) + 1)
        for names in itertools.combinations(SWITCHES, count)
    ]


def precompiled() -> list[Experiment]:
    """Between them, these compile and decode everything that the five switches can ask for."""
    sets = [(), ("Dropout", "L2 regularisation"), ("Batch norm", "Augmentation"), ("Dropout", "Batch norm")]
    return [with_switches(*names) for names in [*sets, ("More data",)]]


def is_variant(experiment: Experiment, scene: Experiment) -> bool:
    """Whether the two differ in nothing but the five switches."""
    return set(experiment.changes_from(scene)) <= _UP_FRONT


def natural_baseline(experiment: Experiment) -> Experiment:
    """What to compare with until somebody pins a run: these two scenes for their variants, else itself.

    Links leave this baseline out, so adding or changing a scene here would change what they show.
    """
    for scene in (OPENING, DIGITS):
        if is_variant(experiment, scene):
            return scene
    return experiment
