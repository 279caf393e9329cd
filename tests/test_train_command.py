import json
import subprocess
import sys

import pytest

from models import home
from tests.server import ROOT

SMALL = ["--dataset", "digits", "--train-size", "100", "--val-size", "100", "--epochs", "3"]


def overfitlab(*words):
    return subprocess.run(
        [sys.executable, "-m", "overfitlab", *words], cwd=ROOT, capture_output=True, text=True
    )


def test_train_caches_seals_the_test_score_and_retrains_a_damaged_entry():
    first = overfitlab("train", *SMALL, "--model", "mlp", "--json")
    assert first.stderr == ""
    trained = json.loads(first.stdout)
    assert (trained["cached"], trained["parameters"]) == (False, 99_710)
    assert [each["epoch"] for each in trained["history"]] == [1, 2, 3]
    assert "test_accuracy" not in trained

    cached = json.loads(overfitlab("train", *SMALL, "--model", "mlp", "--json", "--test").stdout)
    assert (cached["cached"], cached["history"]) == (True, trained["history"])
    assert 0.1 < cached["test_accuracy"] < 1
    assert "From the cache" in overfitlab("train", *SMALL, "--model", "mlp").stdout

    [entry] = home.folder("cache").iterdir()
    entry.write_bytes(entry.read_bytes()[:100])
    again = json.loads(overfitlab("train", *SMALL, "--model", "mlp", "--json").stdout)
    assert (again["cached"], again["history"]) == (False, trained["history"])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--dropout 1.5", "from 0 to 0.95"),
        ("--dataset nope", "no data set"),
        ("--dataset cifar10", "overfitlab fetch"),
        ("--depth 6", "shrunk"),
        ("--dataset digits --train-size 9000", "3,000 images"),
    ],
)
def test_bad_input_exits_2_with_its_cause(flags, cause):
    result = overfitlab("train", *flags.split(), "--json")
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
    assert "Traceback" not in result.stderr


def test_train_names_a_mark_whose_remedy_is_off():
    done = overfitlab("train", *SMALL, "--layers", "conv 4 norm, pool dropout", "--dropout", "0.1")
    assert done.returncode == 0
    assert "marks for batch norm, which is switched off" in done.stderr
