"""Time that passes while this process runs. A laptop's sleep makes no run abandoned and no worker frozen."""

import time

_LONGEST_LAP = 3


class Stopwatch:
    def __init__(self) -> None:
        self._last = time.monotonic()

    def lap(self) -> float:
        """Seconds since the last lap. Callers ask at least every two, so a long gap was spent asleep."""
        before, self._last = self._last, time.monotonic()
        return min(self._last - before, _LONGEST_LAP)
