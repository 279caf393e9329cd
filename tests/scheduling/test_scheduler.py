"""The scheduler on a pool of made-up workers, which count their own threads and seconds."""

import itertools
import random
from collections import Counter
from dataclasses import dataclass
from types import SimpleNamespace

import pytest

from models.config.experiment import Experiment
from models.home import HOST
from models.results import Run
from models.room import caps
from models.scheduling.jobs import ABANDONED_SECONDS, Job, Priority, Watch
from models.scheduling.scheduler import CALL_THREADS, RUNS, TRAINING_THREADS, Scheduler
from models.training.failures import WorkerLost

DATA = SimpleNamespace(digest="data")
BASE = Experiment()


@dataclass
class Training:
    worker: str
    experiment: Experiment
    priority: Priority
    left: int  # seconds of work
    lingers: int  # seconds that it takes to notice a stop


class FakePool:
    """A run takes as many seconds as it has epochs, whatever its estimate says."""

    def __init__(self, workers=2, lingers=lambda: 0):
        self.names = (f"worker {number}" for number in itertools.count())
        self.ready = {next(self.names): "CPU" for _ in range(workers)}
        self.problem, self.trainings, self.lingers = "", {}, lingers
        self.wears, self.replaced, self.computed = False, [], Counter()
        self.scheduler = Scheduler(self, self.start, caps.overrun)

    def start(self, job):
        assert job.worker in self.ready
        experiment = job.run.experiment
        self.trainings[job.token] = Training(
            job.worker, experiment, job.priority, experiment.epochs, self.lingers()
        )
        assert len(self.on(job.worker)) <= TRAINING_THREADS
        assert len([each for each in self.on(job.worker) if each.priority != Priority.STOP]) <= RUNS

    def set_priority(self, worker, token, priority):
        if token in self.trainings:
            self.trainings[token].priority = priority

    def replace(self, worker):
        assert not self.on(worker)
        self.replaced.append(worker)
        self.kill(worker)
        self.add()

    def add(self):
        self.ready = self.ready | {next(self.names): "CPU"}

    def kill(self, worker):
        self.ready = {each: "CPU" for each in self.ready if each != worker}
        for token in [token for token, each in self.trainings.items() if each.worker == worker]:
            self.end(token, WorkerLost())

    def end(self, token, outcome):
        del self.trainings[token]
        self.scheduler.attempt_ended(token, outcome, self.wears and isinstance(outcome, Run))

    def on(self, worker):
        return [each for each in self.trainings.values() if each.worker == worker]

    def computing(self):
        moving = [each for each in self.trainings.values() if each.priority != Priority.STOP]
        return [
            each
            for each in moving
            if not any(other.worker == each.worker and other.priority < each.priority for other in moving)
        ]

    def wait(self, seconds=1):
        for _ in range(seconds):
            for each in self.computing():
                each.left -= 1
                self.computed[each.experiment] += 1
            self.scheduler.tick(1)
            for token, each in list(self.trainings.items()):
                if each.priority == Priority.STOP:
                    each.lingers -= 1
                    if each.lingers < 0:
                        self.end(token, None)
                elif each.left <= 0:
                    self.end(token, Run(each.experiment, "finished"))

    def ask(self, watch, *experiments):
        jobs = {each: watch.jobs.get(each) or Job(Run(each), DATA, seconds=1) for each in experiments}
        self.scheduler.watch(watch, jobs)
        return watch


def taking(seconds, seed=0):
    return BASE.replace(epochs=seconds, seed=seed)


def leave(watch):
    watch.alive = lambda: False


@pytest.mark.parametrize("seed", range(40))
def test_whatever_guests_do_the_host_starts_at_once_and_every_run_ends(seed):
    rng = random.Random(seed)
    pool = FakePool(rng.randint(1, 3), lingers=lambda: rng.choice([0, 0, 3, 15]))
    choices = [taking(rng.choice([1, 3, 10, 30, 200]), number) for number in range(30)]
    host, guests, calls = Watch(), [], []
    for _ in range(300):
        match rng.choice(["arrive"] * 3 + ["change", "leave", "stop", "host", "die", "wear", "call", "wait"]):
            case "arrive":
                guests.append(Watch(f"guest {rng.randrange(15)}", background=rng.random() < 0.3))
                pool.ask(guests[-1], *rng.sample(choices, rng.randint(1, 3)))
            case "change" if guests:
                pool.ask(rng.choice(guests), rng.choice(choices))
            case "leave" if guests:
                leave(rng.choice(guests))
            case "stop":
                pool.scheduler.stop(rng.choice([host, *guests]))
            case "host":
                pool.ask(host)
                pool.wait(4)  # the host clicks at a person's pace
                wanted = rng.choice(choices)
                pool.ask(host, wanted)
                assert wanted in [each.experiment for each in pool.computing()]
            case "die" if rng.random() < 0.3:
                pool.kill(rng.choice(list(pool.ready)))
                pool.wait(rng.randrange(3))
                pool.add()
            case "wear":
                pool.wears = rng.random() < 0.3
            case "call":
                busy = Counter(calls)
                if worker := pool.scheduler.begin_call():
                    calls.append(worker)
                    assert busy[worker] < CALL_THREADS
                else:
                    assert all(busy[each] == CALL_THREADS for each in pool.ready)
                    pool.scheduler.end_call(calls.pop(0))
            case "wait":
                pool.wait(rng.randint(1, 12))

    for _ in range(sum(each.epochs for each in choices) + 60):
        if pool.trainings or pool.scheduler.active:
            pool.wait()
    assert not pool.trainings and not pool.scheduler.active
    assert not any(run.active for watch in [host, *guests] for run in watch.runs.values())


def test_guests_who_close_their_tabs_hold_nobody_up_and_their_runs_end():
    pool, gone = FakePool(), []
    for number in range(14):
        gone.append(pool.ask(Watch(f"guest {number}"), taking(55, number)))
        leave(gone[-1])
        pool.wait(11)
    waiting = [pool.ask(Watch(owner), taking(2, seed)) for seed, owner in enumerate([HOST, "new guest"])]
    pool.wait(2)
    assert [run.state for each in waiting for run in each.runs.values()] == ["finished"] * 2
    pool.wait(ABANDONED_SECONDS)
    assert not pool.trainings


def test_a_run_outlasts_a_dropped_connection_but_not_for_ever():
    pool, run = FakePool(), taking(2000)
    watch = pool.ask(Watch(), run)
    for _ in range(2):
        leave(watch)
        pool.wait(ABANDONED_SECONDS - 5)
        watch.alive = lambda: True
        pool.wait()
    assert watch.run(run).state == "running"
    leave(watch)
    pool.wait(ABANDONED_SECONDS + 2)
    assert watch.run(run).state == "stopped" and not pool.trainings


def test_a_guests_run_ends_by_the_time_it_used_and_pauses_are_free():
    pool, slow = FakePool(workers=1), taking(90)
    guest = pool.ask(Watch("guest"), slow)
    pool.wait(5)
    host = pool.ask(Watch(), taking(100))
    pool.wait(200)
    assert host.run(taking(100)).state == "finished"
    assert guest.run(slow).state == "failed" and "ended after 60 seconds" in guest.run(slow).message
    assert pool.computed[slow] == caps.RUN_SECONDS + 1


def test_a_run_that_the_host_wants_too_is_not_capped():
    pool, slow = FakePool(), taking(90)
    guest, _ = pool.ask(Watch("guest"), slow), pool.ask(Watch(), slow)
    pool.wait(90)
    assert guest.run(slow).state == "finished"


def test_many_slow_runs_end_at_the_cap_for_all_and_can_be_tried_again():
    pool, runs = FakePool(workers=1), [taking(50, seed) for seed in range(10)]
    guest = pool.ask(Watch("guest", background=True), *runs)
    pool.wait(500)
    assert pool.computed.total() == caps.SECONDS_AT_ONCE + 1
    assert Counter(run.state for run in guest.runs.values()) == {"finished": 4, "failed": 6}
    again = pool.ask(Watch("guest"), runs[-1])
    pool.wait(50)
    assert again.run(runs[-1]).state == "finished"


def test_a_run_that_is_paused_for_long_moves_to_an_idle_worker():
    pool = FakePool()
    guests = [pool.ask(Watch(f"guest {seed}"), taking(5, seed)) for seed in range(2)]
    pool.ask(Watch(), taking(2000))
    pool.wait(20)
    assert [run.state for each in guests for run in each.runs.values()] == ["finished"] * 2


def test_a_worn_worker_is_replaced_once_its_paused_runs_and_calls_are_over():
    pool = FakePool(workers=1)
    guest, pool.wears = pool.ask(Watch("guest"), taking(5)), True
    pool.ask(Watch(), taking(1))
    worker = pool.scheduler.begin_call()
    pool.wait(10)
    assert guest.run(taking(5)).state == "finished" and not pool.replaced
    pool.scheduler.end_call(worker)
    pool.wait()
    assert pool.replaced == [worker]
