"""The one change to try after a verdict."""

from collections.abc import Iterator
from typing import Any

from models.config.experiment import DEFAULT, SETTINGS, Experiment
from models.config.remedies import REMEDIES, remedies_to_try
from models.data.split import clamp_sizes
from models.diagnosis.verdicts import Diagnosis
from models.errors import InputError
from models.plan import plan
from models.results import Run
from models.words import mid_sentence

Idea = tuple[str, dict[str, Any]]

_MOST_IMAGES = 2_000  # beyond this a run is no longer a quick thing to try
_ENOUGH_REMEDIES = 3  # with this many on, more data comes before another


def next_step(run: Run, diagnosis: Diagnosis) -> tuple[str, Experiment] | None:
    """A button's label and the experiment it starts: the first idea that is new and valid."""
    for label, changes in _ideas(run, diagnosis):
        try:
            changed = run.experiment.replace(**changes)
            if "val_size" in changes:
                changed = clamp_sizes(changed)
            plan(changed)
        except InputError:
            continue
        if changed != run.experiment:
            return label, changed
    return None


def _ideas(run: Run, diagnosis: Diagnosis) -> Iterator[Idea]:
    now, verdict = run.experiment, diagnosis.verdict
    if any(note.kind == "small-validation" for note in diagnosis.notes) and now.folds == 1:
        yield "Validate on more images", {"val_size": max(now.val_size, DEFAULT.val_size)}
    if verdict == "diverged":
        yield "Scale the pixels", {"raw_pixels": False}
        yield _rate("Lower", min(now.learning_rate / 10, _usual_rate(now)))
    elif verdict == "overfitting":
        yield from _against_overfitting(now)
    elif verdict == "underfitting":
        yield from _against_underfitting(now)
    elif verdict == "still-improving" and run.state == "finished":
        if len(run.history) < now.epochs:
            yield "Double the patience", {"patience": 2 * now.patience, "min_delta": 0.0}
        if now.learning_rate <= _usual_rate(now) / 10:
            yield _rate("Raise", _usual_rate(now))
        epochs = min(max(2 * now.epochs, 10), int(SETTINGS["epochs"].high))
        yield f"Train for {epochs:,} epochs", {"epochs": epochs}
    elif verdict == "good-fit":
        yield from _more_data(now)
        yield "Check with another seed", {"seed": now.seed + 1}


def _against_overfitting(now: Experiment) -> Iterator[Idea]:
    if now.patience:
        yield "Restore the best weights", {"restore_best": True}
    if sum(remedy.is_on(now) for remedy in REMEDIES.values()) >= _ENOUGH_REMEDIES:
        yield from _more_data(now)
    for remedy in remedies_to_try(now):
        yield f"Add {mid_sentence(remedy.name)}", remedy.settings_for(now)


def _against_underfitting(now: Experiment) -> Iterator[Idea]:
    usual = _usual_rate(now)
    if now.label_noise > 0.5:
        yield "Use the true labels", {"label_noise": 0.0}
    yield "Scale the pixels", {"raw_pixels": False}
    if not usual / 5 <= now.learning_rate <= usual * 20:
        yield _rate("Raise" if now.learning_rate < usual else "Lower", usual)
    for name in ("l1", "l2", "dropout"):
        strength = REMEDIES[name].usual_for(now)[name]
        if getattr(now, name) > strength:
            yield f"Lower {mid_sentence(SETTINGS[name].label)} to {strength:g}", {name: strength}
    if now.optimizer == "adamw" and now.weight_decay > 1:
        yield "Lower the weight decay", {"weight_decay": DEFAULT.weight_decay}
    if not now.layers and (now.dense_width < DEFAULT.dense_width or now.width < DEFAULT.width):
        sizes = {name: max(getattr(now, name), getattr(DEFAULT, name)) for name in ("width", "dense_width")}
        yield "Widen the network", sizes
    batch_norm = REMEDIES["batch_norm"]  # the one remedy that also makes fitting easier
    for remedy in REMEDIES.values():
        if remedy.is_on(now) and remedy is not batch_norm:
            yield f"Turn {mid_sentence(remedy.name)} off", remedy.off
    yield "Switch to Adam", {"optimizer": "adam", "learning_rate": DEFAULT.learning_rate}
    yield "Add batch norm", batch_norm.settings_for(now)
    yield f"Train for {2 * now.epochs:,} epochs", {"epochs": 2 * now.epochs}


def _more_data(now: Experiment) -> Iterator[Idea]:
    if 2 * now.train_size <= _MOST_IMAGES:
        yield f"Train on {2 * now.train_size:,} images", {"train_size": 2 * now.train_size}


def _usual_rate(now: Experiment) -> float:
    return 0.03 if now.optimizer == "sgd" else DEFAULT.learning_rate


def _rate(verb: str, rate: float) -> Idea:
    rate = float(f"{rate:.2g}")
    return f"{verb} the learning rate to {rate:g}", {"learning_rate": rate}
