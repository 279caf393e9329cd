"""One verdict on a pair of curves, for this app's runs and for anybody's history."""

import dataclasses
import math

from models.config.experiment import Experiment
from models.diagnosis.history import History, measured
from models.diagnosis.notes import notes_on
from models.diagnosis.trend import WIDE_GAP, Trend
from models.diagnosis.verdicts import Diagnosis, Evidence, judge, not_a_number, scores
from models.errors import InputError
from models.results import Run
from models.words import figure, percent

_ABSURD_LOSS = 1_000  # for a classifier; heavy L2 regularisation stays well below it
_HIGH_LOSS = 20  # for plain cross-entropy on scaled pixels


def diagnose(history: History, experiment: Experiment | None = None) -> Diagnosis:
    """`experiment` is given for this app's own runs, whose two curves are measured alike."""
    if broken := not_a_number(history):
        return broken
    if history.best_epoch is None or not measured(history.loss):
        return Diagnosis("still-improving", "No epoch has been measured yet.", Evidence(1, 1, "too early"))
    trend = Trend(history, history.epochs)
    diagnosis = _exploded(trend, measured(history.loss), _ABSURD_LOSS) or judge(trend)
    if diagnosis.verdict == "diverged":
        return diagnosis
    return dataclasses.replace(diagnosis, notes=notes_on(trend, experiment))


def diagnose_run(run: Run) -> Diagnosis:
    """The verdict on the weights that a run ended with, or has reached so far."""
    experiment = run.experiment
    history = History(
        loss=tuple(each.train_loss for each in run.history),
        val_loss=tuple(each.val_loss for each in run.history),
        accuracy=tuple(each.train_accuracy for each in run.history),
        val_accuracy=tuple(each.val_accuracy for each in run.history),
        classes=_classes(experiment),
        val_size=experiment.validation_images,
    )
    diagnosis = diagnose(history, experiment)
    if diagnosis.verdict == "diverged" or not run.history:
        return diagnosis
    # The running mean catches a blow-up inside an epoch; a penalty or raw pixels make it large by themselves.
    if experiment.l1 or experiment.l2:
        limit = math.inf
    else:
        limit = _ABSURD_LOSS if experiment.raw_pixels else _HIGH_LOSS
    within = {each.epoch: each.keras_loss for each in run.history}
    if explosion := _exploded(Trend(history, history.epochs), within, limit):
        return explosion
    if not run.active and 0 < run.kept_epoch < history.epochs:
        return _restored(run, history, diagnosis)
    return diagnosis


def _exploded(trend: Trend, losses: dict[int, float], limit: float) -> Diagnosis | None:
    """A blow-up can leave a dead network, whose curves look merely flat."""
    peak = max(losses, key=losses.__getitem__)
    if not trend.has_accuracy or losses[peak] < limit:
        return None
    if trend.train_accuracy.end > trend.chance + 0.05 and not (trend.constant_prediction and trend.underfit):
        return None
    text = (
        f"Training loss shot up to {figure(losses[peak])} during epoch {peak:,}, and the network has not "
        f"recovered: accuracy is {percent(trend.train_accuracy.values[-1])}. The steps are probably "
        "too large."
    )
    return Diagnosis("diverged", text, Evidence(peak, trend.last, "no recovery"))


def _restored(run: Run, history: History, curves: Diagnosis) -> Diagnosis:
    """Early stopping threw the last epochs away, so the verdict is on the epoch that it kept."""
    kept, outcome = run.kept_epoch, run.outcome
    trend = Trend(history, kept)
    text = f"Early stopping went back to epoch {kept:,}, where {scores(trend, kept)}."
    notes = tuple(note for note in notes_on(trend, run.experiment) if note.kind == "small-validation")
    restored = Diagnosis(
        "overfitting", text, Evidence(kept, history.epochs, "undone by early stopping"), notes
    )
    learned = max(outcome.train_accuracy, outcome.val_accuracy) >= trend.fitted_accuracy
    stopped = history.epochs < run.experiment.epochs
    if curves.verdict != "overfitting" and not (stopped and learned):
        return curves
    if outcome.train_accuracy - outcome.val_accuracy > WIDE_GAP + trend.margin / 2:
        return dataclasses.replace(restored, explanation=f"{text} The gap was already wide by then.")
    if not learned:
        return dataclasses.replace(
            restored, explanation=f"{text} It began to overfit before it had learned much."
        )
    reason = "Overfitting began" if curves.verdict == "overfitting" else "Validation loss made no real gain"
    text = f"{text} {reason} after that, and those epochs were discarded."
    return dataclasses.replace(restored, verdict="good-fit", explanation=text)


def _classes(experiment: Experiment) -> int:
    from models.data import catalog, split  # slow to import, and a history needs neither

    try:
        return len(split.chosen_classes(experiment, catalog.load(experiment.dataset)))
    except InputError:  # the data set has been removed since
        return 0
