"""A view as the query of an address. Version 1 leaves out the settings that are at their defaults."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from models.config.experiment import DEFAULT, SETTINGS, Experiment
from models.config.scene import natural_baseline
from models.config.setting import Value
from models.errors import InputError

VERSION = "1"
_ADDED_BY_OTHERS = ("utm_", "fbclid", "gclid", "embed")  # mail programs and social sites tag links


@dataclass(frozen=True)
class View:
    """What a visitor is working on, whichever page shows it."""

    experiment: Experiment
    baseline: Experiment
    wanted: Mapping[str, Value] = field(default_factory=dict)  # sizes as they were before shrinking to fit


def to_query(view: View) -> dict[str, str]:
    query = {"v": VERSION} | _written(view.experiment.to_dict())
    if view.baseline != natural_baseline(view.experiment):
        query |= _written(view.baseline.changes_from(view.experiment), "baseline.") or {"baseline": "same"}
    return query | _written(view.wanted, "wanted.")


def from_query(query: Mapping[str, str]) -> View | None:
    """None if the address names no experiment."""
    given = {
        name.replace("-", "_"): text for name, text in query.items() if not name.startswith(_ADDED_BY_OTHERS)
    }
    if not given:
        return None
    if given.pop("v", VERSION) != VERSION:
        raise InputError("It was made by a newer Overfit Lab. Update to open it.")
    pinned = given.pop("baseline", None)
    groups: dict[str, dict[str, Value]] = {"": {}, "baseline": {}, "wanted": {}}
    for name, text in given.items():
        group, _, setting = name.rpartition(".")
        known = ("train_size", "val_size") if group == "wanted" else SETTINGS
        if group not in groups or setting not in known:
            raise InputError(f"There is no setting called {name[:40]!r}.")
        groups[group][setting] = SETTINGS[setting].parse(text)
    experiment = DEFAULT.replace(**groups[""])
    if pinned or groups["baseline"]:
        return View(experiment, experiment.replace(**groups["baseline"]), groups["wanted"])
    return View(experiment, natural_baseline(experiment), groups["wanted"])


def _written(values: Mapping[str, Value], prefix: str = "") -> dict[str, str]:
    return {
        prefix + name: str(int(value) if isinstance(value, bool) else value) for name, value in values.items()
    }
