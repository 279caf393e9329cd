"""The curves of one training, whoever ran it."""

import math
from dataclasses import dataclass

Series = tuple[float | None, ...]  # one value for each epoch: None if not measured, nan if not a number


@dataclass(frozen=True)
class History:
    loss: Series
    val_loss: Series
    accuracy: Series = ()  # from 0 to 1; empty if it was not recorded
    val_accuracy: Series = ()
    classes: int = 0  # 0 if unknown
    val_size: int = 0  # 0 if unknown
    remarks: tuple[str, ...] = ()  # the choices that were made in reading it

    @property
    def epochs(self) -> int:
        return len(self.loss)

    @property
    def best_epoch(self) -> int | None:
        """The first epoch, counted from 1, with the lowest validation loss."""
        losses = measured(self.val_loss)
        return min(losses, key=losses.__getitem__, default=None)


def measured(series: Series) -> dict[int, float]:
    """The finite values, by epoch."""
    return {i: value for i, value in enumerate(series, 1) if value is not None and math.isfinite(value)}
