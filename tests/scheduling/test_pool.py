"""Replacing workers, on a made-up cluster."""

import threading
from types import SimpleNamespace

from models.scheduling.pool import Pool
from tests.server import wait_until


def pool_of(workers):
    """A restarted worker leaves the cluster, and the test says when its successor joins."""
    pool, never = Pool("", (), print, lambda: None), threading.Event()

    def restart(address):
        workers.remove(address)
        never.wait(5)

    pool.cluster = SimpleNamespace(workers=workers.copy, run=lambda *_: "CPU", restart=restart)
    pool.refresh()
    wait_until(lambda: pool.ready.keys() == workers)
    return pool


def test_two_workers_are_never_replaced_at_once():
    workers = {"a", "b"}
    pool = pool_of(workers)
    pool.replace("a")
    wait_until(lambda: workers == {"b"})
    pool.refresh()
    pool.replace("b")
    assert list(pool.ready) == ["b"]

    workers.add("c")
    pool.refresh()
    wait_until(lambda: "c" in pool.ready)
    pool.replace("b")
    assert list(pool.ready) == ["c"]


def test_an_only_worker_is_replaced():
    workers = {"a"}
    pool = pool_of(workers)
    pool.replace("a")
    assert not pool.ready
    wait_until(lambda: not workers)
