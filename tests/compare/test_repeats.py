from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from models.compare.findings import best_of, leaders, summary
from models.compare.repeats import Repeats, over_folds, over_seeds, repeated, updated
from models.data.split import split
from models.stats import t_interval
from tests.made_up_runs import SMALL, made_up


def line(*accuracies, experiment=SMALL, over=over_seeds):
    return Repeats(tuple(map(made_up, over(experiment, len(accuracies)), accuracies, strict=True)))


def named(base=SMALL, **accuracies):
    """Lines of different experiments."""
    return {
        name: line(*each, experiment=base.replace(width=8 + index))
        for index, (name, each) in enumerate(accuracies.items())
    }


def test_within_noise_is_scipys_paired_test():
    rng, verdicts = np.random.default_rng(0), set()
    for _ in range(60):
        before = rng.uniform(0.5, 0.8, rng.integers(3, 12))
        after = before + rng.normal(rng.choice([0, 0.03]), 0.03, len(before))
        shuffled = Repeats(line(*after).runs[::-1])
        found, expected = shuffled.minus(line(*before)), stats.ttest_rel(after, before)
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


def test_one_image_proves_nothing():
    tiny = SMALL.replace(val_size=10)
    assert line(0.8, 0.8, experiment=tiny).minus(line(0.7, 0.7, experiment=tiny)).within_noise


def test_a_diverged_seed_is_told_and_its_survivors_do_not_win():
    lines = named(Risky=(0.9, None, 0.9), Safe=(0.7, 0.72, 0.71), Poor=(0.5, 0.51, 0.52))
    assert lines["Risky"].status == "1 of 3 diverged" and best_of(lines) == "Safe"
    assert lines["Risky"].minus(lines["Safe"]).mean == pytest.approx(0.195)
    assert summary(lines).endswith("“Safe”, 71.0% ± 2.5 on 3 seeds. Clearly lower: “Poor”.")


def test_a_mean_curve_ends_with_its_shortest_run():
    assert Repeats((made_up(epochs=4), made_up(epochs=2))).curves("val_loss").shape == (2, 2)


def test_runs_kept_on_different_seeds_are_repeated_on_the_same_ones():
    runs = {"A": made_up(SMALL.replace(seed=7)), "B": made_up(SMALL.replace(dropout=0.5))}
    groups = {name: each.runs for name, each in repeated(runs, "seed", 3, "A").items()}
    assert [[run.experiment.seed for run in group] for group in groups.values()] == [[7, 8, 9]] * 2
    assert groups["A"][0] is runs["A"] and all(run.state == "queued" for run in groups["B"])


def test_two_single_runs_are_compared_image_by_image():
    """88% to 90% on 1,000 images is noise to an unpaired test, but not with 30 fixed and 10 broken."""
    lines = named(SMALL.replace(val_size=1000), Before=(0.88,), After=(0.9,))
    correct = bytes([0] * 10 + [1] * 900 + [0] * 90)
    lines["After"] = Repeats((replace(lines["After"].runs[0], val_correct=correct),))
    assert stats.binomtest(10, 40).pvalue < 0.05 and "Clearly lower: “Before”" in summary(lines)
    assert "Too close to call: “Before”" in summary(named(Before=(0.88,), After=(0.884,)))


def test_a_perfect_score_on_few_images_has_a_wilson_interval():
    low = stats.binomtest(50, 50).proportion_ci(method="wilson").low
    assert f"interval is {low:.1%} to 100.0%" in summary(named(SMALL.replace(val_size=50), A=(1,), B=(0.9,)))


@pytest.mark.parametrize(("unit", "count"), [("", 1), ("seed", 3), ("fold", 3)])
def test_one_experiment_at_two_seeds_is_called_that(unit, count):
    runs = {"A": made_up(SMALL, 0.745), "B": made_up(SMALL.replace(seed=3), 0.615)}
    text = summary(updated(repeated(runs, unit, count, "A"), lambda each: made_up(each, 0.745)))
    assert text.startswith("“A” and “B” are one experiment at seeds 0 and 3")
    assert "no effect" not in text and "Highest" not in text


def test_a_tie_is_named():
    lines = named(A=(0.7, 0.8, 0.9), Poor=(0.5, 0.61, 0.7), B=(0.9, 0.8, 0.7))
    assert leaders(lines) == ["A", "B"]
    assert summary(lines).endswith("a tie between “A” and “B”, 80.0% on 3 seeds. Clearly lower: “Poor”.")
