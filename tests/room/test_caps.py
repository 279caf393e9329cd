from types import SimpleNamespace

import pytest

from components.server import quotas
from components.session import refresh
from components.session.visitor import Visitor
from models.config.scene import OPENING, every_combination
from models.lessons.course import LESSONS
from models.results import Run
from models.room import caps
from models.room.warming import needed
from models.scheduling.jobs import Job, Watch

LONG = OPENING.replace(train_size=2000, epochs=2000)


@pytest.fixture
def cached(monkeypatch):
    runs = set()
    monkeypatch.setattr(quotas, "runner", lambda: SimpleNamespace(cached=runs.__contains__))
    return runs


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (LONG.changes_from(OPENING), "may take 60"),
        ({"dense_width": 8192, "epochs": 1}, "parameters"),
        ({"resolution": 128, "batch_size": 600, "train_size": 600, "dense_width": 8, "epochs": 1}, "memory"),
    ],
)
def test_a_large_run_is_refused_with_its_cause(changes, words):
    large = OPENING.replace(**changes)
    assert words in caps.refusals([OPENING, large], [])[large]


def test_every_lesson_and_switch_is_within_the_caps_and_is_warmed():
    for runs in (every_combination(), *(lesson.experiments() for lesson in LESSONS.values())):
        assert not caps.refusals(runs, [])
        assert set(runs) <= set(needed(LESSONS.values()))


def test_the_host_and_cached_runs_are_not_capped_but_retraining_is(cached):
    assert not quotas.refused_for(Watch(), [LONG]) and quotas.refused_for(Watch("guest"), [LONG])
    cached.add(LONG)
    assert not quotas.refused_for(Watch("guest"), [LONG])
    assert quotas.refused_for(Watch("guest"), [LONG], fresh=True)


def test_the_cap_on_runs_at_once_spans_a_guests_tabs(cached):
    many = [OPENING.replace(epochs=1, seed=seed) for seed in range(caps.RUNS_AT_ONCE + 2)]
    first = Watch("guest")
    assert list(quotas.refused_for(first, many)) == many[-2:]
    first.jobs = {each: Job(Run(each)) for each in many[:-2]}
    assert "at once" in quotas.refused_for(Watch("guest"), [OPENING])[OPENING]
    assert not quotas.refused_for(Watch("other"), [OPENING]) and not quotas.refused_for(first, [OPENING])


def test_guests_refresh_more_slowly_as_more_of_them_watch(monkeypatch):
    def interval(visitor):
        monkeypatch.setattr(refresh, "session_id", lambda: visitor)
        monkeypatch.setattr(refresh, "current_visitor", lambda: Visitor(visitor))
        return refresh.live_interval(0.2)

    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(refresh, "time", clock)
    monkeypatch.setattr(refresh, "_due", {})
    intervals = [interval(f"guest-{number}") for number in range(100)]
    assert intervals == sorted(intervals) and intervals[0] == interval("host") == 0.2
    assert max(count / each for count, each in enumerate(intervals, 1)) < 15
    clock.monotonic = lambda: 60
    assert interval("guest-0") == 0.2
