"""The data sets on offer, by name: the embedded ones, fetched public ones and people's own."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from models.archive import read_arrays
from models.data import collection
from models.data.dataset import Dataset
from models.data.public import PUBLIC, stored_path
from models.errors import Damaged, InputError
from models.home import HOST, delete

EMBEDDED = {"flowers": "Flowers", "digits": "Handwritten digits", "fashion": "Fashion"}


def available(owner: str = HOST) -> dict[str, str]:
    """The name and title of each data set that this owner can train on right now. No two titles are alike."""
    titles = EMBEDDED | {name: each.title for name, each in PUBLIC.items() if stored_path(name).exists()}
    for each in collection.owned_by(owner):
        titles[each.name] = each.title
        while list(titles.values()).count(titles[each.name]) > 1:
            titles[each.name] += " (yours)"
    return titles


def load(name: str) -> Dataset:
    """Never downloads, and never takes the name for a path."""
    path = _path(name)
    try:
        return _read(path, path.stat().st_mtime_ns)
    except (FileNotFoundError, Damaged) as error:
        if name in PUBLIC:
            delete(path)
            remedy = f"Run: overfitlab fetch {name}"
        elif name in EMBEDDED:
            remedy = "Install Overfit Lab again."
        else:
            remedy = collection.HOW_TO_MEND
        raise InputError(f"The stored copy of this data set is damaged. {remedy}") from error


def embedded_with(digest: str) -> Dataset | None:
    """A worker has its own copies of these, so they need not be sent to it."""
    for name in EMBEDDED:
        with suppress(Damaged, InputError):
            if digest in str(read_arrays(_path(name), only={"about"})["about"]):
                return load(name)
    return None


def remove(name: str, owner: str) -> None:
    """Delete one of this owner's collections."""
    collection.remove(name, owner)
    _read.cache_clear()


def name_for(name_or_path: str) -> str:
    """The data set that a command line means. Never call this with text from a browser."""
    known = name_or_path in EMBEDDED or name_or_path in PUBLIC or collection.NAME.fullmatch(name_or_path)
    path = Path(name_or_path)
    if name_or_path and not known and (path.name != name_or_path or path.exists()):
        from models.data.importing import import_path  # Pillow is slow to import

        return import_path(name_or_path).name
    _path(name_or_path)
    return name_or_path


def _path(name: str) -> Path:
    if name in EMBEDDED:
        return Path(__file__).parent / "embedded" / f"{name}.npz"
    if name in PUBLIC:
        if not stored_path(name).exists():
            from models.data.fetching import fetch  # so is Requests

            fetch(name, download=False)
        return stored_path(name)
    if found := collection.find(name):
        return found.data_path
    if collection.NAME.fullmatch(name):
        raise InputError(
            "That collection was removed or damaged, or was imported on another computer. Import it again."
        )
    raise InputError(
        f"There is no data set called {name[:40]!r}. Choose one of {', '.join([*EMBEDDED, *PUBLIC])}, "
        "or import your own."
    )


@lru_cache(maxsize=5)
def _read(path: Path, modified: int) -> Dataset:
    return Dataset.read(path)
