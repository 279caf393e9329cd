"""Requests for runs, and the order in which they are served."""

import dataclasses
import enum
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from models.config.experiment import Experiment
from models.data.dataset import Dataset
from models.home import HOST
from models.results import Run

LONG_SECONDS = 20  # a longer run asks first, and pauses for shorter ones
ABANDONED_SECONDS = 120  # as long as Streamlit keeps a dropped tab's session
_RELOAD_SECONDS = 10


class Priority(enum.IntEnum):
    """Lower goes first. Batch work is a long run, or one of many asked for at once."""

    STOP = 0
    HOST = 1
    HOST_BATCH = 2
    PRECOMPILE = 3  # before guests, or a busy room would leave the presenter's switches uncompiled
    GUEST = 4
    GUEST_BATCH = 5
    UNWATCHED = 6
    IDLE = 7  # of a worker with nothing to do


@dataclass(eq=False)
class Watch:
    """One place where somebody waits for runs: a panel on a page, or a command.

    Only the runner and its scheduler touch `jobs`. Everybody else reads its runs.
    """

    owner: str = HOST
    background: bool = False  # many runs at once, which give way to the single runs that people click for
    alive: Callable[[], bool] = lambda: True
    jobs: dict[Experiment, Job] = field(default_factory=dict)  # replaced as a whole

    @property
    def runs(self) -> dict[Experiment, Run]:
        return {experiment: job.run for experiment, job in self.jobs.items()}

    def run(self, experiment: Experiment) -> Run:
        job = self.jobs.get(experiment)
        return job.run if job else Run(experiment, "stopped")

    def priority(self, long: bool) -> Priority:
        if self.background or long:
            return Priority.HOST_BATCH if self.owner == HOST else Priority.GUEST_BATCH
        return Priority.HOST if self.owner == HOST else Priority.GUEST


@dataclass(eq=False)
class Job:
    run: Run  # replaced as a whole, so any thread may read it
    dataset: Dataset | None = None  # held only until the run is over
    seconds: float = 0.0  # the plan's estimate
    watches: list[Watch] = field(default_factory=list)
    worker: str = ""
    token: str = ""  # names the attempt under way; reports from any other are ignored
    priority: Priority = Priority.UNWATCHED
    failures: int = 0
    used_seconds: float = 0.0  # that this attempt has computed for, without its pauses
    paused_seconds: float = 0.0  # since it last computed
    proved_long: bool = False  # outlasts the attempt, or long runs would push each other out for ever
    unwatched_seconds: float = 0.0

    def update(self, **changes: Any) -> None:
        self.run = dataclasses.replace(self.run, **changes)

    def current_priority(self, time_scale: float) -> Priority:
        """That of its most urgent watcher. It outlasts the last one for as long as a reload takes."""
        present = [watch for watch in self.watches if watch.alive()]
        if not present:
            return self.priority if self.unwatched_seconds < _RELOAD_SECONDS else Priority.UNWATCHED
        self.proved_long |= self.used_seconds > LONG_SECONDS
        long = self.proved_long or self.seconds * time_scale > LONG_SECONDS
        return min(watch.priority(long) for watch in present)


def round_robin(queued: Iterable[Job], last_served: Mapping[str, float]) -> list[Job]:
    """Within a priority, owners take turns, starting with whoever has waited longest."""
    rounds: Counter[tuple[Priority, str]] = Counter()
    keyed = []
    for job in queued:
        owner = min((watch.owner for watch in job.watches), key=lambda each: last_served.get(each, 0))
        rounds[job.priority, owner] += 1
        keyed.append(((job.priority, rounds[job.priority, owner], last_served.get(owner, 0)), job))
    return [job for _, job in sorted(keyed, key=lambda pair: pair[0])]
