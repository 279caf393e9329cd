import contextlib
import dataclasses
import math

import numpy as np
import pytest

from models.errors import InputError
from models.results import Epoch, Run
from models.room import challenge
from models.room.caps import refusals
from models.room.challenge import CHOICES, Entry, Round

PLAIN = {name: options[0] for name, options in CHOICES.items()}


def finished(choices, validation=0.8, test=0.7):
    history = (Epoch(1, 0.1, 1, 0.5, validation, 0.1, 1, 0.5),)
    return Run(challenge.current().experiment(choices), "finished", history, test_accuracy=test)


def submit(owner, choices):
    challenge.take_name(owner, owner.title())
    now = challenge.current()
    challenge.submit(now.number, owner, now.next_attempt(owner), choices)
    return now.next_attempt(owner)


def enter(owner, validation, test, **changes):
    challenge.settle(owner, submit(owner, PLAIN | changes), finished(PLAIN | changes, validation, test))


@pytest.fixture(autouse=True)
def started(home):
    challenge.start_round(0)


def test_validation_picks_each_players_entry_and_the_test_set_reorders_them():
    enter("a", 0.80, 0.79)
    enter("a", 0.85, 0.74, dropout=0.5)
    enter("a", 0.85, 0.74, dropout=0.5)
    enter("b", 0.82, 0.78)
    assert all(math.isnan(each.test) for each in challenge.current().entries)
    challenge.reveal(1)
    now = challenge.current()
    rows = [(each.name, each.tries, each.entry.test, each.place, each.test_place) for each in now.standings()]
    assert rows == [("A", 2, 0.74, 1, 2), ("B", 1, 0.78, 2, 1)]
    drop = now.drop([now.standings()[0].entry])
    assert (drop.sets, drop.choosing) == pytest.approx((0.16 / 3, 0.11 - 0.16 / 3))


@pytest.mark.parametrize("easier", [-0.05, 0, 0.08])
def test_overfitting_is_told_apart_from_an_easier_validation_set(easier):
    """Equal networks differ by luck alone, and the best of 50 normal draws is expected at 2.25 deviations."""
    rng, drops = np.random.default_rng(0), []
    for _ in range(200):
        entries = [Entry("a", {}, 0.75 + easier + luck, 0.75) for luck in rng.normal(0, 0.02, 50)]
        now = Round(1, 0, False, {"a": "A"}, entries + [Entry("a", {}, 0.1, 0.1)] * 20)
        drops.append(now.drop([now.standings()[0].entry]))
    assert np.mean([each.sets for each in drops]) == pytest.approx(easier, abs=0.002)
    assert np.mean([each.choosing for each in drops]) == pytest.approx(2.25 * 0.02, abs=0.002)


@pytest.mark.parametrize(
    ("meanwhile", "reason"),
    [(lambda: challenge.reveal(1), "were revealed"), (lambda: challenge.start_round(1), "new round began")],
)
def test_a_run_that_outlasts_its_round_is_not_entered_and_its_player_is_told(meanwhile, reason):
    enter("a", 0.8, 0.7, width=8)
    number, run = submit("b", PLAIN), finished(PLAIN)
    meanwhile()
    challenge.settle("b", number, run)
    now = challenge.current()
    assert not now.entry("b", PLAIN) and not now.waiting
    assert reason in now.attempts["b"].problem and not now.attempts["a"].problem
    with pytest.raises(InputError, match="has ended"):
        challenge.submit(1, "b", number + 1, PLAIN)


def test_only_a_finished_run_of_the_submitted_choices_counts():
    run, number = finished(PLAIN), submit("a", PLAIN)
    challenge.settle(
        "a", number, dataclasses.replace(run, experiment=run.experiment.replace(train_size=5000))
    )
    challenge.settle("a", number, dataclasses.replace(run, state="stopped"))
    assert "was stopped" in challenge.current().attempts["a"].problem
    with pytest.raises(InputError, match="not among"):
        submit("a", PLAIN | {"width": 512})
    assert not challenge.current().entries


def test_a_repeated_or_late_command_changes_nothing():
    challenge.take_name("a", "A")
    run, sent = finished(PLAIN), []
    for command in (
        lambda: challenge.submit(1, "a", 1, PLAIN),
        lambda: challenge.settle("a", 1, dataclasses.replace(run, state="stopped")),
        lambda: challenge.submit(1, "a", 2, PLAIN),
        lambda: challenge.settle("a", 2, run),
        lambda: challenge.reveal(1),
        lambda: challenge.start_round(1),
        lambda: enter("a", 0.8, 0.7),
    ):
        before = repr(challenge.current())
        command()
        after = repr(challenge.current())
        assert after != before
        sent.append(command)
        for again in sent[:6]:
            with contextlib.suppress(InputError):
                again()
            assert repr(challenge.current()) == after


def test_a_removed_player_stays_out_until_let_back_in():
    enter("a", 0.8, 0.7, width=8)
    number, run = submit("a", PLAIN), finished(PLAIN)
    challenge.remove_player("a")
    challenge.settle("a", number, run)
    assert (challenge.current().entries, challenge.current().names) == ([], {})
    challenge.start_round(1)
    for command in (lambda: challenge.take_name("a", "B"), lambda: challenge.submit(2, "a", 3, PLAIN)):
        with pytest.raises(InputError, match="removed you"):
            command()
    challenge.let_back_in("a")
    enter("a", 0.6, 0.5)
    assert [each.entry.validation for each in challenge.current().standings()] == [0.6]


def test_a_guest_may_train_the_largest_choice():
    largest = challenge.current().experiment({name: options[-1] for name, options in CHOICES.items()})
    assert not refusals([largest], [])


@pytest.mark.parametrize("name", ["", " \u200b\u200d ", "x" * 21, "ZOE\u0308"])
def test_a_name_must_be_visible_short_and_free(name):
    challenge.take_name("a", "Zoë")
    with pytest.raises(InputError):
        challenge.take_name("b", name)
