import math

import numpy as np
import pytest
from scipy import stats

from models.stats import Estimate, paired_difference, t_interval, unpaired_difference, wilson_interval
from models.words import show_change
from tests.test_layout import modules_loaded_by


def answers(fixed, broken, images=1000, right=880):
    before = np.arange(images) < right
    after = before.copy()
    after[:broken], after[right : right + fixed] = False, True
    return before, after


@pytest.mark.parametrize("images", [1, 7, 50, 1000])
def test_wilson_intervals_equal_scipys(images):
    for right in {0, 1, images // 2, images - 1, images}:
        found = wilson_interval(right / images, images)
        expected = stats.binomtest(right, images).proportion_ci(method="wilson")
        assert (found.low, found.high) == pytest.approx(expected, abs=1e-12)


def test_the_paired_margin_decides_as_mcnemars_test_does():
    for fixed in range(1, 45):
        for broken in range(fixed):
            change = paired_difference(*answers(fixed, broken))
            statistic = (fixed - broken - 1) ** 2 / (fixed + broken)
            assert change.mean == pytest.approx((fixed - broken) / 1000)
            assert change.within_noise == (stats.chi2.sf(statistic, 1) >= 0.05)
            if not change.within_noise:  # it never claims more than the exact test allows
                assert stats.binomtest(fixed, fixed + broken).pvalue < 0.05


@pytest.mark.parametrize(
    ("fixed", "broken", "verdict"),
    [(30, 10, "helps"), (10, 30, "hurts"), (110, 90, "too close to call"), (0, 0, "too close to call")],
)
def test_a_verdict_depends_on_the_images_that_changed(fixed, broken, verdict):
    change = paired_difference(*answers(fixed, broken))
    assert change.verdict == verdict and change.margin > 0


def test_the_unpaired_margin_is_newcombes():
    """His example (a), 56/70 against 48/80, has the interval 0.0524 to 0.3339 (Stat. Med. 17, 1998)."""
    rise, fall = unpaired_difference(48 / 80, 80, 56 / 70, 70), unpaired_difference(56 / 70, 70, 48 / 80, 80)
    assert rise.mean - rise.margin == pytest.approx(0.0524, abs=1e-4)
    assert fall.mean + fall.margin == pytest.approx(-0.0524, abs=1e-4)


@pytest.mark.parametrize("count", [2, 3, 20])
def test_t_intervals_equal_scipys(count):
    values = np.random.default_rng(count).random(count)
    found, expected = t_interval(values), stats.ttest_1samp(values, 0).confidence_interval()
    assert (found.mean - found.margin, found.mean + found.margin) == pytest.approx(expected)
    assert t_interval(values[:1]).margin == math.inf


def test_printed_figures_bear_out_the_verdict():
    assert show_change(Estimate(0.013, 0.01298)) == "+1.300 ± 1.298 points"
    for mean, margin in np.random.default_rng(0).normal([0, 0.01], [0.01, 0.002], (2000, 2)):
        change = Estimate(mean, margin)
        shown, _, shown_margin, _ = show_change(change).split()
        assert (float(shown[1:]) <= float(shown_margin)) == change.within_noise


def test_a_single_run_is_judged_without_loading_scipy():
    script = """
import overfitlab.commands.train, overfitlab.commands.diagnose, components.widgets.verdict
from models.compare.change import what_it_did
from tests.made_up_runs import made_up
assert made_up().accuracy_interval and "helps" in what_it_did(made_up(), made_up(accuracy=0.9))
"""
    assert "scipy" not in modules_loaded_by(script)
