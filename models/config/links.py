"""An experiment as the query of an address. Version 1 leaves out the settings that are at their defaults."""

from collections.abc import Mapping

from models.config.experiment import SETTINGS, Experiment
from models.errors import InputError

VERSION = "1"
_ADDED_BY_OTHERS = ("utm_", "fbclid", "gclid", "embed")  # mail programs and social sites tag links


def to_query(experiment: Experiment) -> dict[str, str]:
    values = experiment.to_dict().items()
    return {"v": VERSION} | {
        name: str(int(value) if isinstance(value, bool) else value) for name, value in values
    }


def from_query(query: Mapping[str, str]) -> Experiment | None:
    """None if the address names no experiment."""
    given = {
        name.replace("-", "_"): text for name, text in query.items() if not name.startswith(_ADDED_BY_OTHERS)
    }
    if not given:
        return None
    if given.pop("v", VERSION) != VERSION:
        raise InputError("It was made by a newer Overfit Lab. Update to open it.")
    if unknown := [name for name in given if name not in SETTINGS]:
        raise InputError(f"There is no setting called {unknown[0][:40]!r}.")
    return Experiment().replace(**{name: SETTINGS[name].parse(text) for name, text in given.items()})
