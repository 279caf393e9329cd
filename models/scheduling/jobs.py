"""Requests for runs, and the order in which they are served."""

import dataclasses
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from models.config.experiment import Experiment
from models.data.dataset import Dataset
from models.home import HOST
from models.results import Run

LONG_SECONDS = 20  # a longer run asks first, and pauses for shorter ones
STOP, ABANDONED, REHEARSAL = -1, 4, 5  # ranks, beside those of runs that somebody waits for
_RELOAD_SECONDS = 10


@dataclass(eq=False)
class Watch:
    """One place where somebody waits for runs: a panel on a page, or a command."""

    owner: str = HOST
    background: bool = False  # many runs at once, which give way to the single runs that people click for
    alive: Callable[[], bool] = lambda: True
    jobs: dict[Experiment, "Job"] = field(default_factory=dict)


@dataclass(eq=False)
class Job:
    run: Run  # replaced as a whole, so any thread may read it
    dataset: Dataset | None = None  # held only until the run is over
    seconds: float = 0.0  # the plan's estimate
    watches: list[Watch] = field(default_factory=list)
    worker: str = ""
    token: str = ""  # names the attempt under way; reports from any other are ignored
    rank: int = 0
    failures: int = 0
    wanted_at: float = field(default_factory=time.monotonic)

    def update(self, **changes: Any) -> None:
        self.run = dataclasses.replace(self.run, **changes)

    def current_rank(self, slowness: float) -> int:
        """Lower goes first: the host before guests, short before long, and last what nobody is watching."""
        present = [watch for watch in self.watches if watch.alive()]
        if not present:
            return self.rank if time.monotonic() - self.wanted_at < _RELOAD_SECONDS else ABANDONED
        self.wanted_at = time.monotonic()
        long = self.seconds * slowness > LONG_SECONDS
        return min(2 * (watch.owner != HOST) + (watch.background or long) for watch in present)


def in_turn(queued: Iterable[Job], last_served: Mapping[str, float]) -> list[Job]:
    """Within a rank, owners take turns, starting with whoever has waited longest."""
    rounds: Counter[tuple[int, str]] = Counter()
    keyed = []
    for job in queued:
        owner = min((watch.owner for watch in job.watches), key=lambda each: last_served.get(each, 0))
        rounds[job.rank, owner] += 1
        keyed.append(((job.rank, rounds[job.rank, owner], last_served.get(owner, 0)), job))
    return [job for _, job in sorted(keyed, key=lambda pair: pair[0])]
