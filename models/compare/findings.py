"""What a comparison shows, in words. The text is plain, and may hold people's names for their runs."""

import math
from collections.abc import Sequence

from models.compare.repeats import Lines, show_estimate
from models.config.experiment import Experiment
from models.words import count, show_interval

_MOST_NAMES = 4
_FEW_IMAGES = 200


def ranked(lines: Lines) -> list[str]:
    """By validation accuracy. Lines that lost a run come last: their survivors would flatter them."""
    return sorted(lines, key=lambda name: (bool(lines[name].diverged), -lines[name].accuracy))


def rankable(lines: Lines) -> bool:
    trainable = [line.experiment for line in lines.values() if not line.failed or line.scored]
    return all(each.same_task(trainable[0]) for each in trainable)


def leaders(lines: Lines) -> list[str]:
    """The complete lines with the highest validation accuracy: several if they tie, none if unrankable."""
    if not rankable(lines):
        return []
    complete = {name: line.accuracy for name, line in lines.items() if line.complete}
    highest = max(complete.values(), default=math.nan)
    return [name for name, accuracy in complete.items() if accuracy == highest]


def best_of(lines: Lines) -> str:
    """The first of the leaders, or nothing."""
    return next(iter(leaders(lines)), "")


def summary(lines: Lines) -> str:
    if not rankable(lines):
        return "These runs are scored on different data or classes, so their accuracies cannot be ranked."
    if not (complete := {name: line for name, line in lines.items() if line.complete}):
        return ""
    groups = _by_experiment(lines)
    sentences = [_one_experiment({name: lines[name] for name in group}) for group in groups if len(group) > 1]
    losses = {tuple(line.values("val_loss")) for line in complete.values()}
    if len(losses) == 1 and len(groups) > 1 and len(complete) == len(lines):
        sentences.append("The results are identical: what differs between the runs has no effect here.")
    elif len(groups) > 1 or len(lines) == 1:
        sentences += _standings(lines)
    return " ".join(sentences)


def method(lines: Lines) -> str:
    """How to read the figures."""
    line = max(lines.values(), key=lambda each: len(each.runs))
    text = "Results are those of the weights that each run ended with."
    if len(line.runs) > 1:
        text += (
            f" ± is a 95% interval over {count(len(line.runs), line.unit)}. Differences are paired by "
            f"{line.unit}, and too close to call when their interval holds zero."
        )
    elif len(lines) > 1:
        text += " ± is a 95% margin for the luck of the validation images, but not for that of the seed."
    images = min(each.experiment.validation_images for each in lines.values())
    if images < _FEW_IMAGES:
        text += (
            f" With only {count(images, 'validation image')}, each is worth {100 / images:.1f} points, "
            "and other images could give another order."
        )
    return text


def quoted(names: Sequence[str]) -> str:
    """Such as “A”, “B” and “C”."""
    shown = [f"“{name}”" for name in names[:_MOST_NAMES]]
    if len(names) > _MOST_NAMES:
        shown.append(f"{len(names) - _MOST_NAMES} more")
    return _listed(shown)


def _listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else words[0]


def _by_experiment(lines: Lines) -> list[list[str]]:
    """The names, grouped where they differ in nothing but their seed or fold."""
    groups: dict[Experiment, list[str]] = {}
    for name, line in lines.items():
        if not line.failed:
            groups.setdefault(line.experiment.replace(seed=0, fold=0), []).append(name)
    return list(groups.values())


def _one_experiment(lines: Lines) -> str:
    text = f"{quoted(list(lines))} are one experiment"
    seeds = sorted({(line.original or line.experiment).seed for line in lines.values()})
    if len(seeds) > 1:
        text += f" at seeds {_listed([str(seed) for seed in seeds])}"
    if len({line.experiment for line in lines.values()}) > 1:
        return f"{text}, so any difference between them is chance."
    return f"{text}. Repeated alike, they give the same runs."


def _standings(lines: Lines) -> list[str]:
    tied = leaders(lines)
    best = lines[tied[0]]
    heading = "Highest validation accuracy"
    if any(run.state not in ("finished", "failed") for line in lines.values() for run in line.runs):
        heading += " so far"
    accuracy = f"{best.accuracy:.1%}" if len(tied) > 1 else show_estimate(best.estimate("val_accuracy"))
    names = f"a tie between {quoted(tied)}" if len(tied) > 1 else quoted(tied)
    sentences = [f"{heading}: {names}, {accuracy} on {count(len(best.runs), best.unit)}."]

    leads = {name: best.minus(line) for name, line in lines.items() if line.complete and name not in tied}
    if close := [name for name, lead in leads.items() if lead and lead.within_noise]:
        sentences.append(f"Too close to call: {quoted(close)}.")
    if lower := [name for name in leads if name not in close]:
        sentences.append(f"Clearly lower: {quoted(lower)}.")
    if len(best.runs) == 1:
        interval = show_interval(best.runs[0].accuracy_interval)
        sentences.insert(1, f"Its 95% interval is {interval}.")
        sentences.append("Use more seeds before trusting a small lead.")
    return sentences
