import errno
import os
import subprocess
import sys
import time

import numpy as np
import pytest

from models import home
from models.config.experiment import Experiment
from models.results import Details, Epoch, Run
from models.storage import cache
from tests.server import ROOT


def finished(seed=0):
    rng = np.random.default_rng(seed)
    weights = [rng.random(10_000, "float32") for _ in range(12)]
    run = Run(
        Experiment(seed=seed),
        "finished",
        (Epoch(1, *rng.random(7).tolist()),),
        device="CPU",
        kept_epoch=1,
        val_correct=bytes([1, 0, 1, 0]),
    )
    return run, Details(weights, weights[::-1], rng.random((5, 3)), rng.random((4, 3)), np.ones((1, 5), "u2"))


def test_a_run_comes_back_whole_and_only_for_its_own_data_and_engine():
    run, details = finished()
    found, arrays = cache.load(cache.save(run, details, "data").key)
    assert found.cached
    assert (found.experiment, found.history) == (run.experiment, run.history)
    assert found.val_correct == run.val_correct
    assert np.array_equal(arrays.weights, details.weights)
    assert np.array_equal(arrays.best_weights, details.best_weights)
    assert cache.find(run.experiment, "data", ["GPU", "CPU"])
    assert not cache.find(run.experiment, "other data", ["CPU"])
    assert not cache.find(run.experiment, "data", ["GPU"])


@pytest.mark.parametrize(
    "damage",
    [
        lambda b: b"",
        lambda b: b[: len(b) // 2],
        lambda b: b"junk" * 99,
        lambda b: b[:9000] + b"????" + b[9004:],
    ],
)
def test_a_damaged_entry_counts_as_missing(damage):
    key = cache.save(*finished(), "data").key
    path = home.folder("cache") / f"{key}.npz"
    os.utime(path, (time.time() - 9,) * 2)
    assert cache.find(Experiment(), "data", ["CPU"])
    path.write_bytes(damage(path.read_bytes()))
    assert cache.load(key) is None
    assert cache.find(Experiment(), "data", ["CPU"]) is None


def test_the_least_recently_used_runs_are_evicted(monkeypatch):
    monkeypatch.setenv("OVERFITLAB_CACHE_MB", "3")
    keys = [cache.save(*finished(seed), "data").key for seed in range(3)]
    for age, key in enumerate(keys):
        os.utime(home.folder("cache") / f"{key}.npz", (age, age))
    cache.find(Experiment(seed=0), "data", ["CPU"])
    keys.append(cache.save(*finished(3), "data").key)
    assert [bool(cache.load(key)) for key in keys] == [True, False, True, True]


def test_a_full_disk_gives_a_message_and_harms_nothing(monkeypatch):
    key = cache.save(*finished(), "data").key

    def write_until_full(file, *_):
        file.write(b"half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(cache, "write_run", write_until_full)
    assert "No space left" in cache.save(*finished(), "data").message
    assert [path.stem for path in home.folder("cache").iterdir()] == [key]
    assert cache.load(key)


def test_a_process_killed_while_writing_leaves_the_earlier_file():
    key = cache.save(*finished(), "data").key
    script = f"""
import os
from models import home
with home.atomic_write(home.folder("cache") / "{key}.npz") as file:
    file.write(b"half"); file.flush(); os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == -9
    assert cache.load(key)
    [partial] = home.folder("cache").glob("*.partial")
    os.utime(partial, (0, 0))
    cache.save(*finished(1), "data")
    assert not partial.exists()


def test_two_processes_can_write_and_evict_in_one_store(monkeypatch):
    monkeypatch.setenv("OVERFITLAB_CACHE_MB", "3")
    script = """
from tests.storage.test_cache import *
for turn in range(60):
    run, details = finished(turn % 5)
    saved = cache.save(run, details, "data")
    found = cache.load(saved.key)
    assert not saved.message and (not found or found[0].history == run.history)
"""
    writers = [subprocess.Popen([sys.executable, "-c", script], cwd=ROOT) for _ in range(2)]
    assert [each.wait() for each in writers] == [0, 0]
    assert 0 < sum(path.stat().st_size for path in home.folder("cache").iterdir()) <= cache.limit()
