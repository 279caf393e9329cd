"""The runner is what pages and commands ask for runs. It joins the cache, the scheduler and the workers."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import Any, Self

from models.config.experiment import Experiment
from models.data import catalog
from models.data.dataset import Dataset
from models.errors import InputError
from models.plan import plan
from models.results import Details, Run
from models.scheduling import tasks
from models.scheduling.jobs import Job, Priority, Watch
from models.scheduling.pool import Pool
from models.scheduling.scheduler import Overrun, Scheduler
from models.scheduling.stopwatch import Stopwatch
from models.storage import cache
from models.training.failures import WorkerLost, explain


class Runner:
    def __init__(
        self, address: str = "", precompile: Sequence[Experiment] = (), overrun: Overrun | None = None
    ) -> None:
        """Returns at once. The workers start in the background, and then compile for those experiments."""
        self._lock, self._woken, self._closed = threading.RLock(), threading.Event(), False
        self._submitted: list[tuple[Watch, Experiment, Callable[[Run], object]]] = []
        self._unsaved: deque[tuple[Run, Details]] = deque(maxlen=8)  # what a full disk would not take
        self.pool = Pool(address, precompile, self._on_report, self._woken.set)
        self._scheduler = Scheduler(self.pool, self._start, overrun)
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def watch(
        self, watch: Watch, experiments: Sequence[Experiment], *, fresh: Container[Experiment] = ()
    ) -> list[Job]:
        """Make these the runs that `watch` waits for, in place of any others. `fresh` ones skip the cache."""
        kept = {e: job for e, job in watch.jobs.items() if e not in fresh}
        found = {e: kept.get(e) or self._new_job(e, e in fresh) for e in dict.fromkeys(experiments)}
        with self._lock:
            self._scheduler.watch(watch, found)
            return [watch.jobs[experiment] for experiment in experiments]

    def submit(self, watch: Watch, experiment: Experiment, on_end: Callable[[Run], object]) -> None:
        """Watch a run with no page. One of the runner's threads calls `on_end` once, however it ends."""
        self.watch(watch, [experiment])
        with self._lock:
            self._submitted.append((watch, experiment, on_end))
        self._woken.set()

    def stop(self, watch: Watch) -> None:
        """Stop the watch's runs, in all of its owner's tabs. A run goes on for anyone else who wants it."""
        with self._lock:
            self._scheduler.stop(watch)

    def refuse(self, watch: Watch, reasons: Mapping[Experiment, str]) -> None:
        """Count these runs as failed for this watch, so that asking for them starts nothing."""
        failed = {each: Job(Run(each, "failed", message=reason)) for each, reason in reasons.items()}
        with self._lock:
            watch.jobs = watch.jobs | failed

    def release(self, watch: Watch, experiments: Container[Experiment]) -> None:
        """Stop waiting for these runs and forget how they ended, so that asking again starts afresh."""
        with self._lock:
            self.watch(watch, [each for each in watch.jobs if each not in experiments])

    @property
    def worker_count(self) -> int:
        """Of those that are ready to train."""
        return len(self.pool.ready)

    @property
    def time_scale(self) -> float:
        """This machine's times over the plans' estimates."""
        return self._scheduler.time_scale

    @property
    def delay(self) -> str:
        """Why no worker is ready."""
        return self.pool.delay

    def cached(self, experiment: Experiment) -> Run | None:
        return cache.find(experiment, catalog.load(experiment.dataset).digest, self.pool.engines)

    def details(self, run: Run) -> Details | None:
        """None once the run has left the cache; training it again brings them back."""
        found = cache.load(run.key) or next((each for each in self._unsaved if each[0].key == run.key), None)
        return found[1] if found else None

    def estimate(self, experiments: Iterable[Experiment]) -> float:
        """Seconds until those of these runs that nobody has trained or started would all be done."""
        under_way = {experiment for experiment, _ in list(self._scheduler.active)}
        times = [self._new_job(each, fresh=False).seconds for each in set(experiments) - under_way]
        return self.time_scale * max([sum(times) / max(2, self.worker_count), *times])

    def place(self, experiment: Experiment) -> int:
        """Its place in the queue, from 1, or 0 if it is not queued."""
        with self._lock:
            queue = [job.run.experiment for job in self._scheduler.queue()]
        return queue.index(experiment) + 1 if experiment in queue else 0

    def call[**P, T](self, task: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run one of the short `tasks` on the least busy worker."""
        worker = self._wait_for_call_thread()
        try:
            return self.pool.connected().run(worker, task, *args, **kwargs)
        except Exception as error:
            raise InputError(explain(error)) from error
        finally:
            with self._lock:
                self._scheduler.end_call(worker)

    def run_all(
        self,
        experiments: Sequence[Experiment],
        on_progress: Callable[[list[Run]], object] = len,
        *,
        keep_going: bool = False,
    ) -> list[Run]:
        """Train and wait, for commands. A failed run raises its message, unless `keep_going`."""
        jobs = self.watch(Watch(background=True), experiments)
        while True:
            runs = [job.run for job in jobs]
            on_progress(runs)
            failed = [run for run in runs if run.state == "failed"]
            if failed and not keep_going:
                raise InputError(failed[0].message)
            if not any(run.active for run in runs):
                return runs
            time.sleep(0.05)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._scheduler.stop_all()
        self._woken.set()
        self._thread.join(20)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _new_job(self, experiment: Experiment, fresh: bool) -> Job:
        try:
            if not fresh and (run := self.cached(experiment)):
                return Job(run)
            return Job(Run(experiment), catalog.load(experiment.dataset), plan(experiment).seconds)
        except InputError as error:
            return Job(Run(experiment, "failed", message=str(error)))

    def _wait_for_call_thread(self) -> str:
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline and (self.pool.ready or not self.pool.problem):
            with self._lock:
                if worker := self._scheduler.begin_call():
                    return worker
            time.sleep(0.05)
        raise InputError(self.pool.problem or "No worker is ready. Try again in a moment.")

    def _serve(self) -> None:
        stopwatch = Stopwatch()
        while not self._closed:
            self.pool.refresh()
            with self._lock:
                self._scheduler.tick(stopwatch.lap())
            self._announce_ends()
            self._woken.wait(0.25 if self._scheduler.active or not self.pool.ready else 2)
            self._woken.clear()
        self._announce_ends()
        self.pool.close()

    def _announce_ends(self) -> None:
        with self._lock:
            ended = [each for each in self._submitted if not each[0].run(each[1]).active]
            self._submitted = [each for each in self._submitted if each not in ended]
        for watch, experiment, on_end in ended:
            try:
                on_end(watch.run(experiment))
            except Exception:
                logging.getLogger(__name__).exception("The end of a run could not be recorded.")

    def _start(self, job: Job) -> None:
        attempt = job.worker, job.dataset, job.run.experiment, job.token, job.priority
        threading.Thread(target=self._attempt, args=attempt, daemon=True).start()
        self._woken.set()

    def _attempt(
        self, worker: str, dataset: Dataset, experiment: Experiment, token: str, priority: Priority
    ) -> None:
        outcome: Run | Exception | None = None
        needs_restart = False
        try:
            cluster = self.pool.connected()
            if result := cluster.run(
                worker, tasks.train, dataset, experiment, token, priority, cluster.topic
            ):
                run, details, needs_restart = result
                outcome = run = cache.save(run, details, dataset.digest)
                if run.message:
                    self._unsaved.append((run, details))
        except Exception as error:
            outcome = error
            if isinstance(error, WorkerLost):
                self.pool.forget(worker)
        with self._lock:
            self._scheduler.attempt_ended(token, outcome, needs_restart)

    def _on_report(self, report: tuple[str, float, Sequence[Any] | None, bytes]) -> None:
        with self._lock:
            self._scheduler.report(*report)
