"""Which remedy helps most: each alone and together, against twice the data. All choices are on validation."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from models.compare.change import what_changed
from models.compare.findings import ranked
from models.compare.repeats import Repeats, show_difference
from models.config.experiment import AUGMENTATION, DEFAULT, Experiment, settings_in
from models.config.scene import SWITCHES
from models.config.setting import Value
from models.data.split import fitted, size_limits
from models.errors import InputError
from models.plan import plan

PLAIN, ALL, HELPFUL, DOUBLED = "No remedy", "All together", "Helpful ones together", "Twice the data"
# The settings that make up each remedy, and its usual strength.
_REMEDIES: dict[str, tuple[tuple[str, ...], dict[str, Value]]] = {
    "Dropout": (("dropout", "dropout_where"), SWITCHES["Dropout"]),
    "Batch norm": (("batch_norm",), SWITCHES["Batch norm"]),
    "Weight penalty": (("l1", "l2"), SWITCHES["Regularisation"]),
    "Early stopping": (("patience", "min_delta", "restore_best"), {"patience": 10}),
    "Augmentation": (tuple(each.name for each in settings_in(AUGMENTATION)), SWITCHES["Augmentation"]),
    "Constraint": (("constraint", "max_norm"), {}),
}


def remedies_for(experiment: Experiment) -> dict[str, dict[str, Value]]:
    """Each remedy at the experiment's own strength, or at the usual one if it is off there."""
    on = {
        "Dropout": experiment.dropout,
        "Weight penalty": experiment.l1 or experiment.l2,
        "Early stopping": experiment.patience,
        "Augmentation": experiment.augmented,
        "Constraint": experiment.constraint != "none",
    }
    return {
        name: {setting: getattr(experiment, setting) for setting in settings}
        | ({} if on.get(name) else usual)
        for name, (settings, usual) in _REMEDIES.items()
        if usual or on[name]
    }


@dataclass(frozen=True)
class Trial:
    experiment: Experiment

    @cached_property
    def plain(self) -> Experiment:
        """No remedy, on no more than half of the images that there are to train on."""
        off = {name: getattr(DEFAULT, name) for settings, _ in _REMEDIES.values() for name in settings}
        plain = fitted(self.experiment.replace(folds=1, fold=0, **off))
        half = size_limits(plain)["train_size"] // 2
        if half < 2:
            raise InputError(
                "Doubling the data needs at least 4 training images. Import a larger collection."
            )
        plain = plain.replace(train_size=min(plain.train_size, half))
        plan(plain)
        return plain

    @cached_property
    def remedies(self) -> dict[str, dict[str, Value]]:
        return remedies_for(self.experiment)

    def first_round(self) -> dict[str, Experiment]:
        alone = {name: self._with([name]) for name in self.remedies}
        doubled = self.plain.replace(train_size=2 * self.plain.train_size)
        return {PLAIN: self.plain, DOUBLED: doubled, **alone, ALL: self._with(self.remedies)}

    def helpful(self, lines: Mapping[str, Repeats]) -> list[str]:
        """The remedies that raised the mean validation accuracy by themselves."""
        gains = {n: lines[n].minus(lines[PLAIN], "val_accuracy") for n in self.remedies if lines[n].complete}
        return [name for name, gain in gains.items() if gain and gain.mean > 0]

    def second_round(self, lines: Mapping[str, Repeats]) -> dict[str, Experiment]:
        helpful = self.helpful(lines)
        return {HELPFUL: self._with(helpful)} if 1 < len(helpful) < len(self.remedies) else {}

    def strengths(self, lines: Mapping[str, Repeats]) -> str:
        """What was tried, in words."""
        tried = [what_changed(self.plain, self._with([name])) for name in self.remedies]
        text = f"The remedies: {'; '.join(', '.join(changes) for changes in tried)}."
        if HELPFUL in lines:
            text += f" The helpful ones: {', '.join(self.helpful(lines)).lower()}."
        return text + " Remedies written into the layer list stay in every run." * bool(self.plain.layers)

    def _with(self, names: Iterable[str]) -> Experiment:
        return self.plain.replace(**{s: value for name in names for s, value in self.remedies[name].items()})


def winner(lines: Mapping[str, Repeats]) -> str:
    """More data is the yardstick, and no candidate. A tie goes to the simpler, which comes first."""
    return next((name for name in ranked(lines) if name != DOUBLED and lines[name].complete), "")


def conclusion(lines: Mapping[str, Repeats]) -> str:
    if not (best := winner(lines)):
        return "No candidate finished without diverging, so there is no ranking. Try a lower learning rate."
    gain, doubling = (lines[name].minus(lines[PLAIN], "val_accuracy") for name in (best, DOUBLED))
    if best == PLAIN:
        text = "No remedy raised validation accuracy here."
    elif not gain or not lines[PLAIN].complete:
        text = f"“{best}” scores highest. Without a remedy, training diverged or failed."
    elif gain.within_noise:
        text = f"No remedy is proved to help most. “{best}” scores highest: {show_difference(gain)}."
    else:
        close = [
            f"“{name}”"
            for name, line in lines.items()
            if name not in (best, DOUBLED) and line.complete
            if (lead := lines[best].minus(line, "val_accuracy")) and lead.within_noise
        ]
        text = f"“{best}” helps most: {show_difference(gain)} of validation accuracy."
        text += f" Its lead over {', '.join(close)} is within noise." * bool(close)
    alone = winner({name: line for name, line in lines.items() if name not in (PLAIN, ALL, HELPFUL)})
    if best in (ALL, HELPFUL) and alone and (own := lines[alone].minus(lines[PLAIN], "val_accuracy")):
        text += f" The best single remedy is “{alone}”: {show_difference(own)}."
    lead = lines[best].minus(lines[DOUBLED], "val_accuracy")
    if doubling and lead and lines[DOUBLED].complete:
        text += f" Twice the data gives {show_difference(doubling)}."
        if best != PLAIN:
            standing = "is within noise of" if lead.within_noise else "beats" if lead.mean > 0 else "trails"
            text += f" The winner {standing} that."
    return text
