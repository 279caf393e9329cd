from urllib.parse import parse_qsl

import pytest

from models.config.recipes import RECIPES
from models.config.scene import OPENING, SWITCHES, with_switches
from tests.session.test_view import SMALL, opened, press


def switches():
    import streamlit as st

    from components.playground.switches import show_idle_marks, show_switches
    from components.session import state
    from components.session.address import follow_address
    from models.config.scene import OPENING

    follow_address()
    show_switches(state.current_experiment())
    show_idle_marks(state.current_experiment())
    st.button("Start over", on_click=state.arrive_at, args=(OPENING,))


def presenter():
    from components.session.address import follow_address
    from components.teach import stage

    place = follow_address("present", with_view=False, lesson="", step="", half="", on="")
    stage.show_navigation(place)
    stage.show_switches(place, stage.current_slide(place))


def toggle(page, name):
    switch = next(each for each in page.toggle if name.removeprefix("L2 ") in each.label)  # or L1
    assert not switch.set_value(not switch.value).run().exception


def flip(page, name):
    toggle(page, name)
    return page.session_state["view"].experiment


@pytest.mark.parametrize("name", SWITCHES)
@pytest.mark.parametrize(
    "link",
    [
        "",
        "train_size=100",
        "train_size=2000&dropout=0.2&dropout_where=input&l1=0.01&rotation=5&fill=wrap&batch_norm=1",
    ],
)
def test_one_flip_undoes_another(link, name):
    page = opened(dict(parse_qsl(link)), switches)
    before = page.session_state["view"].experiment
    assert flip(page, name) != before
    assert flip(page, name) == before


def test_more_data_goes_back_to_a_hundred_digits_even_after_a_reload():
    assert RECIPES["hundred-digits"].experiment().train_size == int(SMALL["train_size"])
    page = opened(SMALL, switches)
    assert flip(page, "More data").train_size == 400
    assert flip(opened(page.query_params, switches), "More data").train_size == 100


def test_after_start_over_each_switch_turns_on_what_was_warmed_up():
    page = opened({"train_size": "2000", "dropout": "0.2", "l1": "0.01", "rotation": "5"}, switches)
    for name in SWITCHES:
        flip(page, name)
    press(page, "Start over")
    for name in SWITCHES:
        assert flip(page, name) == with_switches(name)
        assert flip(page, name) == OPENING


def test_marks_whose_switches_are_off_are_named_and_can_be_turned_on():
    page = opened(SMALL | {"layers": "conv 8 5x5 norm, pool, dense 32 dropout"}, switches)
    assert "marks for dropout and batch norm, which are switched off" in page.markdown[-1].value
    press(page, "Turn them on")
    experiment = page.session_state["view"].experiment
    assert (experiment.dropout, experiment.batch_norm) == (0.5, True)
    assert "marks for" not in page.markdown[-1].value


def test_the_presenter_keeps_the_step_and_its_switches_over_a_reload(monkeypatch):
    def turned_on(page):
        return [each.label for each in page.toggle if each.value]

    monkeypatch.setattr("streamlit.page_link", lambda *_, **__: None)  # there are no other pages here
    page = opened({"lesson": "0", "step": "2"}, presenter)
    toggle(page, "More data")
    page = opened(page.query_params, presenter)
    assert turned_on(page) == ["Dropout", "More data"]
    press(page, "Next")
    assert turned_on(page) == ["Batch norm"]
    toggle(page, "Batch norm")
    assert turned_on(opened(page.query_params, presenter)) == []
    assert turned_on(opened({"lesson": "0", "step": "99"}, presenter)) == list(SWITCHES)
