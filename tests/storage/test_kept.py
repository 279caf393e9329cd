import errno
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from models.answers import packed
from models.compare.repeats import repeated
from models.compare.tables import comparison_rows
from models.data import catalog
from models.data.importing import Options, import_upload
from models.errors import InputError
from models.storage import cache, kept
from tests.drawn import pictures_in, zipped
from tests.made_up_runs import SMALL, details, made_up


def keep(owner="host", name="First", seed=0, size=10):
    return kept.keep(owner, name, made_up(SMALL.replace(seed=seed)), details(size))


def names(owner="host"):
    return [each.name for each in kept.owned_by(owner)]


def test_a_kept_run_outlives_the_cache_and_its_data_set(home):
    own = import_upload([("pets.zip", zipped(pictures_in("cat", "dog")))], "host", Options())
    run = made_up(SMALL.replace(dataset=own.name, train_size=8, val_size=2))
    answers = tuple(packed(*np.random.default_rng(each.epoch).random((2, 8, 2))) for each in run.history)
    run = cache.save(replace(run, answers=answers), details(), "data")
    kept.keep("host", "Pets", run, details())
    shutil.rmtree(home / "v1/cache")
    catalog.remove(own.name, "host")

    [found] = kept.owned_by("host")
    assert found.run == replace(run, cached=True, progress=1.0) and found.dataset_title == "pets"
    np.testing.assert_array_equal(kept.details("host", run.key).weights, details().weights)
    rows = comparison_rows(repeated({"Pets": found.run, "Digits": made_up()}))
    assert rows[0]["Validation accuracy"] == "80.0%" and rows[1]["Accuracy difference"] == "other data"
    assert "was removed" in repeated({"Pets": found.run}, "seed", 2, "Pets")["Pets"].status


def test_names_are_tidied_made_unique_and_changed():
    first = keep(name="  My\nrun\0 ")
    keep(name="My run", seed=1)
    assert names() == ["My run", "My run (2)"]
    kept.rename("host", first.key, "../Über")
    assert names() == ["../Über", "My run (2)"]
    for bad in (" ", "x" * 81):
        with pytest.raises(InputError, match="80 letters"):
            kept.rename("host", first.key, bad)
    kept.delete("host", first.key)
    assert names() == ["My run (2)"]


def test_owners_cannot_reach_each_others_runs():
    key = keep().key
    for owner, wanted in (("guest", key), ("../host", key), ("guest", f"../host/{key}")):
        assert names(owner) == [] and not kept.find(owner, wanted)
        kept.delete(owner, wanted)
        with pytest.raises(InputError, match="no such run"):
            kept.details(owner, wanted)
    assert names() == ["First"]


def test_a_guests_caps_hold_under_simultaneous_keeping(monkeypatch):
    monkeypatch.setattr(kept, "GUEST_RUNS", 3)
    with ThreadPoolExecutor(6) as pool:
        errors = [each.exception() for each in [pool.submit(keep, "guest", "Run", n) for n in range(6)]]
    assert len(set(names("guest"))) == 3 and sum("may keep 3 runs" in str(each) for each in errors) == 3
    monkeypatch.setattr(kept, "GUEST_BYTES", 2**20)
    with pytest.raises(InputError, match=r"needs 1\.5 MB"):
        keep("another guest", size=100_000)
    assert names("another guest") == [] and keep(size=100_000)


@pytest.mark.parametrize("damage", [lambda data: data[:200], lambda data: b"", lambda data: data[::-1]])
def test_a_damaged_run_is_reported_left_alone_and_mended_by_keeping_it_again(home, damage):
    key = keep().key
    path = home / f"v1/kept/host/{key}.npz"
    path.write_bytes(broken := damage(path.read_bytes()))
    keep(name="Second", seed=1)
    assert [(each.name, bool(each.run)) for each in kept.owned_by("host")] == [
        ("First", False),
        ("Second", True),
    ]
    with pytest.raises(InputError, match="“First” is damaged"):
        kept.details("host", key)
    assert path.read_bytes() == broken
    keep()
    assert kept.details("host", key)


def test_listing_reads_no_weights_and_a_lost_record_loses_only_the_name(home):
    key = keep(size=100_000).key
    with (home / f"v1/kept/host/{key}.npz").open("r+b") as file:
        file.seek(500_000)
        file.write(b"altered")
    (home / f"v1/kept/host/{key}.json").write_text("[")
    [found] = kept.owned_by("host")
    assert found.run.history == made_up().history and "name was lost" in found.name
    with pytest.raises(InputError, match="damaged"):
        kept.details("host", key)


def test_a_full_disk_loses_nothing(home, monkeypatch):
    key = keep().key

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    for seed in (0, 1):
        with pytest.raises(InputError, match="No space left"):
            keep(name="Other", seed=seed)
    assert names() == ["First"] and kept.details("host", key) and not list(home.rglob("*.partial"))


def test_only_a_whole_run_is_kept():
    with pytest.raises(InputError, match="finished"):
        kept.keep("host", "Half", replace(made_up(), state="stopped"), details())
    with pytest.raises(InputError, match="left the cache"):
        kept.keep("host", "Evicted", made_up(), None)
