"""The remedies for overfitting. Switches, rankings, next steps and lessons all read this registry."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from models.config.experiment import DEFAULT, TRANSFORMS, Experiment
from models.config.presets import PRESETS
from models.config.setting import Value


@dataclass(frozen=True)
class Remedy:
    name: str
    explanation: str
    usual: Mapping[str, Value]  # the settings that turn it on, at its usual strength
    alternatives: tuple[str, ...] = ()  # other settings that turn it on
    options: tuple[str, ...] = ()  # settings that adjust it, and do nothing while it is off
    suggested: bool = True  # whether rankings and next steps try it without being asked
    tuned: Mapping[str, Mapping[str, Value]] = field(default_factory=dict)  # replaces `usual` on a data set

    @property
    def off(self) -> dict[str, Value]:
        """All of its settings, at their defaults."""
        return {name: getattr(DEFAULT, name) for name in (*self.usual, *self.alternatives, *self.options)}

    def usual_for(self, experiment: Experiment) -> Mapping[str, Value]:
        """The settings that turn it on, at the strength that suits the experiment's data set."""
        return self.tuned.get(experiment.dataset, self.usual)

    def is_on(self, experiment: Experiment) -> bool:
        return any(
            getattr(experiment, name) != getattr(DEFAULT, name) for name in (*self.usual, *self.alternatives)
        )

    def settings_for(self, experiment: Experiment) -> dict[str, Value]:
        """All of its settings: at the experiment's own strength, or at the usual one if it is off there."""
        own = {name: getattr(experiment, name) for name in self.off}
        return own if self.is_on(experiment) else {**own, **self.usual_for(experiment)}

    def turned_on(self, experiment: Experiment) -> Experiment:
        return experiment.replace(**self.settings_for(experiment))

    def turned_off(self, experiment: Experiment) -> Experiment:
        return experiment.replace(**self.off)


# In the order in which they are suggested.
REMEDIES = {
    "dropout": Remedy("Dropout", "Silences units at random.", {"dropout": 0.5}, options=("dropout_where",)),
    "augmentation": Remedy(
        "Augmentation",
        "Turns, shifts and zooms images.",
        PRESETS["gentle"],  # small moves that keep the label of any picture; a flip would not
        alternatives=TRANSFORMS,
        options=("fill", "augment_mode"),
        tuned={"flowers": PRESETS["photos"]},
    ),
    "early_stopping": Remedy(
        "Early stopping",
        "Stops once validation loss no longer falls.",
        {"patience": 10},
        options=("min_delta", "restore_best"),
    ),
    "l2": Remedy(
        "L2 regularisation", "Makes large weights costly.", {"l2": 0.003}, tuned={"flowers": {"l2": 0.01}}
    ),
    "batch_norm": Remedy(
        "Batch norm", "Rescales what each layer passes on, which steadies learning.", {"batch_norm": True}
    ),
    "l1": Remedy("L1 regularisation", "Drives many weights to zero.", {"l1": 0.0005}, suggested=False),
    "constraint": Remedy(
        "Weight constraint",
        "Limits the length of each filter or unit.",
        {"constraint": "max-norm"},
        options=("max_norm",),
        suggested=False,
    ),
}


def remedies_to_try(experiment: Experiment) -> list[Remedy]:
    """The suggested remedies, and any other that the experiment uses."""
    return [remedy for remedy in REMEDIES.values() if remedy.suggested or remedy.is_on(experiment)]


def without_remedies(experiment: Experiment) -> Experiment:
    return experiment.replace(**{name: off for each in REMEDIES.values() for name, off in each.off.items()})
