"""Every margin of error, at 95%. `docs/measurement.md` says which is used where.

SciPy is slow to import, so it is loaded only when several seeds or folds are compared. The two formulas
that a single run needs are written out, and tested against it.
"""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

_UPPER = 0.975  # the quantile at the top of a two-sided 95% interval
_Z = statistics.NormalDist().inv_cdf(_UPPER)


@dataclass(frozen=True)
class Interval:
    low: float
    high: float

    @property
    def margin(self) -> float:
        """Half its width. Near 0% and 100% it is lopsided, so print both ends where there is room."""
        return (self.high - self.low) / 2


@dataclass(frozen=True)
class Estimate:
    mean: float
    margin: float  # half of the confidence interval; infinite if nothing is known of it
    count: int = 1  # the seeds or folds behind it

    @property
    def within_noise(self) -> bool:
        """For a difference: whether its interval holds zero."""
        return abs(self.mean) <= self.margin

    @property
    def verdict(self) -> str:
        """For a change in accuracy."""
        if self.within_noise:
            return "too close to call"
        return "helps" if self.mean > 0 else "hurts"


def wilson_interval(accuracy: float, images: int) -> Interval:
    """Where the accuracy on all such images lies, given that on a sample of them."""
    centre = (accuracy * images + _Z**2 / 2) / (images + _Z**2)
    margin = _Z * math.sqrt(accuracy * (1 - accuracy) * images + _Z**2 / 4) / (images + _Z**2)
    return Interval(max(0.0, centre - margin), min(1.0, centre + margin))


def paired_difference(before: Sequence[int], after: Sequence[int]) -> Estimate:
    """The change in accuracy, from whether each image was answered correctly before and after.

    It exceeds its margin exactly when McNemar's test, with continuity correction, gives p < 0.05.
    """
    pairs = list(zip(before, after, strict=True))
    fixed, broken = pairs.count((False, True)), pairs.count((True, False))
    return Estimate((fixed - broken) / len(pairs), (_Z * math.sqrt(fixed + broken) + 1) / len(pairs))


def unpaired_difference(before: float, images_before: int, after: float, images_after: int) -> Estimate:
    """The change between accuracies on different images. The margin is Newcombe's, on the side of zero."""
    lower, higher = sorted([(before, images_before), (after, images_after)])
    margin = math.hypot(wilson_interval(*lower).high - lower[0], higher[0] - wilson_interval(*higher).low)
    return Estimate(after - before, margin)


def standard_error(values: Sequence[float], folds: int = 1) -> float:
    """Folds share most of their training images, so their variance gets Nadeau and Bengio's correction."""
    mean = statistics.fmean(values)
    variance = math.fsum((value - mean) ** 2 for value in values) / (len(values) - 1)
    overlap = 1 / (folds - 1) if folds > 1 else 0
    return math.sqrt(variance * (1 / len(values) + overlap))


def t_interval(values: Sequence[float], folds: int = 1) -> Estimate:
    """A mean over seeds or folds, by Student's t. Given differences, it is the paired t-test."""
    count, mean = len(values), statistics.fmean(values)
    if count < 2:
        return Estimate(mean, math.inf, count)
    from scipy.special import stdtrit  # the t quantile; `scipy.stats` takes several times as long to load

    return Estimate(mean, float(stdtrit(count - 1, _UPPER)) * standard_error(values, folds), count)
