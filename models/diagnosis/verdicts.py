"""The five verdicts, the order in which they are tried, and the words for each."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from models.diagnosis.history import History, measured
from models.diagnosis.notes import Note
from models.diagnosis.trend import Trend
from models.words import count, figure, percent

Verdict = Literal["overfitting", "underfitting", "still-improving", "good-fit", "diverged"]

TITLES: dict[Verdict, str] = {
    "overfitting": "Overfitting",
    "underfitting": "Underfitting",
    "still-improving": "Still improving",
    "good-fit": "Good fit",
    "diverged": "Diverged",
}
_LESSONS: dict[Verdict, tuple[int, ...]] = {
    "overfitting": (2, 7, 5, 11, 8, 10),
    "underfitting": (2, 6, 9),
    "still-improving": (2, 7),
    "good-fit": (2, 3, 12),
    "diverged": (2, 9),
}


class Evidence(NamedTuple):
    """The span of epochs, counted from 1, to mark on the loss chart."""

    first: int
    last: int
    label: str


@dataclass(frozen=True)
class Diagnosis:
    verdict: Verdict
    explanation: str
    evidence: Evidence
    notes: tuple[Note, ...] = ()

    @property
    def title(self) -> str:
        return TITLES[self.verdict]

    @property
    def summary(self) -> str:
        """The explanation's first claim."""
        return re.split(r"\. |\.$|, while |, and (?=accuracy is)", self.explanation)[0] + "."

    @property
    def lessons(self) -> tuple[int, ...]:
        """The numbers of the lessons that apply, the most useful first."""
        return tuple(dict.fromkeys((*_LESSONS[self.verdict], *(note.lesson for note in self.notes))))


def judge(trend: Trend) -> Diagnosis:
    train, val, best, last = trend.train, trend.val, trend.best, trend.last
    end, level = val.epochs[-1], min(trend.stalled_since, trend.recent)
    if trend.climbed:
        low = train.epochs[train.values.index(min(train.values))]
        text = (
            f"Training loss climbed from {figure(train.at(low))} at epoch {low:,} to "
            f"{figure(train.values[-1])}. Overfitting never does that: the steps are probably too large."
        )
        return Diagnosis("diverged", text, Evidence(low, last, "loss climbs"))
    if len(val.values) < 3:
        text = (
            f"It is too early to tell: validation has been measured for {count(len(val.values), 'epoch')}, "
            f"and its loss is {figure(val.values[-1])}. A trend takes at least three."
        )
        return Diagnosis("still-improving", text, Evidence(1, last, "too early to tell"))
    if trend.turned_up and not trend.barely_learned and best < end:
        text = (
            f"Validation loss was lowest at epoch {best:,} ({figure(val.at(best))}) and has risen to "
            f"{figure(val.values[-1])}, while training loss went from {figure(train.at(best))} to "
            f"{figure(train.at(end), beside=val.values[-1])}. The network is learning details that do not "
            "carry over to new data."
        )
        return Diagnosis("overfitting", text, Evidence(best, last, "validation loss rises"))
    if trend.falling and not trend.constant_prediction:
        before, after = val.at(trend.recent), val.values[-1]
        if after >= before:  # the trend falls, though these two epochs hide it
            before, after = val.level(trend.recent), val.end
        text = (
            f"Validation loss is still falling: from about {figure(before)} at epoch {trend.recent:,} to "
            f"{figure(after)} near the end. More epochs should help."
        )
        return Diagnosis("still-improving", text, Evidence(trend.recent, last, "still falling"))
    if trend.wide_gap or trend.gap_widening:
        text = (
            f"Validation loss has stalled near {figure(val.end)}, and {scores(trend, end)}. What the "
            "network has learned lately does not carry over to new data."
        )
        return Diagnosis("overfitting", text, Evidence(level, last, "stalled, with a wide gap"))
    if trend.training_ahead and not trend.constant_prediction:
        text = (
            f"Training loss is still falling ({figure(train.at(trend.recent))} to {figure(train.at(end))} "
            f"since epoch {trend.recent:,}), but validation loss has not clearly followed. It is too early "
            "to tell a pause from the start of overfitting."
        )
        return Diagnosis("still-improving", text, Evidence(trend.recent, last, "too early to tell"))
    if trend.underfit:
        return Diagnosis("underfitting", _why_underfit(trend), Evidence(level, last, "both losses stay high"))
    text = f"Validation loss has levelled off near {figure(val.end)}, and {scores(trend, end)}."
    if trend.gap > 0.03 or val.end - train.end > 0.25 * trend.scale:
        text += " Some gap is normal, and validation loss shows no clear rise."
    if not trend.has_accuracy:
        text += " Losses alone cannot say whether that level is good: compare it with a constant guess."
    return Diagnosis("good-fit", text, Evidence(level, last, "levelled off"))


def scores(trend: Trend, epoch: int) -> str:
    if not trend.has_accuracy:
        return f"training loss is {figure(trend.train.at(epoch), beside=trend.val.end)}"
    train, val = trend.train_accuracy.at(epoch), trend.val_accuracy.at(epoch)
    return f"accuracy is {percent(train)} in training and {percent(val)} in validation"


def _why_underfit(trend: Trend) -> str:
    if trend.constant_prediction:
        return (
            f"Validation accuracy is stuck at exactly {percent(trend.val_accuracy.values[-1])}. The network "
            "seems to give the same answer every time, so it has learned nothing about its inputs."
        )
    if trend.guessing_among and not trend.has_accuracy:
        return (
            f"Both losses sit at {figure(trend.val.end)}, which is the cross-entropy of an even guess among "
            f"{trend.guessing_among} classes. If that is your loss, the network has learned nothing."
        )
    first, last = trend.train.values[0], trend.train.values[-1]
    symptom = (
        scores(trend, trend.last)
        if trend.has_accuracy
        else f"training loss only went from {figure(first)} to {figure(last)}"
    )
    return (
        f"The network does poorly even on the data it trains on: {symptom}, and validation loss has all but "
        "stopped falling. It may be too small, held back too hard, or learning at the wrong rate."
    )


def not_a_number(history: History) -> Diagnosis | None:
    """A loss that ends as nan or infinity. One that recovers is only a spike."""
    for name, series in (("Training", history.loss), ("Validation", history.val_loss)):
        sound = max(measured(series), default=0)
        first = next((i for i, loss in enumerate(series[sound:], sound + 1) if loss is not None), 0)
        if first:
            cause = (
                "The usual cause is a learning rate that is too high; unscaled or missing inputs do it too."
                if name == "Training"
                else "Training loss is still a number, so look for missing or extreme validation values."
            )
            text = f"{name} loss stopped being a number at epoch {first:,}. {cause}"
            start = min(history.best_epoch or first, first)
            return Diagnosis("diverged", text, Evidence(start, history.epochs, "loss blows up"))
    return None
