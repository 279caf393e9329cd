from collections import Counter

import numpy as np
import pytest
from scipy import stats

from models.compare.findings import best_of, summary
from models.compare.repeats import Repeats, over_folds, over_seeds, repeated
from models.data.split import split
from models.stats import t_interval
from tests.made_up_runs import SMALL, made_up


def line(*accuracies, experiment=SMALL, over=over_seeds):
    return Repeats(tuple(map(made_up, over(experiment, len(accuracies)), accuracies)))


def test_within_noise_is_scipys_paired_test():
    rng, verdicts = np.random.default_rng(0), set()
    for _ in range(60):
        before = rng.uniform(0.5, 0.8, rng.integers(3, 12))
        after = before + rng.normal(rng.choice([0, 0.03]), 0.03, len(before))
        shuffled = Repeats(line(*after).runs[::-1])
        found, expected = shuffled.minus(line(*before), "val_accuracy"), stats.ttest_rel(after, before)
        interval = (found.mean - found.margin, found.mean + found.margin)
        assert interval == pytest.approx(expected.confidence_interval())
        assert found.within_noise == (expected.pvalue >= 0.05)
        verdicts.add(found.within_noise)
    assert verdicts == {True, False}


def test_folds_get_a_wider_margin_than_seeds():
    values = [0.7, 0.75, 0.72, 0.8, 0.74]
    expected = stats.t.ppf(0.975, 4) * np.sqrt(np.var(values, ddof=1) * (1 / 5 + 20 / 80))
    found = line(*values, over=over_folds).estimate("val_accuracy")
    assert found.margin == pytest.approx(expected) and found.margin > t_interval(values).margin


def test_folds_validate_once_on_every_image_in_even_classes():
    splits = [split(each) for each in over_folds(SMALL, 5)]
    held_out = np.concatenate([each.val.indices for each in splits])
    assert sorted(held_out) == sorted(split(SMALL).train.indices)
    for each in splits:
        assert set(Counter(each.val.labels).values()) == {2}
        assert not set(each.val.indices) & set(each.train.indices)


def test_one_run_or_one_image_proves_nothing():
    assert line(0.9).minus(line(0.5), "val_accuracy").within_noise
    tiny = SMALL.replace(val_size=10)
    assert line(0.8, 0.8, experiment=tiny).minus(line(0.7, 0.7, experiment=tiny), "val_accuracy").within_noise


def test_a_diverged_seed_is_told_and_its_survivors_do_not_win():
    lines = {"Risky": line(0.9, None, 0.9), "Safe": line(0.7, 0.72, 0.71), "Poor": line(0.5, 0.51, 0.52)}
    assert lines["Risky"].status == "1 of 3 diverged" and best_of(lines) == "Safe"
    assert lines["Risky"].minus(lines["Safe"], "val_accuracy").mean == pytest.approx(0.195)
    assert summary(lines).endswith("“Safe”, 71.0% ± 2.5 on 3 seeds. Clearly lower: “Poor”.")


def test_a_mean_curve_ends_with_its_shortest_run():
    assert Repeats((made_up(epochs=4), made_up(epochs=2))).curves("val_loss").shape == (2, 2)


def test_runs_kept_on_different_seeds_are_repeated_on_the_same_ones():
    runs = {"A": made_up(SMALL.replace(seed=7)), "B": made_up(SMALL.replace(dropout=0.5))}
    groups = repeated(runs, "seed", 3, "A")
    assert [[run.experiment.seed for run in group] for group in groups.values()] == [[7, 8, 9]] * 2
    assert groups["A"][0] is runs["A"] and all(run.state == "queued" for run in groups["B"])
