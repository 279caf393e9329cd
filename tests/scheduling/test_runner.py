"""The runner on real worker processes. The tests share two workers, and the faults come last."""

import os
import time
import urllib.error
import urllib.request
from operator import attrgetter
from unittest.mock import Mock

import dask
import psutil
import pytest
from distributed import Client
from streamlit.testing.v1 import AppTest

from components.server import quotas, services
from components.session import runs
from models import home as store
from models.config.experiment import Experiment
from models.data import catalog
from models.data.importing import import_path
from models.errors import InputError
from models.scheduling.jobs import Job, Priority, Watch, round_robin
from models.scheduling.runner import Runner
from tests.drawn import pictures_in, written
from tests.server import wait_until

QUICK = Experiment(
    dataset="digits", train_size=100, val_size=100, epochs=5, width=4, dropout=0.3, rotation=10
)
ENDLESS = QUICK.replace(epochs=2000, copies=10)
MEDIUM = QUICK.replace(epochs=150)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OVERFITLAB_WORKERS", "2")
        patch.setenv("OVERFITLAB_HOME", str(tmp_path_factory.mktemp("runner")))
        with Runner() as started:
            yield started


@pytest.fixture
def runner(shared):
    wait_until(lambda: len(shared.pool.ready) == 2)
    return shared


def start(runner, experiment, **options):
    watch = Watch(**options)
    return watch, runner.watch(watch, [experiment])[0]


def result(job):
    wait_until(lambda: not job.run.active, 200)
    return job.run


def worker_process(runner, address):
    return psutil.Process(runner.pool.cluster.run(address, os.getpid))


def test_a_run_streams_its_epochs_outlasts_a_suspended_worker_and_is_then_cached(runner):
    processes = {each: worker_process(runner, each) for each in runner.pool.ready}
    _, job = start(runner, MEDIUM)
    early = wait_until(lambda: job.run.history)
    process = processes[job.worker]
    process.suspend()
    time.sleep(3)
    assert job.run.state == "running"
    process.resume()
    run = result(job)
    assert (run.state, job.failures) == ("finished", 0)
    assert len(early) < len(run.history) == MEDIUM.epochs
    assert run.history[: len(early)] == early
    again = start(runner, MEDIUM)[1].run
    assert (run.cached, again.cached, again.history) == (False, True, run.history)
    assert runner.details(again).val_probabilities.shape == (100, 10)


def test_own_pictures_are_sent_to_a_worker_and_embedded_ones_are_not(runner, monkeypatch, tmp_path):
    own = import_path(str(written(pictures_in("a", "b", count=8), tmp_path / "own"))).name
    client = runner.pool.cluster.client
    monkeypatch.setattr(client, "scatter", scatter := Mock(wraps=client.scatter))
    address = next(iter(runner.pool.ready))
    for dataset in map(catalog.load, ("flowers", own, own)):
        assert runner.pool.cluster.run(address, attrgetter("digest"), dataset) == dataset.digest
    assert [call.args[0][0].title for call in scatter.call_args_list] == ["own"]


def test_thirty_requests_cause_one_training(runner):
    jobs = [start(runner, QUICK, owner=f"guest {number}")[1] for number in range(30)]
    assert len(set(jobs)) == 1
    assert result(jobs[0]).state == "finished"


def test_a_newer_change_replaces_a_run_unless_somebody_else_waits(runner):
    watch, first = start(runner, ENDLESS)
    other, _ = start(runner, ENDLESS, owner="guest")
    wait_until(lambda: first.run.history)
    runner.watch(watch, [QUICK])
    assert first.run.state == "running"
    runner.watch(other, [QUICK])
    assert first.run.state == "stopped"
    result(watch.jobs[QUICK])
    assert runner.cached(ENDLESS) is None


def test_a_guest_cannot_stop_a_run_that_another_wants(runner):
    (mine, job), (theirs, _) = (start(runner, ENDLESS, owner=owner) for owner in ("a", "b"))
    runner.stop(theirs)
    assert (theirs.jobs[ENDLESS].run.state, job.run.state) == ("stopped", "running")
    runner.stop(mine)
    assert job.run.state == "stopped"


def test_the_host_goes_first_and_paused_guests_lose_nothing(runner):
    guests = [start(runner, ENDLESS.replace(seed=seed), owner=f"guest {seed}") for seed in range(3)]
    wait_until(lambda: all(job.run.history for _, job in guests[:2]))
    assert runner.place(ENDLESS.replace(seed=2)) == 1
    assert result(start(runner, QUICK)[1]).state == "finished"
    lengths = [len(job.run.history) for _, job in guests]
    assert lengths[2] == 0
    wait_until(lambda: all(len(guests[i][1].run.history) > lengths[i] for i in (0, 1)))
    for watch, _ in reversed(guests):
        runner.stop(watch)


@pytest.fixture
def page(runner, monkeypatch):
    """Draws one panel on the page that it names, in one tab that stays open."""

    def script():
        import streamlit as st

        from components.session.runs import Runs

        name, experiment, baseline = st.session_state.shown
        st.session_state.runs = panel = Runs(name, [experiment], beside=[baseline])
        panel.show_status()
        panel.show_baseline_status(baseline)

    def show(name, experiment, baseline=None):
        monkeypatch.setattr(runs, "page_id", lambda: name)
        tab.session_state.shown = name, experiment, baseline or experiment
        return tab.run()

    monkeypatch.setattr(services, "_runner", runner)
    monkeypatch.setattr(runs, "is_connected", lambda session: True)
    tab = AppTest.from_function(script, default_timeout=60)
    return show


def press(tab, label):
    next(each for each in tab.button if each.label.startswith(label)).click().run()
    assert not tab.exception


def test_a_run_that_a_page_drops_does_not_train_on_for_a_page_that_was_left(runner, page):
    press(page("playground", ENDLESS), "Train")
    assert "Stop" in [each.label for each in page("inside", ENDLESS).button]
    watch, job = start(runner, ENDLESS)
    runner.watch(watch, [])
    page("playground", ENDLESS)
    assert job.run.active
    panel = page("playground", QUICK).session_state.runs
    assert job.run.state == "stopped"
    wait_until(lambda: panel.finished)


def test_a_missing_or_stopped_baseline_is_named_and_can_be_trained_and_stopped(page):
    panel = page("playground", QUICK, ENDLESS).session_state.runs
    wait_until(lambda: panel.finished)
    tab = page("playground", QUICK, ENDLESS)
    assert "The baseline has not been trained" in tab.caption[-1].value
    press(tab, "Train the baseline (about")
    wait_until(lambda: panel.run(ENDLESS).history)
    press(tab, "Stop the baseline")
    assert "The baseline stopped at epoch" in tab.caption[-1].value
    press(tab, "Train the baseline")
    assert panel.run(ENDLESS).active
    press(tab, "Stop the baseline")
    assert panel.finished and not panel.active


def test_a_submitted_run_needs_no_page_and_its_end_is_told_once(runner, monkeypatch):
    monkeypatch.setattr(services, "_runner", runner)
    ends = []
    quotas.submit("guest", QUICK, ends.append)
    wait_until(lambda: ends)
    quotas.submit("guest", QUICK, ends.append)
    quotas.submit("guest", QUICK.replace(depth=5), ends.append)
    runner.stop(quotas.submit("guest", MEDIUM, ends.append))
    with pytest.raises(InputError, match="a guest’s may"):
        quotas.submit("guest", QUICK.replace(train_size=1000, epochs=2000, copies=10, width=64), ends.append)
    wait_until(lambda: len(ends) >= 4)
    assert [run.state for run in ends] == ["finished", "finished", "failed", "stopped"]


def test_owners_take_turns():
    jobs = [Job(None, watches=[Watch(owner)], priority=Priority.GUEST) for owner in "aaabbc"] + [
        Job(None, watches=[Watch()], priority=Priority.HOST)
    ]
    order = round_robin(jobs, {"a": 5.0, "b": 1.0})
    assert [job.watches[0].owner for job in order] == ["host", "c", "b", "a", "b", "a", "a"]


def test_an_impossible_run_fails_with_its_reason(runner):
    assert "shrunk" in start(runner, QUICK.replace(depth=5))[1].run.message


def test_a_run_is_shown_even_if_the_store_cannot_be_written(runner):
    store.folder("cache").parent.mkdir(parents=True)
    store.folder("cache").write_text("not a folder")
    run = result(start(runner, QUICK)[1])
    assert run.state == "finished"
    assert "could not be saved" in run.message
    assert runner.details(run)


def test_nobody_else_can_use_or_read_the_local_cluster(runner):
    cluster = runner.pool.cluster
    address = cluster.client.scheduler.address
    with pytest.raises(OSError, match=r"Timed out|closed"):
        Client(address.replace("tls://", "tcp://"), timeout=1)
    processes = [psutil.Process(), *(worker_process(runner, each) for each in runner.pool.ready)]
    ports = [
        each.laddr for process in processes for each in process.net_connections() if each.status == "LISTEN"
    ]
    assert {each.ip for each in ports} == {"127.0.0.1"}
    for each in ports:
        for path in ("info/main/workers.html", "json/identity.json", "metrics"):
            with pytest.raises((urllib.error.URLError, ConnectionError)):
                urllib.request.urlopen(f"http://127.0.0.1:{each.port}/{path}", timeout=10)


def test_a_worn_worker_is_replaced_by_a_new_process(runner):
    def wear_out():
        from models.scheduling import tasks

        tasks._PROGRAMS_BEFORE_RESTART = 0

    worn, spared = runner.pool.ready
    old = worker_process(runner, worn)
    runner.pool.cluster.client.run(wear_out, workers=[worn])
    watch = Watch()
    jobs = runner.watch(watch, [QUICK, QUICK.replace(seed=1)])
    assert [result(job).state for job in jobs] == ["finished", "finished"]
    wait_until(lambda: not old.is_running() and len(runner.pool.ready.keys() - {worn}) == 2)
    assert spared in runner.pool.ready


def test_a_worker_that_dask_drops_is_replaced(runner):
    dropped, spared = runner.pool.ready
    client = runner.pool.cluster.client
    with dask.config.set({"distributed.deploy.lost-worker-timeout": "1s"}):
        client.sync(client.scheduler.retire_workers, workers=[dropped], close_workers=True)
        wait_until(lambda: len(runner.pool.ready.keys() - {dropped}) == 2)
    assert spared in runner.pool.ready


def test_a_killed_worker_is_retried_and_fresh_workers_give_the_same_curve(runner):
    """Rule 4: one curve comes from a well-used worker that shares the machine, the other from a new one."""
    neighbour, _ = start(runner, ENDLESS)
    watch, job = start(runner, MEDIUM)
    expected = result(job).history
    runner.stop(neighbour)

    processes = [worker_process(runner, each) for each in runner.pool.ready]
    [job] = runner.watch(watch, [MEDIUM], fresh=[MEDIUM])
    wait_until(lambda: job.run.history)
    for process in processes:
        process.kill()
    assert result(job).history == expected
    assert job.failures >= 1
