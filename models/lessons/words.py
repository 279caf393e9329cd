"""Sentences that stay true whichever way a run goes."""

from bisect import bisect
from collections.abc import Callable, Mapping
from dataclasses import replace

from models.config.experiment import Experiment
from models.lessons.figures import Network
from models.lessons.parts import Finding, View
from models.lessons.trained import Trained, gain
from models.results import accuracy_change
from models.words import figure, show_change

ACCURACY_OPTIONS = (
    "It falls by over 5 percentage points",
    "It stays within 5 points",
    "It rises by 5 points or more",
)
RISES = 2  # the last of them


def moved(before: str, after: str) -> str:
    """Two figures as they are written, so that the verb agrees with what the reader sees."""
    first, second = (float(text.rstrip("%").replace(",", "")) for text in (before, after))
    if first == second:
        return f"stayed at {after}"
    return f"{'rose' if second > first else 'fell'} from {before} to {after}"


def worth(before: Trained, after: Trained) -> str:
    """The change in validation accuracy, with its margin of error."""
    change = accuracy_change(before.run, after.run)
    return show_change(change) + (" (too close to call)" if change.within_noise else "")


def compared(before: Trained, after: Trained) -> str:
    """What a change did on the validation images."""
    accuracy = moved(f"{before.accuracy:.1%}", f"{after.accuracy:.1%}")
    text = f"Validation accuracy {accuracy}: {worth(before, after)}."
    if before.run.diverged and after.run.diverged:
        diverged = "Both runs"
    elif before.run.diverged or after.run.diverged:
        diverged = "The baseline" if before.run.diverged else "The new run"
    else:
        return f"{text} Validation loss {moved(figure(before.loss), figure(after.loss))}."
    return f"{text} {diverged} diverged: the loss grew until it was no longer a number."


def scores(trained: Trained) -> str:
    return (
        f"{trained.end.train_accuracy:.0%} on training images and {trained.accuracy:.0%} on validation images"
    )


def which_of_two(first: bool, second: bool) -> int:
    """The answer among the options "both", "only the first", "only the second" and "neither"."""
    return [(True, True), (True, False), (False, True), (False, False)].index((first, second))


def accuracy_answer(before: Trained, after: Trained) -> int:
    """Which of `ACCURACY_OPTIONS` came true."""
    return bisect([-5, 5], round(gain(before, after), 6))


def contrast(before: Trained, after: Trained) -> Finding:
    """The usual finding for one change, and the answer to a question with `ACCURACY_OPTIONS`."""
    fit = moved(f"{before.end.train_accuracy:.0%}", f"{after.end.train_accuracy:.0%}")
    return Finding(
        f"{compared(before, after)} Training accuracy {fit}.", answer=accuracy_answer(before, after)
    )


def resized(before: Trained, after: Trained) -> Finding:
    found = contrast(before, after)
    sizes = f"The parameters went from {before.plan.parameters:,} to {after.plan.parameters:,}."
    return Finding(f"{sizes} {found.words}", answer=found.answer)


def explained(answer: int, reason: str) -> Callable[[Trained, Trained], Finding]:
    """`contrast`, with a reason that is given only if the runs bear it out."""

    def finding(before: Trained, after: Trained) -> Finding:
        found = contrast(before, after)
        return Finding(f"{found.words} {reason}", answer=answer) if found.answer == answer else found

    return finding


def with_network(function: Callable[[Trained, Trained], Finding]) -> Callable[[Trained, Trained], Finding]:
    """The same finding, with the changed network drawn."""
    return lambda before, after: replace(
        function(before, after), figures=[Network("The changed network", after.plan)]
    )


def against(
    name: str,
    baseline: Experiment,
    changed: Mapping[str, Experiment],
    function: Callable[[Trained, Trained], Finding] = contrast,
) -> dict[str, View]:
    """A control's positions, each drawn over the same baseline."""
    return {label: View(function, [baseline, each], [name, label]) for label, each in changed.items()}
