"""The challenge, the ballot and the warm-up, for the presenter and for guests. The test plays the trainer."""

from unittest.mock import Mock

import pytest
from streamlit.testing.v1 import AppTest

from components.session import runs
from components.teach import entering, referee
from models.home import HOST, folder
from models.lessons.course import LESSONS
from models.results import Run
from models.room import challenge, votes
from models.room.warming import needed
from tests.room.test_challenge import PLAIN, enter, finished, submit


@pytest.fixture(autouse=True)
def trainer(monkeypatch):
    """Stands for the runner. `trainer.submit` is what the server asked it to train."""
    stand_in = Mock(cached=lambda _: None, place=lambda _: 1)
    stand_in.submit.return_value.run = Run
    monkeypatch.setattr(referee.quotas, "submit", stand_in.submit)
    monkeypatch.setattr(referee, "_watches", {})
    for module in (referee, entering, runs):
        monkeypatch.setattr(module, "runner", lambda: stand_in)
    return stand_in


def opened(visitor, script=None):
    """A new session, as after a reload."""
    page = AppTest.from_function(script or the_challenge)
    page.session_state["visitor"] = visitor
    assert not page.run(timeout=60).exception
    return page


def press(page, label):
    button = next(each for each in page.button if each.label.startswith(label))
    assert not button.click().run(timeout=60).exception


def slider(page, label):
    return next(each for each in page.select_slider if each.label == label)


def the_challenge():
    from components.teach.challenge_view import show_challenge

    show_challenge()


def readiness():
    from components.teach.readiness import show_readiness

    show_readiness()


def ballot():
    from components.teach.voting import show_ballot
    from models.lessons.course import LESSONS

    show_ballot(LESSONS[1])


def tally():
    from components.teach.voting import show_tally
    from models.lessons.course import LESSONS

    show_tally(LESSONS[1], large=True)


def test_an_entry_needs_no_page_and_its_settings_come_back(trainer):
    challenge.start_round(0)
    challenge.take_name("a", "Ada")
    page = opened("a")
    slider(page, "Epochs").set_value(40)
    press(page, "Train and enter")
    assert opened("a").get("progress") and slider(opened("a"), "Epochs").value == 40

    [(owner, experiment, on_end)] = [call.args for call in trainer.submit.call_args_list]
    assert (owner, experiment.epochs) == ("a", 40)
    on_end(finished(challenge.current().attempts["a"].choices, validation=0.83))
    page = opened("a")
    assert "83%" in page.success[0].value and slider(page, "Epochs").value == 40

    press(opened(HOST), "Reveal")
    words = " ".join(each.value for kind in ("markdown", "caption") for each in opened("b").get(kind))
    assert "**Ada** won on validation with" in words and "epochs **40**" in words and "1 entries" not in words


def test_a_restarted_server_trains_what_waits_and_revealing_stops_it(trainer):
    challenge.start_round(0)
    enter("a", 0.8, 0.7)
    submit("b", PLAIN)
    host = opened(HOST)
    assert trainer.submit.call_count == 1 and any("1 unfinished run" in each.value for each in host.markdown)
    press(host, "Reveal")
    trainer.stop.assert_called_once_with(trainer.submit.return_value)
    assert "revealed before your run finished" in opened("b").warning[0].value


def test_check_and_warm_up_starts_training_at_the_first_press(trainer):
    trainer.estimate = lambda experiments: 60 * len(list(experiments))  # long enough to need a second press
    page = opened(HOST, readiness)
    trainer.watch.assert_not_called()
    press(page, "Check and warm up")
    assert needed(LESSONS.values()) in [call.args[1] for call in trainer.watch.call_args_list]


def test_a_removed_guest_is_told_and_has_no_form():
    challenge.start_round(0)
    enter("a", 0.8, 0.7)
    challenge.remove_player("a")
    page = opened("a")
    assert "removed you" in page.warning[0].value and not page.button and not page.text_input


@pytest.mark.parametrize("file", ["challenge.json", "room.sqlite"])
def test_a_damaged_challenge_says_so_and_the_presenter_starts_again(file):
    folder("room").mkdir(parents=True)
    (folder("room") / file).write_text('{"numb')
    guest = opened("a")
    assert "challenge is damaged" in guest.error[0].value and not guest.button
    assert not challenge.seals(challenge.START)
    press(opened(HOST), "Start a round")
    assert guest.run().text_input and not guest.error


@pytest.mark.parametrize("file", ["votes.json", "room.sqlite"])
def test_damaged_votes_say_so_and_the_presenter_clears_them(file):
    folder("room").mkdir(parents=True)
    (folder("room") / file).write_text('{"numb')
    guest = opened("a", ballot)
    assert "votes are damaged" in guest.error[0].value and not guest.button
    press(opened(HOST, tally), "Delete the votes")
    assert guest.run().button and not guest.error and votes.current().audience == 1
