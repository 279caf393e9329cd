"""The shape of a history with its noise taken out. Losses are judged against their own size."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from models.diagnosis.history import History, Series, measured
from models.stats import Interval, wilson_interval

RISE = 0.06  # validation loss has turned once it is this share above its lowest level
FALL = 0.03  # and is still falling if the last quarter took this share off it
WIDE_GAP = 0.15  # between the two accuracies
MEMORISED_GAP = 0.1  # the same, once the training set is known by heart
FEW = 8  # points, below which a curve is not smoothed
LEARNED = 0.7  # the share of the way from guessing to perfect, below which a network has not fitted its data


class Curve:
    """The finite values of one series up to an epoch."""

    def __init__(self, series: Series, until: int) -> None:
        points = measured(series[:until])
        self.epochs, self.values = list(points), list(points.values())

    def __bool__(self) -> bool:
        return bool(self.values)

    def _index(self, epoch: int) -> int:
        return min(bisect_left(self.epochs, epoch), len(self.values) - 1)

    def at(self, epoch: int) -> float:
        """The value at this epoch, or at the next one that was measured."""
        return self.values[self._index(epoch)]

    def level(self, epoch: int) -> float:
        """The median around an epoch. The window grows with the epoch, so an early dip is not lost."""
        i, count = self._index(epoch), len(self.values)
        if i == 0 or count < FEW:
            return self.values[i]
        reach = max(1, i // 15)
        return median(self.values[min(i - reach, count - 2 * reach - 1) : i + reach + 1])

    @cached_property
    def end(self) -> float:
        return self.level(self.epochs[-1])

    @cached_property
    def lowest_epoch(self) -> int:
        """Where the level is lowest. Long curves are probed in steps of 2%."""
        steps = math.ceil(math.log(len(self.values), 1.02))
        probes = {0, len(self.values) - 1} | {int(1.02**step) for step in range(steps)}
        return min((self.epochs[i] for i in sorted(probes)), key=self.level)

    @cached_property
    def noise(self) -> float:
        """The standard deviation of the jitter in the second half, from its second differences."""
        late = self.values[len(self.values) // 2 :]
        bends = [abs(a - 2 * b + c) for a, b, c in zip(late, late[1:], late[2:], strict=False)]
        return median(bends) / (0.6745 * math.sqrt(6)) if len(bends) > 1 else 0.0


@dataclass
class Trend:
    """What the curves had done by the epoch `last`. Both losses have a finite value by then."""

    history: History
    last: int

    def __post_init__(self) -> None:
        self.train, self.val = Curve(self.history.loss, self.last), Curve(self.history.val_loss, self.last)
        self.train_accuracy = Curve(self.history.accuracy, self.last)
        self.val_accuracy = Curve(self.history.val_accuracy, self.last)
        self.has_accuracy = bool(self.train_accuracy and self.val_accuracy)
        self.best = self.val.epochs[self.val.values.index(min(self.val.values))]
        self.turn = self.val.lowest_epoch
        self.rise = self.val.end - self.val.level(self.turn)
        self.recent = self.val.epochs[max(0, len(self.val.epochs) - 1 - max(2, len(self.val.epochs) // 4))]
        # A loss that can be negative has no natural zero, so changes are set against its whole fall.
        self.signed = min(self.train.values + self.val.values) < 0
        self.fall = self.train.values[0] - min(self.train.values)
        # Near zero, a change that is large as a share means nothing.
        negligible = min(0.1, 0.2 * self.fall) if self.has_accuracy else 0.002 * self.fall
        negligible = min(negligible, self.train.level(self.train.epochs[len(self.train.epochs) // 10]))
        self.scale = self.fall if self.signed else max(self.val.level(self.turn), negligible)

    @property
    def gap(self) -> float:
        return self.train_accuracy.end - self.val_accuracy.end if self.has_accuracy else 0.0

    @property
    def chance(self) -> float:
        return 1 / (self.history.classes or 10)

    @property
    def fitted_accuracy(self) -> float:
        """The accuracy of a network that has fitted its data."""
        return self.chance + LEARNED * (1 - self.chance)

    @property
    def turned_up(self) -> bool:
        """Validation loss has risen, by more than its jitter, while training loss has not followed it."""
        low, least = self.val.level(self.turn), RISE * self.scale
        if len(self.val.values) < FEW and self.val.values[-2:][0] < low + least / 2:
            return False  # too short to smooth, and one epoch is not a trend
        followed = self.train.end - self.train.level(self.turn) > self.rise / 2
        return self.rise > max(least, 2.5 * self.val.noise) and not followed

    @property
    def falling(self) -> bool:
        if self.val_accuracy and self.val_accuracy.end > 0.998:
            return False  # nothing is left to get right
        fall = self.val.level(self.recent) - self.val.end
        return fall > max(FALL * self.scale, 1.5 * self.val.noise, 2.5 * self.rise)

    @property
    def training_ahead(self) -> bool:
        """Training loss is still falling quickly."""
        return self.train.level(self.recent) - self.train.end > max(0.1 * self.scale, 2 * self.train.noise)

    @property
    def stalled_since(self) -> int:
        """The first epoch at which validation loss came close to its lowest level."""
        close = self.val.level(self.turn) + FALL * self.scale
        return next(e for e, loss in zip(self.val.epochs, self.val.values, strict=True) if loss <= close)

    @property
    def gap_widening(self) -> bool:
        """Training has gone on pulling away during a long stall in validation."""
        stalled = sum(epoch > self.stalled_since for epoch in self.val.epochs)
        return self.training_ahead and stalled >= 5 and self.val.end - self.train.end > 0.3 * self.scale

    @property
    def barely_learned(self) -> bool:
        """Too little is learned for a small rise in validation loss to be the main fault."""
        poor = self.has_accuracy and self.train_accuracy.end < 0.5
        return poor and self.gap < MEMORISED_GAP and self.rise < 2.5 * RISE * self.scale

    @property
    def wide_gap(self) -> bool:
        """The network does much better on its training set than on validation."""
        if self.has_accuracy:
            wide = MEMORISED_GAP if self.train_accuracy.end > 0.99 else WIDE_GAP
            return self.gap > wide + self.margin / 2
        # Losses can differ for many reasons, so only a gap that training went on widening counts.
        early = self.val.epochs[len(self.val.epochs) // 3]
        gained = self.train.level(early) - self.train.end
        passed_on = self.val.level(early) - self.val.end
        return self.val.end - self.train.end > 0.6 * self.scale and gained > 0.2 * self.scale + 2 * passed_on

    @property
    def constant_prediction(self) -> bool:
        """Accuracy never moves, and the loss is no better than knowing how common each class is."""
        late = self.val_accuracy.values[len(self.val_accuracy.values) // 3 :]
        if len(late) < 3 or max(late) != min(late) or not self.has_accuracy:
            return False
        share = self.train_accuracy.end
        if not 0 < share < 0.995:
            return False
        return self.train.end > -0.9 * (share * math.log(share) + (1 - share) * math.log(1 - share))

    @property
    def guessing_among(self) -> int:
        """k, if both losses sit at ln k: the cross-entropy of an even guess among k classes. Otherwise 0."""
        losses = (self.train.end, self.val.end, self.train.level(self.recent))
        return next((k for k in (*range(2, 11), 100) if all(abs(x - math.log(k)) < 0.003 for x in losses)), 0)

    @property
    def underfit(self) -> bool:
        if not self.has_accuracy:
            return bool(self.guessing_among) or 0 < 0.8 * self.train.values[0] < self.train.end
        # Dropout and wrong labels hold the training figure down, so the better of the two counts.
        accuracy = max(self.train_accuracy.end, self.val_accuracy.end)
        return accuracy < self.fitted_accuracy or self.constant_prediction

    @property
    def climbed(self) -> bool:
        """Training loss has given back most of what it gained, or ended far above where it began."""
        low = self.train.level(self.train.lowest_epoch)
        lost = self.train.end - low
        least = max(0.5 * self.fall, 0.25 * abs(low), min(3 * self.train.noise, abs(low)))
        accuracy = self.train_accuracy
        unharmed = accuracy and accuracy.end > max(self.fitted_accuracy, max(accuracy.values) - 0.1)
        return lost > least and self.rise > 0 and not unharmed

    @property
    def interval(self) -> Interval | None:
        """Of the last validation accuracy, if the size of its set is known."""
        size = self.history.val_size
        return wilson_interval(self.val_accuracy.values[-1], size) if size and self.val_accuracy else None

    @property
    def margin(self) -> float:
        return self.interval.margin if self.interval else 0.0
