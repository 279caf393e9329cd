"""A comparison as tables: the settings that differ with the results, and the histories as CSV."""

import csv
import io
import math
from collections.abc import Container, Iterable, Mapping, Sequence

from models.compare.repeats import Lines, Repeats, show_difference, show_estimate
from models.config.experiment import SETTINGS, TRANSFORMS, Experiment
from models.config.presets import preset_of
from models.config.setting import Value
from models.data import catalog, collection
from models.data.public import PUBLIC

Rows = list[dict[str, str]]


def show_value(name: str, value: Value) -> str:
    if name != "dataset":
        return SETTINGS[name].show(value)
    if found := PUBLIC.get(str(value)) or collection.find(str(value)):
        return found.title
    return catalog.EMBEDDED.get(str(value), f"Removed collection {str(value)[-4:]}")


def differing_settings(experiments: Sequence[Experiment]) -> dict[str, list[str]]:
    """Heading → each experiment's value. Transforms that are all presets take one column."""
    values = {name: [getattr(each, name) for each in experiments] for name in SETTINGS}
    names = [name for name in SETTINGS if len(set(values[name])) > 1]
    extra = {}
    if set(names) & set(TRANSFORMS):
        presets = [preset_of(each) or "" for each in experiments]
        if all(presets):
            names, extra = [name for name in names if name not in TRANSFORMS], {"Augmentation": presets}
    return {SETTINGS[name].label: [show_value(name, v) for v in values[name]] for name in names} | extra


def comparison_rows(
    lines: Lines, reference: str = "", revealed: Container[str] = (), *, settings: bool = True
) -> Rows:
    """Test scores appear only for the lines whose key is `revealed`. Empty columns are left out."""
    differing = differing_settings([line.experiment for line in lines.values()]) if settings else {}
    against = lines.get(reference) or next(iter(lines.values()))
    rows = []
    for index, (name, line) in enumerate(lines.items()):
        test = line.estimate("test_accuracy") if line.complete and line.key in revealed else None
        epochs = sorted({run.kept_epoch for run in line.scored})
        row = {
            "Run": name,
            "Status": line.status,
            "Validation accuracy": show_estimate(line.estimate("val_accuracy")),
            "Accuracy difference": _difference(line, against) if line.scored and len(lines) > 1 else "",
            "Test accuracy": show_estimate(test),
            "Validation loss": show_estimate(line.estimate("val_loss"), "val_loss"),
            "Training accuracy": show_estimate(line.estimate("train_accuracy")),
            "At epoch": f"{epochs[0]}–{epochs[-1]}" if len(epochs) > 1 else "".join(map(str, epochs)),
        }
        rows.append(row | {heading: cells[index] for heading, cells in differing.items()})
    filled = [heading for heading in rows[0] if any(row[heading] for row in rows)]
    return [{heading: row[heading] for heading in filled} for row in rows]


def _difference(line: Repeats, reference: Repeats) -> str:
    if line is reference:
        return "reference"
    if not line.experiment.same_task(reference.experiment):
        return "other data"
    return show_difference(line.minus(reference))


def histories_csv(lines: Lines) -> bytes:
    """One row for each epoch of each run, marked if it ended with those weights. No test score is in it."""
    folded = any(line.folds > 1 for line in lines.values())
    return _csv(
        {"run": name, "seed": run.experiment.seed}
        | ({"fold": run.experiment.fold} if folded else {})
        | vars(epoch)
        | {"kept_weights": int(epoch.epoch == run.kept_epoch)}
        for name, line in lines.items()
        for run in line.runs
        for epoch in run.history
    )


def _csv(records: Iterable[Mapping[str, object]]) -> bytes:
    """With a byte-order mark, without which Excel garbles accents."""
    text = io.StringIO()
    writer = csv.writer(text)
    for index, record in enumerate(records):
        if not index:
            writer.writerow(record)
        writer.writerow(map(_cell, record.values()))
    return text.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    if isinstance(value, str):
        return defused(value)
    return "nan" if isinstance(value, float) and not math.isfinite(value) else value


def defused(text: str, guard: str = "'") -> str:
    """A spreadsheet runs what starts like a formula, also after a semicolon where those divide cells."""
    starts = ("=", "+", "-", "@")
    return ";".join(
        guard + part if part.lstrip(' \t\r\n"').startswith(starts) else part for part in text.split(";")
    )
