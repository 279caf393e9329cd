"""Holding guests to their caps on training, across all their panels and tabs."""

import threading
from collections.abc import Callable, Sequence
from weakref import WeakSet

from components.server.services import runner
from models.config.experiment import Experiment
from models.errors import InputError
from models.home import HOST
from models.results import Run
from models.room.caps import refusals
from models.scheduling.jobs import Watch

_lock = threading.Lock()
_watches: WeakSet[Watch] = WeakSet()


def refused_for(watch: Watch, wanted: Sequence[Experiment], *, fresh: bool = False) -> dict[Experiment, str]:
    """The runs that this watch's owner may not start now, with the reasons. Cached ones cost nothing."""
    held = watch.runs
    new = [each for each in wanted if fresh or each not in held]
    if watch.owner == HOST or not new:
        return {}
    with _lock:
        _watches.add(watch)
        own = [each for each in _watches if each.owner == watch.owner and (each is watch or each.alive())]
    under_way = {
        experiment
        for each in own
        for experiment, run in each.runs.items()
        if run.active and (each is not watch or experiment in wanted)
    }
    if not refusals(new, under_way):
        return {}
    return refusals([each for each in new if fresh or not runner().cached(each)], under_way)


def submit(owner: str, experiment: Experiment, on_end: Callable[[Run], object]) -> Watch:
    """Train on somebody's behalf, with or without a tab open. An `InputError` says which cap refuses it."""
    watch = Watch(owner)
    if refused := refused_for(watch, [experiment]):
        raise InputError(refused[experiment])
    runner().submit(watch, experiment, on_end)
    return watch
