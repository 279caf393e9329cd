"""Windows's rule, imitated: a file that is open can be neither replaced nor deleted."""

import errno
import os
import threading

import psutil
import pytest

from models import home
from models.errors import InputError
from models.home import HOST
from models.storage import cache, kept
from tests.storage.test_cache import finished


@pytest.fixture(autouse=True)
def refusals(monkeypatch):
    """Is set when a change has been refused."""
    refused = threading.Event()

    def strict(change):
        def checked(*paths, **options):
            if {str(path) for path in paths} & {file.path for file in psutil.Process().open_files()}:
                refused.set()
                raise PermissionError(errno.EACCES, "Access is denied")
            return change(*paths, **options)

        return checked

    for name in ("replace", "unlink"):
        monkeypatch.setattr(os, name, strict(getattr(os, name)))
    return refused


@pytest.fixture
def kept_run():
    run, details = finished()
    key = kept.keep(HOST, "Mine", cache.save(run, details, "data"), details).key
    assert kept.details(HOST, key)
    return home.folder("kept") / HOST / f"{key}.json"


@pytest.mark.parametrize(
    ("change", "names"),
    [(lambda key: kept.rename(HOST, key, "New"), ["New"]), (lambda key: kept.delete(HOST, key), [])],
)
def test_a_change_waits_for_a_reader(kept_run, refusals, change, names):
    with kept_run.open("rb") as reader:
        threading.Thread(target=lambda: (refusals.wait(30), reader.close())).start()
        change(kept_run.stem)
    assert refusals.is_set()
    assert [each.name for each in kept.owned_by(HOST)] == names


def test_a_file_that_stays_open_gives_a_message_and_loses_nothing(kept_run, monkeypatch):
    monkeypatch.setattr(home, "_PAUSES", (0,))
    with kept_run.open("rb"), pytest.raises(InputError, match="Access is denied"):
        kept.rename(HOST, kept_run.stem, "New")
    with kept_run.with_suffix(".npz").open("rb"), pytest.raises(InputError, match="Access is denied"):
        kept.delete(HOST, kept_run.stem)
    assert [(each.name, bool(each.run)) for each in kept.owned_by(HOST)] == [("Mine", True)]
    assert not list(kept_run.parent.glob("*.partial"))


def test_eviction_passes_over_a_run_that_is_being_read(monkeypatch):
    paths = [home.folder("cache") / f"{cache.save(*finished(seed), 'data').key}.npz" for seed in range(2)]
    for age, path in enumerate(paths):
        os.utime(path, (age, age))
    monkeypatch.setenv("OVERFITLAB_CACHE_MB", "1")
    with paths[1].open("rb"):
        saved = cache.save(*finished(2), "data")
    assert not saved.message and cache.load(saved.key)
    assert [path.exists() for path in paths] == [False, True]
