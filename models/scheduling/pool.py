"""The warm workers: connecting, loading the backend on each, and noticing when one goes."""

import contextlib
import itertools
import threading
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from models.config.experiment import Experiment
from models.data import catalog
from models.errors import InputError
from models.scheduling import tasks
from models.scheduling.jobs import Priority
from models.scheduling.stopwatch import Stopwatch
from models.storage import cache
from models.training.failures import WorkerLost

if TYPE_CHECKING:
    from models.scheduling.cluster import Cluster

_RETRY_SECONDS = 3
_TURN_SECONDS = 20  # that a worker waits for the one before it, which a long run may keep from compiling
_EMPTY_SECONDS = 60  # that runs wait for a pool with no workers


class Pool:
    def __init__(
        self,
        address: str,
        precompile: Sequence[Experiment],
        on_event: Callable[[Any], None],
        wake: Callable[[], None],
    ) -> None:
        self.address, self._precompile, self._on_event, self._wake = address, precompile, on_event, wake
        self.cluster: Cluster | None = None
        self.ready: dict[str, str] = {}  # worker → what it trains on; replaced as a whole
        self.engines = cache.known_engines(address)
        self.problem = ""  # why nothing can be trained
        self._seen: set[str] = set()
        self._lock, self._loading = threading.Lock(), threading.Lock()
        self._retry_at = 0.0
        self._replacing = False
        self._stopwatch, self._empty_seconds = Stopwatch(), 0.0
        self._serials = itertools.count(1)

    @property
    def delay(self) -> str:
        """Why no worker is ready yet."""
        if self.address and self.cluster and not self._seen:
            return "No worker of the cluster answers. Join one with “overfitlab worker”."
        return "Starting the trainer, which takes a few seconds…"

    def connected(self) -> Cluster:
        if cluster := self.cluster:
            return cluster
        raise WorkerLost

    def refresh(self) -> None:
        """Connect if need be, start warming new workers, and forget lost ones."""
        try:
            if not self.cluster:
                if time.monotonic() < self._retry_at:
                    return
                from models.scheduling.cluster import Cluster  # slow, so not until the app is up

                self.cluster, self.problem = Cluster(self.address, self._on_event), ""
            workers = self.cluster.workers()
            self._limit_waiting(workers)
        except Exception as error:
            if isinstance(error, InputError):
                self.problem = str(error)
            elif self.address:
                self.problem = f"The cluster at {self.address} cannot be reached ({error})."
            else:
                self.problem = f"The workers did not start ({error})."
            self._retry_at, workers = time.monotonic() + _RETRY_SECONDS, set()
            self.close()
        with self._lock:
            self.ready = {address: engine for address, engine in self.ready.items() if address in workers}
            new, self._seen = workers - self._seen, set(workers)
        for address in new:
            threading.Thread(target=self._warm, args=(self.cluster, address), daemon=True).start()

    def _limit_waiting(self, workers: set[str]) -> None:
        problem = f"No worker has answered for {_EMPTY_SECONDS} seconds. " + (
            "Join one to the cluster with “overfitlab worker”." if self.address else "Restart the app."
        )
        seconds = self._stopwatch.lap()
        self._empty_seconds = 0 if workers else self._empty_seconds + seconds
        if self._empty_seconds > _EMPTY_SECONDS:
            self.problem = problem
        elif self.problem == problem:
            self.problem = ""

    def set_priority(self, address: str, token: str, priority: Priority) -> None:
        """Returns at once. Instructions may overtake each other, so they are numbered."""
        if cluster := self.cluster:
            instruction = address, token, next(self._serials), priority
            threading.Thread(target=cluster.set_priority, args=instruction, daemon=True).start()

    def forget(self, address: str) -> None:
        """Give a lost worker no more work. Should it still be there, the next refresh warms it again."""
        with self._lock:
            self.ready = {other: engine for other, engine in self.ready.items() if other != address}
            self._seen.discard(address)
        self._wake()

    def replace(self, address: str) -> None:
        """Restart an idle worker, unless the others are all starting too."""
        with self._lock:
            others = {other: engine for other, engine in self.ready.items() if other != address}
            only_one = self._seen == {address} and not self._replacing
            if self.cluster and (others or only_one):
                self.ready, self._replacing = others, True
                threading.Thread(target=self._restart, args=(self.cluster, address), daemon=True).start()

    def _restart(self, cluster: Cluster, address: str) -> None:
        cluster.restart(address)
        self.forget(address)

    def close(self) -> None:
        cluster, self.cluster = self.cluster, None
        if cluster:
            cluster.close()

    def _warm(self, cluster: Cluster, address: str) -> None:
        """The app's workers start in turn, which leaves the cores to the opening run and its page."""
        in_turn = bool(self._precompile) and not self.address and self._loading.acquire(timeout=_TURN_SECONDS)
        try:
            self._load(cluster, address)
        finally:
            if in_turn:
                self._loading.release()

    def _load(self, cluster: Cluster, address: str) -> None:
        try:
            engine = cluster.run(address, tasks.load_backend)
        except Exception as error:
            if self.cluster and not self.ready:
                reason = str(error) or "its process ended"
                self.problem = (
                    reason if isinstance(error, InputError) else f"The trainer did not load: {reason}."
                )
            return
        with self._lock:
            self.ready, self.problem, self._replacing = self.ready | {address: engine}, "", False
            if self.engines != (engines := sorted(set(self.ready.values()))):
                self.engines = engines
                cache.remember_engines(engines, self.address)
        self._wake()
        if self._precompile:
            time.sleep(0.1)  # lets a waiting run reach the worker first
            with contextlib.suppress(Exception):  # only a head start
                dataset = catalog.load(self._precompile[0].dataset)
                cluster.run(address, tasks.precompile, dataset, self._precompile)
