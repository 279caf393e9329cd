"""What a worker process remembers between tasks: data sets, and whose turn it is to compute."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from models.data import catalog
from models.data.dataset import Dataset
from models.scheduling.jobs import Priority

_DATASETS_KEPT = 6

_datasets: OrderedDict[str, Dataset] = OrderedDict()
type _Instruction = tuple[int, Priority]  # the one with the highest number holds
_priorities: dict[str, _Instruction] = {}  # of the trainings under way; the most urgent moves, the rest pause
_early_priorities: dict[str, _Instruction] = {}  # instructions that overtook their training
_changed = threading.Condition()


class MissingData(Exception):
    """The worker has not been sent this data set yet."""


def execute(data: str | Dataset | None, task: Callable[..., Any], *arguments: Any) -> Any:
    """Call the task, on a data set if given one or the digest of one that is embedded or was sent before."""
    if data is None:
        return task(*arguments)
    with _changed:
        dataset = (
            (_datasets.pop(data, None) or catalog.embedded_with(data)) if isinstance(data, str) else data
        )
        if dataset is None:
            raise MissingData
        _datasets[dataset.digest] = dataset
        while len(_datasets) > _DATASETS_KEPT:
            _datasets.popitem(last=False)
    return task(dataset, *arguments)


def set_priority(token: str, serial: int, priority: Priority) -> None:
    with _changed:
        held = _priorities if token in _priorities else _early_priorities
        held[token] = max(held.get(token, (0, priority)), (serial, priority))
        if len(_early_priorities) > 100:
            del _early_priorities[next(iter(_early_priorities))]
        _changed.notify_all()


@contextmanager
def scheduled(token: str, priority: Priority) -> Iterator[None]:
    with _changed:
        _priorities[token] = _early_priorities.pop(token, (0, priority))
    try:
        yield
    finally:
        with _changed:
            del _priorities[token]
            _changed.notify_all()


def wait_for_turn(token: str, cancelled: Callable[[], bool] = lambda: False) -> bool:
    """Pause while a more urgent training is under way here. True if this one should stop."""
    with _changed:
        while (own := _priorities[token][1]) != Priority.STOP and not cancelled():
            # Nobody waits for a stopped training, which may be compiling and unable to notice.
            if not any(Priority.STOP < other < own for _, other in _priorities.values()):
                return False
            _changed.wait(1)
        return True
