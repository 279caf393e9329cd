"""Which run gets which worker's thread, and when it must give it up.

The scheduler has no threads, lock or clock of its own: the runner tells it what has happened.
"""

import dataclasses
import itertools
import uuid
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from models.config.experiment import Experiment
from models.home import HOST
from models.results import Epoch, Run
from models.scheduling.jobs import ABANDONED_SECONDS, Job, Priority, Watch, round_robin
from models.scheduling.pool import Pool
from models.training.failures import WorkerLost, explain

# All of these are for one worker. A stopped run keeps its thread until it notices, which may take a compile.
RUNS = 3  # one computes, and the others are paused
GUEST_THREADS = 4  # a guest's run starts only while fewer are training, so the rest stay for the host
TRAINING_THREADS = 8
CALL_THREADS = 3
THREADS = TRAINING_THREADS + CALL_THREADS + 2  # the pool takes two, to load the backend and to precompile

_ATTEMPTS = 3
_SHORT_PAUSE_SECONDS = 5

# Why a guest must stop, given the seconds that one run has used, and all theirs since they last had none.
type Overrun = Callable[[float, float], str]


class Scheduler:
    def __init__(self, pool: Pool, start: Callable[[Job], None], overrun: Overrun | None = None) -> None:
        """`start` begins the job's attempt, and must be answered by one `attempt_ended`."""
        self._pool, self._start, self._overrun = pool, start, overrun
        self.active: dict[tuple[Experiment, str], Job] = {}
        self.time_scale = 1.0  # this machine's times over the plans' estimates
        self._attempts: dict[str, str] = {}  # token → worker, for as long as the attempt holds a thread
        self._calls: Counter[str] = Counter()
        self._to_restart: set[str] = set()  # workers to replace once they are idle
        self._used: defaultdict[str, float] = defaultdict(float)  # seconds, for each guest who has runs
        self._last_served: dict[str, float] = {}
        self._turns = itertools.count(1)

    def watch(self, watch: Watch, wanted: dict[Experiment, Job]) -> None:
        """A new job gives way to an identical one that is under way."""
        jobs = dict(wanted)
        for experiment, job in wanted.items():
            if job.dataset and job.run.active and watch not in job.watches:
                job = jobs[experiment] = self.active.setdefault((experiment, job.dataset.digest), job)
                if watch not in job.watches:
                    job.watches.append(watch)
        for experiment, job in watch.jobs.items():
            if jobs.get(experiment) is not job:
                self._release(watch, job)
        watch.jobs = jobs
        self._dispatch()

    def stop(self, watch: Watch) -> None:
        for job in list(watch.jobs.values()):
            self._end_for(watch.owner, job, state="stopped")
        self._dispatch()

    def stop_all(self) -> None:
        for job in list(self.active.values()):
            self._end(job, state="stopped")

    def queue(self) -> list[Job]:
        return round_robin((job for job in self.active.values() if not job.worker), self._last_served)

    def begin_call(self) -> str:
        """Take a thread for a short task on the least busy worker. Gives no worker if all are taken."""
        free = [worker for worker in self._pool.ready if self._calls[worker] < CALL_THREADS]
        worker = self._least_busy(free)
        if worker:
            self._calls[worker] += 1
        return worker

    def end_call(self, worker: str) -> None:
        self._calls -= Counter([worker])

    def report(self, token: str, progress: float, figures: Sequence[Any] | None, answers: bytes) -> None:
        if job := self._job(token):
            run = job.run
            if figures and (epoch := Epoch(*figures)).epoch == len(run.history) + 1:
                job.update(history=(*run.history, epoch), answers=(*run.answers, answers))
            job.update(progress=progress)

    def attempt_ended(self, token: str, outcome: Run | Exception | None, needs_restart: bool = False) -> None:
        """The attempt's thread is free again. `needs_restart` says that its worker is due to be replaced."""
        worker = self._attempts.pop(token)
        if needs_restart:
            self._to_restart.add(worker)
        if job := self._job(token):
            job.worker = job.token = ""
            if isinstance(outcome, WorkerLost):
                job.failures += 1
            if isinstance(outcome, Run):
                if job.seconds > 1 and len(outcome.history) == outcome.experiment.epochs:
                    self.time_scale += 0.3 * (min(8, outcome.seconds / job.seconds) - self.time_scale)
                self._end(job, **vars(outcome))
            elif outcome is None or (isinstance(outcome, WorkerLost) and job.failures < _ATTEMPTS):
                self._requeue(job)
            else:
                self._end(job, state="failed", message=explain(outcome))
        self._dispatch()

    def tick(self, seconds: float) -> None:
        """That much time has passed. End the runs that are abandoned, over a cap, or without any worker."""
        for job in self.active.values():
            watched = any(watch.alive() for watch in job.watches)
            job.unwatched_seconds = 0 if watched else job.unwatched_seconds + seconds
            if job.worker and job.priority == self._urgency(job.worker):
                job.used_seconds, job.paused_seconds = job.used_seconds + seconds, 0
                for guest in _paying(job):
                    self._used[guest] += seconds
            elif job.worker:
                job.paused_seconds += seconds
        for job in list(self.active.values()):
            if job.unwatched_seconds > ABANDONED_SECONDS:
                self._end(job, state="stopped")
            elif self._pool.problem and not self._pool.ready and not job.worker:
                self._end(job, state="failed", message=self._pool.problem)
            for guest in _paying(job):
                if self._overrun and (reason := self._overrun(job.used_seconds, self._used[guest])):
                    self._end_for(guest, job, state="failed", message=reason)
        self._dispatch()
        self._move_a_paused_run()

    def _move_a_paused_run(self) -> None:
        """Start it again on an idle worker, once waiting has cost more than starting again would."""
        idle = next((worker for worker in self._pool.ready if not self._training(worker)), "")
        for job in sorted(self.active.values(), key=lambda each: each.priority):
            if idle and job.paused_seconds > max(_SHORT_PAUSE_SECONDS, job.used_seconds):
                self._requeue(job)
                self._place(job, idle)
                return

    def _dispatch(self) -> None:
        """Start each queued job on a free worker, or on one whose jobs are all less urgent and will pause."""
        for job in self.active.values():
            priority = job.current_priority(self.time_scale)
            if job.token and priority != job.priority:
                self._pool.set_priority(job.worker, job.token, priority)
            job.priority = priority
        for guest in self._used.keys() - {each.owner for job in self.active.values() for each in job.watches}:
            del self._used[guest]
        self._to_restart &= self._pool.ready.keys()
        for worker in list(self._to_restart):
            if not self._training(worker) and not self._calls[worker]:
                self._pool.replace(worker)
        for job in self.queue():
            threads = TRAINING_THREADS if job.priority < Priority.GUEST else GUEST_THREADS
            worker = self._least_busy([each for each in self._pool.ready if self._training(each) < threads])
            if not worker or self._urgency(worker) <= job.priority:
                return
            self._place(job, worker)

    def _place(self, job: Job, worker: str) -> None:
        if len(others := self._on(worker)) >= RUNS:
            self._requeue(max(others, key=lambda each: (each.priority, -each.used_seconds)))
        job.worker, job.token = worker, uuid.uuid4().hex
        self._attempts[job.token] = worker
        self._last_served |= dict.fromkeys((watch.owner for watch in job.watches), next(self._turns))
        job.update(state="running", device=self._pool.ready.get(worker, ""))
        self._start(job)

    def _release(self, watch: Watch, job: Job) -> None:
        if watch in job.watches:
            job.watches.remove(watch)
            if not any(each.alive() for each in job.watches):
                self._end(job, state="stopped")

    def _end_for(self, owner: str, job: Job, **outcome: Any) -> None:
        """In all of the owner's tabs. The run goes on for anyone else who wants it."""
        ended = Job(dataclasses.replace(job.run, **outcome))
        for watch in [each for each in job.watches if each.owner == owner]:
            watch.jobs = watch.jobs | {job.run.experiment: ended}
            self._release(watch, job)

    def _end(self, job: Job, **outcome: Any) -> None:
        self._take_off_worker(job)
        if job.dataset:
            del self.active[job.run.experiment, job.dataset.digest]
        job.update(**outcome)
        job.dataset, job.watches = None, []

    def _requeue(self, job: Job) -> None:
        self._take_off_worker(job)
        job.used_seconds = job.paused_seconds = 0
        job.update(state="queued", history=(), answers=(), progress=0.0)

    def _take_off_worker(self, job: Job) -> None:
        if job.token:
            self._pool.set_priority(job.worker, job.token, Priority.STOP)
        job.worker = job.token = ""

    def _job(self, token: str) -> Job | None:
        return next((job for job in self.active.values() if job.token == token), None)

    def _on(self, worker: str) -> list[Job]:
        return [job for job in self.active.values() if job.worker == worker]

    def _urgency(self, worker: str) -> Priority:
        return min((job.priority for job in self._on(worker)), default=Priority.IDLE)

    def _training(self, worker: str) -> int:
        """How many of its threads trainings hold, stopped ones included."""
        return list(self._attempts.values()).count(worker)

    def _least_busy(self, workers: list[str]) -> str:
        return max(
            workers,
            key=lambda each: (self._urgency(each), -self._training(each) - self._calls[each]),
            default="",
        )


def _paying(job: Job) -> set[str]:
    """The guests whose caps this run counts against. It is free if the host wants it too."""
    owners = {watch.owner for watch in job.watches}
    return set() if HOST in owners else owners
