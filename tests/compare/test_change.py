from dataclasses import replace

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from models.compare.change import what_changed, what_it_did
from models.config.experiment import SETTINGS
from models.config.presets import PRESETS
from models.config.scene import DIGITS
from models.data.split import split
from models.results import accuracy_change
from tests.made_up_runs import SMALL, made_up
from tests.test_stats import answers

LARGE = SMALL.replace(val_size=1000)


def two_runs(fixed, broken, **changes):
    experiments = LARGE, LARGE.replace(dropout=0.5, **changes)
    return [
        replace(made_up(experiment, correct.mean()), val_correct=correct.tobytes())
        for experiment, correct in zip(experiments, answers(fixed, broken), strict=True)
    ]


def test_changes_are_put_in_words():
    changed = what_changed(DIGITS, DIGITS.replace(dropout=0.5, l2=0.003, **PRESETS["gentle"]))
    assert changed == ["augmentation none → gentle", "dropout 0 → 0.5", "L2 0 → 0.003"]


@pytest.mark.parametrize(
    ("fixed", "broken", "changes", "words"),
    [
        (30, 10, {}, "88.0% → 90.0% (+2.0 ± 1.3 points, so it helps)"),
        (10, 30, {}, "88.0% → 86.0% (−2.0 ± 1.3 points, so it hurts)"),
        (110, 90, {}, "88.0% → 90.0% (+2.0 ± 2.9 points, too close to call)"),
        (30, 10, {"seed": 1}, "88.0% → 90.0% (+2.0 ± 2.7 points, too close to call)"),
        (90, 10, {"seed": 1}, "points, on different images)"),
        (90, 10, {"classes": "0 1"}, "(different tasks, so not comparable)"),
    ],
)
def test_a_change_has_one_margin_and_a_plain_verdict(fixed, broken, changes, words):
    assert words in what_it_did(*two_runs(fixed, broken, **changes))


def test_an_unfinished_run_gets_no_verdict():
    baseline, run = two_runs(90, 10)
    text = what_it_did(baseline, replace(run, state="stopped", history=run.history[:2], kept_epoch=0))
    assert text == "Validation accuracy 44.0% → 48.0% and loss 1.56 → 1.52 at epoch 2."


def test_runs_without_their_answers_are_compared_unpaired():
    baseline, run = two_runs(30, 10)
    assert accuracy_change(replace(baseline, val_correct=b""), run).within_noise


@pytest.mark.parametrize("base", [SMALL, SMALL.replace(folds=5)])
def test_runs_are_paired_exactly_when_their_validation_images_agree(base):
    others = {"dataset": "fashion", "classes": "1 2 3", "resolution": 16, "folds": 4, "fold": base.folds - 1}
    others |= {"train_size": 200, "val_size": 200, "copies": 2, "seed": 1, "rotation": 5}
    others |= dict.fromkeys(("label_noise", "imbalance", "skew"), 0.5)
    assert {name for name, each in SETTINGS.items() if each.group == "Data"} <= set(others)
    if base.folds > 1:
        del others["val_size"]  # it moves the folds in some data sets only, so such runs are never paired
    for name, value in others.items():
        other = base.replace(**{name: value})
        ours, theirs = split(base).val, split(other).val
        same = base.dataset == other.dataset and np.array_equal(ours.indices, theirs.indices)
        assert base.same_validation_set(other) == same, name


def test_a_perfect_score_on_few_images_is_shown_with_its_interval():
    def page():
        from components.widgets.verdict import show_verdict
        from tests.made_up_runs import SMALL, made_up

        show_verdict(made_up(SMALL.replace(val_size=50), 1.0))

    assert "92.9% to 100.0%" in AppTest.from_function(page, default_timeout=60).run().caption[0].value
