"""What else the curves show, beside the verdict."""

from dataclasses import dataclass

from models.config.experiment import Experiment
from models.diagnosis.trend import Trend
from models.words import count, figure, percent, show_interval

WIDE_MARGIN = 0.06


@dataclass(frozen=True)
class Note:
    kind: str
    title: str
    text: str
    lesson: int


def notes_on(trend: Trend, experiment: Experiment | None) -> tuple[Note, ...]:
    """`experiment` is given for this app's own runs, whose two curves are measured alike."""
    found = (
        _overconfidence(trend),
        _small_validation(trend, known=experiment is not None),
        _validation_better(trend, experiment),
        _never_improved(trend) if experiment is None else None,
        _noisy(trend),
    )
    return tuple(note for note in found if note)


def _overconfidence(trend: Trend) -> Note | None:
    accuracy, best = trend.val_accuracy, trend.best
    if not (trend.turned_up and accuracy) or trend.barely_learned or accuracy.end < 1.5 * trend.chance:
        return None
    if accuracy.end < accuracy.level(best) - 0.015:
        return None
    text = (
        f"Validation loss rose, yet validation accuracy held: {percent(accuracy.at(best))} at epoch {best:,} "
        f"and {percent(accuracy.values[-1])} at the end. The network is not wrong more often; it is more "
        "sure of its wrong answers. That matters if you rely on its probabilities."
    )
    return Note("overconfidence", "Overconfident", text, 2)


def _small_validation(trend: Trend, known: bool) -> Note | None:
    if not trend.interval or trend.interval.margin < WIDE_MARGIN:
        return None
    size = trend.history.val_size
    opening = (
        f"With {count(size, 'validation image')},"
        if known
        else f"Validation accuracy moves in steps of 1/{size}, which suggests only {size} examples. If so,"
    )
    text = (
        f"{opening} an accuracy of {percent(trend.val_accuracy.values[-1])} could really be anything from "
        f"{show_interval(trend.interval)} (95% interval). The verdict and the best epoch may be down to luck."
    )
    return Note("small-validation", "Validation set too small to judge", text, 3)


def _validation_better(trend: Trend, experiment: Experiment | None) -> Note | None:
    train, val = trend.train.at(trend.val.epochs[-1]), trend.val.values[-1]
    if min(train - val, trend.train.end - trend.val.end) < 0.05 * trend.scale or train <= val:
        return None
    if experiment is None:
        why = (
            "Keras measures training loss with dropout and augmentation on, and averages it over the epoch "
            "while the network is still learning; validation comes afterwards, with both off. If that does "
            "not explain it, the validation set may be easier, or share examples with the training set."
        )
    elif experiment.label_noise:
        why = (
            f"{percent(experiment.label_noise)} of the training labels were redrawn at random, and the "
            "network is marked against those. The validation labels are all true."
        )
    else:
        why = (
            "Both are measured alike here, with dropout and augmentation off, so the validation images "
            "happen to be easier for this network than the training images."
        )
    text = f"Validation loss ({figure(val)}) is below training loss ({figure(train)}). {why}"
    return Note("validation-better", "Validation better than training", text, 2)


def _never_improved(trend: Trend) -> Note | None:
    if not trend.turned_up or trend.turn != trend.val.epochs[0]:
        return None
    text = (
        "Validation loss was at its best from the start. The network may have learned all it could in one "
        "epoch, but check too that both sets are prepared and labelled alike, that the data was shuffled "
        "before the split, and that batch norm's moving averages have had enough steps to settle."
    )
    return Note("never-improved", "Validation never improved", text, 3)


def _noisy(trend: Trend) -> Note | None:
    val = trend.val
    if val.values[-1] - val.end > max(0.3 * max(trend.scale, val.end), 4 * val.noise):
        text = (
            f"Validation loss jumped to {figure(val.values[-1])} at the very end, from about "
            f"{figure(val.end)}. The verdict follows the trend, but the last weights are worse than that."
        )
        return Note("last-epoch-spike", "The last epoch is a spike", text, 7)
    if val.noise > 0.15 * max(trend.scale, val.end) > 0:
        text = (
            f"Validation loss jumps by about {figure(val.noise)} from one epoch to the next, so its lowest "
            "point is partly luck. A lower learning rate, larger batches or more validation data steady it."
        )
        return Note("noisy", "Noisy validation curve", text, 3)
    return None
