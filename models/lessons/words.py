"""Sentences that stay true whichever way a run goes."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from models.config.experiment import Experiment
from models.lessons.parts import Finding, View
from models.lessons.trained import Trained, gain
from models.words import figure

ACCURACY_OPTIONS = (
    "It falls by over 5 percentage points",
    "It stays within 5 points",
    "It rises by 5 points or more",
)
FALLS, STAYS, RISES = range(3)


def margin(accuracy: float, images: int) -> float:
    """Of an accuracy, at 95%."""
    return 1.96 * math.sqrt(accuracy * (1 - accuracy) / images)


def within_margin(before: Trained, after: Trained) -> bool:
    """Both runs are scored on the same images, so the margin is that of the change, image by image."""
    changes = after.right.astype(int) - before.right
    return bool(abs(changes.mean()) <= 1.96 * np.std(changes) / math.sqrt(len(changes)))


def moved(before: str, after: str) -> str:
    """Two figures as they are written, so that the verb agrees with what the reader sees."""
    first, second = (float(text.rstrip("%").replace(",", "")) for text in (before, after))
    if first == second:
        return f"stayed at {after}"
    return f"{'rose' if second > first else 'fell'} from {before} to {after}"


def compared(before: Trained, after: Trained) -> str:
    """What a change did on the validation images."""
    doubt = (
        ", which is within the margin of error"
        if gain(before, after) and within_margin(before, after)
        else ""
    )
    text = f"Validation accuracy {moved(f'{before.accuracy:.1%}', f'{after.accuracy:.1%}')}{doubt}."
    if before.run.diverged or after.run.diverged:
        which = (
            "Both runs"
            if before.run.diverged == after.run.diverged
            else "The baseline"
            if before.run.diverged
            else "The new run"
        )
        return f"{text} {which} blew up: the loss grew until it was no longer a number."
    return f"{text} Validation loss {moved(figure(before.loss), figure(after.loss))}."


def scores(trained: Trained) -> str:
    return (
        f"{trained.end.train_accuracy:.0%} on its training images and {trained.accuracy:.0%} on unseen ones"
    )


def by_size(value: float, *steps: float) -> int:
    """The option that a value falls in, given the rising boundaries between options."""
    return sum(value >= step for step in steps)


def accuracy_answer(before: Trained, after: Trained) -> int:
    """Which of `ACCURACY_OPTIONS` came true."""
    return by_size(round(gain(before, after), 6), -5, 5)


def contrast(before: Trained, after: Trained) -> Finding:
    """The usual finding for one change, and the answer to a question with `ACCURACY_OPTIONS`."""
    fit = moved(f"{before.end.train_accuracy:.0%}", f"{after.end.train_accuracy:.0%}")
    return Finding(
        f"{compared(before, after)} Training accuracy {fit}.", answer=accuracy_answer(before, after)
    )


def explained(answer: int, reason: str) -> Callable[[Trained, Trained], Finding]:
    """`contrast`, with a reason that is given only if the runs bear it out."""

    def finding(before: Trained, after: Trained) -> Finding:
        found = contrast(before, after)
        return Finding(f"{found.words} {reason}", answer=answer) if found.answer == answer else found

    return finding


def against(
    name: str,
    baseline: Experiment,
    changed: Mapping[str, Experiment],
    function: Callable[[Trained, Trained], Finding] = contrast,
) -> dict[str, View]:
    """A control's positions, each drawn over the same baseline."""
    return {label: View(function, [baseline, each], [name, label]) for label, each in changed.items()}
