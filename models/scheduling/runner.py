"""The runner hands work to warm workers, runs identical requests once, and orders and stops them."""

import dataclasses
import logging
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import Any, Self

from models.config.experiment import Experiment
from models.data import catalog
from models.data.dataset import Dataset
from models.errors import InputError
from models.plan import plan
from models.results import Details, Epoch, Run
from models.scheduling import tasks
from models.scheduling.jobs import Job, Priority, Watch, round_robin
from models.scheduling.pool import Pool
from models.storage import cache
from models.training.failures import WorkerLost, explain

_ATTEMPTS = 3


class Runner:
    def __init__(self, address: str = "", precompile: Sequence[Experiment] = ()) -> None:
        """Returns at once. The workers start in the background, and then compile for those experiments."""
        self._lock, self._woken, self._closed = threading.RLock(), threading.Event(), False
        self._active: dict[tuple[Experiment, str], Job] = {}
        self._submitted: list[tuple[Watch, Experiment, Callable[[Run], object]]] = []
        self._last_served: dict[str, float] = {}
        self._unsaved: deque[tuple[Run, Details]] = deque(maxlen=8)  # what a full disk would not take
        self.time_scale = 1.0  # this machine's times over the plans' estimates
        self.pool = Pool(address, precompile, self._on_report, self._woken.set)
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def watch(
        self, watch: Watch, experiments: Sequence[Experiment], *, fresh: Container[Experiment] = ()
    ) -> list[Job]:
        """Make these the runs that `watch` waits for, in place of any others. `fresh` ones skip the cache."""
        kept = {e: job for e, job in watch.jobs.items() if e not in fresh}
        found = {e: kept.get(e) or self._new_job(e, e in fresh) for e in dict.fromkeys(experiments)}
        with self._lock:
            for experiment, job in found.items():
                if job.dataset and job.run.active and watch not in job.watches:
                    job = found[experiment] = self._active.setdefault((experiment, job.dataset.digest), job)
                    if watch not in job.watches:
                        job.watches.append(watch)
            for experiment, job in watch.jobs.items():
                if found.get(experiment) is not job:
                    self._release(watch, job)
            watch.jobs = found
            self._dispatch()
        return [found[experiment] for experiment in experiments]

    def submit(self, watch: Watch, experiment: Experiment, on_end: Callable[[Run], object]) -> None:
        """Watch a run with no page. One of the runner's threads calls `on_end` once, however it ends."""
        self.watch(watch, [experiment])
        with self._lock:
            self._submitted.append((watch, experiment, on_end))
        self._woken.set()

    def stop(self, watch: Watch) -> None:
        """Stop the watch's runs, in all of its owner's tabs. A run goes on for anyone else who wants it."""
        with self._lock:
            for experiment, job in list(watch.jobs.items()):
                for own in [each for each in job.watches if each.owner == watch.owner]:
                    own.jobs = own.jobs | {experiment: Job(dataclasses.replace(job.run, state="stopped"))}
                    self._release(own, job)
            self._dispatch()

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

    def cached(self, experiment: Experiment) -> Run | None:
        return cache.find(experiment, catalog.load(experiment.dataset).digest, self.pool.engines)

    def details(self, run: Run) -> Details | None:
        """None once the run has left the cache; training it again brings them back."""
        found = cache.load(run.key) or next((each for each in self._unsaved if each[0].key == run.key), None)
        return found[1] if found else None

    def estimate(self, experiments: Iterable[Experiment]) -> float:
        """Seconds until those of these runs that nobody has trained or started would all be done."""
        under_way = {experiment for experiment, _ in list(self._active)}
        times = [self._new_job(each, fresh=False).seconds for each in set(experiments) - under_way]
        return self.time_scale * max([sum(times) / max(2, self.worker_count), *times])

    def place(self, experiment: Experiment) -> int:
        """Its place in the queue, from 1, or 0 if it is not queued."""
        with self._lock:
            queue = [job.run.experiment for job in self._queue()]
        return queue.index(experiment) + 1 if experiment in queue else 0

    def call[**P, T](self, task: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run one of the short `tasks` on the least busy worker."""
        deadline = time.monotonic() + 60
        while not (self.pool.ready and (cluster := self.pool.cluster)):
            if self.pool.problem or time.monotonic() > deadline:
                raise InputError(self.pool.problem or "No worker is ready. Try again in a moment.")
            time.sleep(0.05)
        try:
            worker = min(self.pool.ready, key=lambda each: len(self._on(each)))
            return cluster.run(worker, task, *args, **kwargs)
        except Exception as error:
            raise InputError(explain(error)) from error

    def run_all(
        self, experiments: Sequence[Experiment], on_progress: Callable[[list[Run]], object] = len
    ) -> list[Run]:
        """Train and wait, for commands. A failed run raises its message."""
        jobs = self.watch(Watch(background=True), experiments)
        while True:
            runs = [job.run for job in jobs]
            on_progress(runs)
            if failed := [run for run in runs if run.state == "failed"]:
                raise InputError(failed[0].message)
            if not any(run.active for run in runs):
                return runs
            time.sleep(0.05)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for job in list(self._active.values()):
                self._end(job, state="stopped")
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

    def _release(self, watch: Watch, job: Job) -> None:
        if watch in job.watches:
            job.watches.remove(watch)
            if not any(each.alive() for each in job.watches):
                self._end(job, state="stopped")

    def _end(self, job: Job, **outcome: Any) -> None:
        if job.token:
            self._send_priority(job, Priority.STOP)
        if job.dataset:
            self._active.pop((job.run.experiment, job.dataset.digest), None)
        job.update(**outcome)
        job.dataset, job.watches, job.worker, job.token = None, [], "", ""

    def _serve(self) -> None:
        while not self._closed:
            self.pool.refresh()
            with self._lock:
                if self.pool.problem and not self.pool.ready:
                    for job in self._queue():
                        self._end(job, state="failed", message=self.pool.problem)
                self._dispatch()
            self._announce_ends()
            self._woken.wait(0.25 if self._active or not self.pool.ready else 2)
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

    def _queue(self) -> list[Job]:
        return round_robin((job for job in self._active.values() if not job.worker), self._last_served)

    def _on(self, worker: str) -> list[Job]:
        return [job for job in list(self._active.values()) if job.worker == worker]

    def _dispatch(self) -> None:
        """Start each queued job on a free worker, or on one whose jobs are all less urgent and will pause."""
        for job in self._active.values():
            priority = job.current_priority(self.time_scale)
            if job.token and priority != job.priority:
                self._send_priority(job, priority)
            job.priority = priority
        urgency = {
            w: min((job.priority for job in self._on(w)), default=Priority.IDLE) for w in self.pool.ready
        }
        for job in self._queue():
            worker = max(urgency, key=urgency.__getitem__, default="")
            if not worker or urgency[worker] <= job.priority:
                return
            urgency[worker], job.worker, job.token = job.priority, worker, uuid.uuid4().hex
            self._last_served |= {watch.owner: time.monotonic() for watch in job.watches}
            job.update(state="running", device=self.pool.ready.get(worker, ""))
            attempt = (job, job.token, worker, job.dataset)
            threading.Thread(target=self._attempt, args=attempt, daemon=True).start()

    def _send_priority(self, job: Job, priority: Priority) -> None:
        if cluster := self.pool.cluster:
            threading.Thread(
                target=cluster.set_priority, args=(job.worker, job.token, priority), daemon=True
            ).start()

    def _attempt(self, job: Job, token: str, worker: str, dataset: Dataset) -> None:
        outcome: dict[str, Any] = {}
        needs_restart = False
        try:
            if not (cluster := self.pool.cluster):
                raise WorkerLost
            arguments = job.run.experiment, token, job.priority, cluster.topic
            if result := cluster.run(worker, tasks.train, dataset, *arguments):
                run, details, needs_restart = result
                if (run := cache.save(run, details, dataset.digest)).message:
                    self._unsaved.append((run, details))
                if job.seconds > 1 and len(run.history) == run.experiment.epochs:
                    self.time_scale += 0.3 * (min(8, run.seconds / job.seconds) - self.time_scale)
                outcome = vars(run)
        except WorkerLost as error:
            self.pool.forget(worker)
            job.failures += 1
            outcome = {"state": "failed", "message": explain(error)} if job.failures >= _ATTEMPTS else {}
        except Exception as error:
            outcome = {"state": "failed", "message": explain(error)}
        with self._lock:
            if job.token == token:
                job.worker = job.token = ""
                if outcome:
                    self._end(job, **outcome)
                else:
                    job.update(state="queued", history=(), progress=0.0)
            if needs_restart and not self._on(worker):
                self.pool.replace(worker)
            self._dispatch()

    def _on_report(self, report: tuple[str, float, Sequence[Any] | None]) -> None:
        token, progress, figures = report
        with self._lock:
            for job in self._active.values():
                if job.token == token:
                    history = job.run.history
                    if figures and (epoch := Epoch(*figures)).epoch == len(history) + 1:
                        history += (epoch,)
                    job.update(progress=progress, history=history)
