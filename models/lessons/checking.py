"""Testing the lessons' claims over seeds."""

import math
import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from models.config.experiment import Experiment
from models.lessons.parts import Claim, needed_by
from models.lessons.trained import Trained
from models.stats import standard_error

STANDARD_ERRORS = 4
# By Student's t, a false claim passes at these three looks with chances of 0.81%, 0.16% and 0.04% at most.
LOOKS = (5, 10, 20)


@dataclass(frozen=True)
class Outcome:
    claim: Claim
    values: Sequence[float]  # one for each seed

    @property
    def mean(self) -> float:
        return statistics.fmean(self.values)

    @property
    def spread(self) -> float:
        return standard_error(self.values) * math.sqrt(len(self.values))

    @property
    def standard_errors(self) -> float:
        """How far the mean lies inside the claim's nearer bound; negative if it lies outside."""
        above, below = self.claim.above, self.claim.below
        room = min(
            math.inf if above is None else self.mean - above, math.inf if below is None else below - self.mean
        )
        if self.spread == 0:
            return math.copysign(math.inf, room) if room else 0
        return room / standard_error(self.values)

    @property
    def holds(self) -> bool:
        return self.standard_errors >= STANDARD_ERRORS


def check(
    claims: Sequence[Claim],
    first_seed: int,
    train: Callable[[list[Experiment]], Mapping[Experiment, Trained]],
    looks: Sequence[int] = LOOKS,
) -> list[Outcome]:
    """A claim that the first seeds leave open gets more. The earlier seeds still count."""
    outcomes = {claim: Outcome(claim, []) for claim in claims}
    unsettled, done = list(claims), 0
    for count in looks:
        seeds = range(first_seed + done, first_seed + count)
        trained = train(needed_by(unsettled, seeds))
        for claim in unsettled:
            values = [float(claim.compute(seed, trained.__getitem__)) for seed in seeds]
            outcomes[claim] = Outcome(claim, [*outcomes[claim].values, *values])
        unsettled, done = [claim for claim in unsettled if not outcomes[claim].holds], count
    return list(outcomes.values())
