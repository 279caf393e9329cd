import json
import subprocess
import sys

from tests.histories import as_csv, as_keras_2, drawn

COLUMNS = drawn("overfitting", 30)
BEST = COLUMNS["val_loss"].index(min(COLUMNS["val_loss"])) + 1


def diagnose(*words, given=None):
    command = [sys.executable, "-m", "overfitlab", "diagnose", *map(str, words)]
    return subprocess.run(command, input=given, capture_output=True, text=True, check=False)


def test_json(tmp_path):
    (tmp_path / "log.csv").write_text(as_csv(COLUMNS), "utf-16", newline="")
    result = json.loads(diagnose(tmp_path / "log.csv", "--json", "--patience", 3).stdout)
    assert (result["epochs"], result["best_epoch"], result["verdict"]) == (30, BEST, "overfitting")
    assert f"epoch {BEST}" in result["explanation"]
    assert result["early_stopping"] == {"patience": 3, "stopped_epoch": BEST + 3, "restored_epoch": BEST}


def test_words_and_a_sketch_from_standard_input():
    printed = diagnose("-", given=as_keras_2(COLUMNS)).stdout
    for expected in ("o validation", "Overfitting.", f"Epoch {BEST} of 30", "/learn?lesson=7", "cannot tell"):
        assert expected in printed


def test_bad_input_exits_2_with_the_cause(tmp_path):
    for result, cause in (
        (diagnose("-", "--json", given=as_csv({"loss": COLUMNS["loss"]})), "No validation loss"),
        (diagnose(tmp_path / "absent.csv"), "absent.csv"),
    ):
        assert (result.returncode, result.stdout) == (2, "")
        assert cause in result.stderr
        assert "Traceback" not in result.stderr
