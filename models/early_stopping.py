"""Early stopping, counted as `keras.callbacks.EarlyStopping` counts it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass
class EarlyStopping:
    patience: int
    min_delta: float = 0.0
    best_loss: float = math.inf
    best_epoch: int = 0  # from 1: the epoch whose weights would be restored
    stopped_epoch: int = 0  # 0 until it stops
    _waited: int = 0

    def update(self, epoch: int, val_loss: float) -> bool:
        """Take one epoch's validation loss, and say whether training stops here."""
        self._waited += 1
        self.best_epoch = self.best_epoch or epoch
        if val_loss + self.min_delta < self.best_loss:
            self.best_loss, self.best_epoch, self._waited = val_loss, epoch, 0
        elif self._waited >= self.patience and epoch > 1:
            self.stopped_epoch = epoch
        return bool(self.stopped_epoch)

    def replay(self, val_losses: Iterable[float | None]) -> EarlyStopping:
        """Follow a finished curve. Epochs that were not validated (None) do not count."""
        for epoch, loss in enumerate(val_losses, 1):
            if loss is not None and self.update(epoch, loss):
                break
        return self
