"""The connection to a Dask cluster: our own local one, or somebody else's."""

import contextlib
import functools
import importlib
import logging
import os
import pickle
import signal
import tempfile
import threading
import uuid
from collections.abc import Callable
from typing import Any

import dask
from distributed import Client, KilledWorker, LocalCluster

from models.data.dataset import Dataset
from models.scheduling import worker
from models.scheduling.jobs import Priority
from models.scheduling.scheduler import THREADS
from models.scheduling.security import security_for
from models.scheduling.stopwatch import Stopwatch
from models.scheduling.tls_errors import isolate_tls_errors
from models.training.environment import use_gpu, worker_count
from models.training.failures import WorkerLost

_SILENT_SECONDS = 20  # without a heartbeat, of which Dask sends two a second

_CONFIG = {
    # The plain HTTP ports that Dask always opens answer nothing.
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    # The runner places and retries work itself, and a sleeping laptop's workers are not dead.
    "distributed.scheduler.allowed-failures": 0,
    "distributed.scheduler.work-stealing": False,
    "distributed.scheduler.worker-ttl": None,
    # Monitoring that would keep an idle app busy.
    "distributed.scheduler.active-memory-manager.start": False,
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "2s",
    "distributed.admin.system-monitor.interval": "10s",
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.worker.memory.monitor-interval": "10s",
    "distributed.worker.preload": [__name__],
    "logging": {"distributed": "critical", "tornado": "critical"},
}


def configure_dask() -> None:
    """For this process and the workers that it starts."""
    dask.config.set(_CONFIG)
    isolate_tls_errors()
    _silence_dask()


def _silence_dask() -> None:
    for name in ("distributed", "distributed.client", "distributed.scheduler", "tornado.application"):
        logging.getLogger(name).setLevel(logging.CRITICAL)


def dask_setup(process: Any) -> None:
    """Dask calls this in each of our workers. Pages come before training, and the parent takes Ctrl-C."""
    use_gpu(int(os.environ.get("OVERFITLAB_SLOT", process.name)))
    isolate_tls_errors()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(3)


class Cluster:
    def __init__(self, address: str, on_event: Callable[[Any], None]) -> None:
        """With no address, start workers that only this process holds the keys to."""
        self._resources = contextlib.ExitStack()
        self.topic = f"overfitlab-{uuid.uuid4().hex}"
        self._alive: set[str] = set()
        self._loaded: set[str] = set()  # have done a task; loading the backend may silence a healthy worker
        self._silences: dict[str, tuple[float, float]] = {}  # worker → its last heartbeat, and seconds since
        self._stopwatch = Stopwatch()
        self._own: LocalCluster | None = None
        _silence_dask()
        isolate_tls_errors()
        if address:
            self.client = Client(address, set_as_default=False, timeout=10, security=security_for(address))
        else:
            self._own = self._resources.enter_context(self._local())
            self.client = Client(self._own, set_as_default=False)
        self._resources.callback(self.client.close)
        self.client.subscribe_topic(self.topic, lambda event: on_event(event[1]))

    def _local(self) -> LocalCluster:
        configure_dask()
        return LocalCluster(
            n_workers=worker_count(),
            threads_per_worker=THREADS,
            host="127.0.0.1",
            protocol="tls",
            security=True,
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            memory_limit=0,
            local_directory=self._resources.enter_context(
                tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
            ),
            silence_logs=logging.CRITICAL,
        )

    def workers(self) -> set[str]:
        """The addresses of those that answer. Raises `OSError` once the scheduler is gone."""
        if self.client.status != "running":
            raise OSError("the connection was closed")
        patience = None if self._own else _SILENT_SECONDS
        identity = self.client.sync(self.client.scheduler.identity, n_workers=-1, callback_timeout=patience)
        frozen = self._frozen({address: each["last_seen"] for address, each in identity["workers"].items()})
        if self._own:
            self._heal(self._own, frozen & self._alive)
        self._alive = identity["workers"].keys() - frozen
        return self._alive

    def _frozen(self, heartbeats: dict[str, float]) -> set[str]:
        seconds, before = self._stopwatch.lap(), self._silences
        self._silences = {}
        for address, heartbeat in heartbeats.items():
            last, silence = before.get(address, (None, 0))
            self._silences[address] = heartbeat, (silence + seconds if heartbeat == last else 0)
        return {
            each for each in self._loaded & heartbeats.keys() if self._silences[each][1] > _SILENT_SECONDS
        }

    def _heal(self, own: LocalCluster, frozen: set[str]) -> None:
        """A nanny restarts a worker that dies, but not one that hangs or that the scheduler drops."""
        for address in frozen:
            threading.Thread(target=self.restart, args=(address,), daemon=True).start()
        if len(own.workers) < len(own.worker_spec):
            own.scale(len(own.worker_spec))

    def run[**P, T](self, address: str, task: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Call a task on one worker and wait for it. A data set, if it comes first, is sent only once."""
        call = functools.partial(task, **kwargs)
        if not args or not isinstance(dataset := args[0], Dataset):
            return self._result(address, None, (call, *args))
        try:
            return self._result(address, dataset.digest, (call, *args[1:]))
        except worker.MissingData:
            try:
                [sent] = self.client.scatter(
                    [dataset], workers=[address], hash=False, direct=False, timeout=5
                )
            except Exception as error:
                raise WorkerLost from error
            return self._result(address, sent, (call, *args[1:]))

    def set_priority(self, address: str, token: str, serial: int, priority: Priority) -> None:
        with contextlib.suppress(Exception):  # a worker that cannot be reached is noticed by `run`
            self.client.run(worker.set_priority, token, serial, priority, workers=[address])

    def restart(self, address: str) -> None:
        with contextlib.suppress(Exception):  # somebody else's worker may have no nanny to restart it
            self.client.restart_workers([address], timeout=30)

    def _result(self, address: str, data: Any, call: tuple[Any, ...]) -> Any:
        # A nested function travels by value and the rest as bytes, so the scheduler needs none of our code.
        def execute(data: Any, call: bytes) -> Any:
            importlib.import_module("overfitlab")  # puts `models` on the path
            return importlib.import_module("models.scheduling.worker").execute(data, *pickle.loads(call))

        if self.client.status != "running":
            raise WorkerLost
        future = self.client.submit(execute, data, pickle.dumps(call), workers=[address], pure=False)
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        while address in self._alive and not done.wait(0.5):
            pass
        if future.status == "finished" or (
            future.status == "error" and not isinstance(future.exception(), KilledWorker)
        ):
            self._loaded.add(address)
            return future.result()
        future.release()
        raise WorkerLost

    def close(self) -> None:
        self._alive = set()
        with contextlib.suppress(Exception):
            self._resources.close()
