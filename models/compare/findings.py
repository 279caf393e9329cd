"""What a comparison shows, in words. The text is plain, and may hold people's names for their runs."""

from collections.abc import Mapping

from models.compare.repeats import Repeats, show_estimate
from models.words import count

_MOST_NAMES = 4
_FEW_IMAGES = 200


def ranked(lines: Mapping[str, Repeats]) -> list[str]:
    """By validation accuracy. Lines that lost a run come last: their survivors would flatter them."""

    def standing(name: str) -> tuple[bool, float]:
        found = lines[name].estimate("val_accuracy")
        return not found or bool(lines[name].diverged), -round(found.mean, 9) if found else 0

    return sorted(lines, key=standing)


def best_of(lines: Mapping[str, Repeats]) -> str:
    return next((name for name in ranked(lines) if lines[name].complete), "")


def summary(lines: Mapping[str, Repeats]) -> str:
    complete = {name: line for name, line in lines.items() if line.complete}
    if not complete:
        return ""
    name = best_of(complete)
    best = complete.pop(name)
    if not all(best.same_task(line) for line in complete.values()):
        return "These runs are scored on different data or classes, so their accuracies cannot be ranked."
    if complete and all(line.values("val_loss") == best.values("val_loss") for line in complete.values()):
        return "These results are identical: what differs between the runs has no effect in this experiment."
    accuracy = show_estimate(best.estimate("val_accuracy"), "val_accuracy")
    so_far = " so far" * any(
        run.state not in ("finished", "failed") for e in lines.values() for run in e.runs
    )
    text = f"Highest validation accuracy{so_far}: “{name}”, {accuracy} on {count(len(best.runs), best.unit)}."
    if len(best.runs) == 1:
        share = best.values("val_accuracy")[0]
        margin = 196 * (share * (1 - share) / best.experiment.validation_images) ** 0.5
        return f"{text} That is good to ±{margin:.1f} points, so use more seeds before trusting a small lead."
    leads = {other: best.minus(line, "val_accuracy") for other, line in complete.items()}
    for label, within in (("Within noise of it", True), ("Clearly lower", False)):
        if names := [f"“{other}”" for other, lead in leads.items() if lead and lead.within_noise == within]:
            more = f" and {len(names) - _MOST_NAMES} more" * (len(names) > _MOST_NAMES)
            text += f" {label}: {', '.join(names[:_MOST_NAMES])}{more}."
    return text


def method(lines: Mapping[str, Repeats], *, bands: bool = False) -> str:
    """How to read the figures."""
    line = max(lines.values(), key=lambda each: len(each.runs))
    text = "Results are those of the weights that each run ended with."
    if len(line.runs) > 1:
        text += (
            f" ± is a 95% interval over {count(len(line.runs), line.unit)}. Differences are paired by "
            f"{line.unit}, and within noise when their interval holds zero."
        )
        text += f" A band runs from the lowest {line.unit} to the highest." * bands
    images = min(each.experiment.validation_images for each in lines.values())
    if images < _FEW_IMAGES:
        text += (
            f" With only {count(images, 'validation image')}, each is worth {100 / images:.1f} points, "
            "and other images could give another order."
        )
    return text
