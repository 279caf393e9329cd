import json
import subprocess
import sys
from unittest.mock import Mock

import pytest
from scipy import stats

from components.compare.scores import grid_chart, scores_chart
from models.compare.findings import best_of, summary
from models.compare.repeats import to_train, updated
from models.compare.sweep import Axis, Sweep
from models.config.experiment import SETTINGS
from models.errors import InputError
from models.results import Run
from models.scheduling.runner import Runner
from overfitlab import cli
from tests.made_up_runs import SMALL, made_up


def command(*words):
    return subprocess.run([sys.executable, "-m", "overfitlab", *words], capture_output=True, text=True)


def test_every_setting_has_suggested_values_that_read_back():
    for name in SETTINGS:
        axis = Axis.suggested(name, SMALL)
        assert Axis.parse(name.replace("_", "-"), axis.text) == axis
        assert to_train(Sweep(SMALL, (axis,), 1).lines)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--vary=dropout"], "such as dropout=0,0.5"),
        (["--vary=drop=0"], "no setting called 'drop'"),
        (["--vary=dropout=0,2"], "from 0 to 0.95, not '2'"),
        (["--vary=dropout="], "from 1 to 20 values"),
        (["--vary=l2=0", "--vary=l2=1"], "two different ones"),
        (["--vary=l2=0", "--seeds=0"], "from 1 to 20"),
        (["--vary=l2=0,1,2,3,4", "--vary=l1=0,1,2,3,4", "--seeds=20"], "500 runs, and the limit is 400"),
        (["--vary=depth=7,8"], "None of these can be trained. The image has shrunk"),
    ],
)
def test_bad_input_exits_2_with_its_cause(flags, message, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["overfitlab", "sweep", *flags])
    with pytest.raises(SystemExit) as exit:
        cli.main()
    printed = capsys.readouterr()
    assert exit.value.code == 2 and message in printed.err and not printed.out


def test_the_command_fills_a_grid_past_bad_cells_and_reuses_it():
    shared = ["--dataset=digits", "--model=mlp", "--val-size=100", "--epochs=3", "--json"]
    grid = ["--vary", "train_size=60,99999", "--vary", "learning-rate=0.003,1000", "--seeds", "2"]
    first, again = (json.loads(command("sweep", *grid, *shared, *more).stdout) for more in ([], ["--test"]))
    assert [cell["state"] for cell in first["cells"]] == ["finished", "diverged", "impossible", "impossible"]
    assert first["best"] == {"train_size": 60, "learning_rate": 0.003} and "test_" not in json.dumps(first)
    assert ["test_accuracy" in cell for cell in again["cells"]] == [True, False, False, False]
    assert [run["cached"] for each in (first, again) for run in each["cells"][0]["runs"]] == [0, 0, 1, 1]

    flags = ["train", *shared, "--train-size=60", "--learning-rate=0.003"]
    alone = [json.loads(command(*flags, f"--seed={seed}").stdout)["history"][-1] for seed in (0, 1)]
    assert first["cells"][0]["val_loss"] == pytest.approx((alone[0]["val_loss"] + alone[1]["val_loss"]) / 2)


def test_a_failed_run_ends_the_wait_unless_told_to_keep_going():
    runs = [Run(SMALL, "failed", message="Out of memory."), made_up()]
    runner = Mock(watch=lambda *_: [Mock(run=run) for run in runs])
    assert Runner.run_all(runner, [], keep_going=True) == runs
    with pytest.raises(InputError, match="Out of memory"):
        Runner.run_all(runner, [])


def test_charts_mark_impossible_and_diverged_cells():
    depths = Axis.parse("depth", "7,2,1")
    for axes in ((depths,), (depths, Axis.parse("batch-norm", "on"))):
        sweep = Sweep(SMALL, axes, 2)
        lines = updated(
            sweep.lines, lambda each: made_up(each, None if each.depth == 2 else 0.8 + each.seed / 50)
        )
        if len(axes) == 1:
            chart = scores_chart(lines, best_of(lines), "accuracy", ["val", "train"], sweep)
        else:
            chart = grid_chart(sweep, lines, "val_accuracy")
        cells = {(row["name"], row["note"], row["text"]) for row in chart.rows.to_pylist() if row["name"]}
        assert cells == {("7", "Impossible", None), ("2", "Diverged", None), ("1", None, "81.0%")}
        assert ">Impossible</text>" in chart.svg()


@pytest.mark.parametrize("measure", ["accuracy", "loss"])
def test_a_bar_is_scipys_paired_interval_and_reaches_the_reference_when_too_close_to_call(measure):
    sweep = Sweep(SMALL, (Axis.parse("dropout", "0.5,0,0.2"),), 3)
    accuracies = {0: (0.5, 0.6, 0.7), 0.2: (0.52, 0.59, 0.71), 0.5: (0.55, 0.66, 0.75)}
    lines = updated(sweep.lines, lambda each: made_up(each, accuracies[each.dropout][each.seed]))
    strong, none, _ = (line.values(f"val_{measure}") for line in lines.values())
    chart = scores_chart(lines, sweep.cells[1].name, measure, ["val"], sweep)
    first, close, clear = chart.rows.to_pylist()[:3]
    interval = (clear["low"] - first["reference"], clear["high"] - first["reference"])
    assert interval == pytest.approx(stats.ttest_rel(strong, none).confidence_interval())
    assert close["low"] < first["reference"] < close["high"]
    assert (close["kind"], clear["kind"]) == ("Too close to call", "Validation")


def test_a_setting_without_effect_is_called_that():
    assert "no effect" in summary(updated(Sweep(SMALL, (Axis.parse("momentum", "0,0.9"),), 2).lines, made_up))


def test_a_sweep_of_data_sets_has_no_best_even_while_only_one_is_trained():
    lines = Sweep(SMALL, (Axis.parse("dataset", "digits,fashion"),), 2).lines
    for run_of in (made_up, lambda each: made_up(each) if each.dataset == "digits" else Run(each)):
        found = updated(lines, run_of)
        assert not best_of(found) and "cannot be ranked" in summary(found)


def test_varying_the_seed_trains_each_once():
    assert [each.seed for each in to_train(Sweep(SMALL, (Axis.parse("seed", "4,5,4"),), 3).lines)] == [4, 5]
    with pytest.raises(InputError, match="two different"):
        Sweep(SMALL, (), 3)
