"""The server trains what the challenge's players submitted, whether or not their pages stay open."""

import threading
from functools import partial

from components.server import quotas
from components.server.services import runner
from models.config.experiment import Experiment
from models.errors import InputError
from models.results import Run
from models.room import challenge
from models.scheduling.jobs import Watch

_lock = threading.Lock()
_watches: dict[tuple[str, int, Experiment], Watch] = {}  # by owner, attempt and what it trains


def catch_up() -> None:
    """Train every attempt that waits in the store, those from before a restart too, and stop any others."""
    with _lock:
        now = challenge.current()
        waiting = (
            [
                (owner, attempt.number, now.experiment(attempt.choices))
                for owner, attempt in now.waiting.items()
            ]
            if now
            else []
        )
        for key in _watches.keys() - waiting:
            runner().stop(_watches.pop(key))
        for key in waiting:
            owner, number, experiment = key
            settle = partial(challenge.settle, owner, number)
            if key not in _watches:
                try:
                    _watches[key] = quotas.submit(owner, experiment, settle)
                except InputError as refusal:
                    settle(Run(experiment, "failed", message=str(refusal)))
            elif not (run := _watches[key].run(experiment)).active:
                settle(run)  # the disk may have refused it when the run ended


def run_of(owner: str, number: int, experiment: Experiment) -> Run:
    """How far a waiting attempt has come."""
    watch = _watches.get((owner, number, experiment))
    return watch.run(experiment) if watch else Run(experiment)


def stop(owner: str, number: int, experiment: Experiment) -> None:
    challenge.settle(owner, number, Run(experiment, "stopped"))
    catch_up()
