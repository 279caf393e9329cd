"""The view and a page's choices. A reload is a new session at the same address."""

from streamlit.testing.v1 import AppTest

from components.session.address import Choices

SMALL = {"v": "1", "dataset": "digits", "train_size": "100", "val_size": "200", "epochs": "6"}


def page_with_choices():
    import streamlit as st

    from components.session import state
    from components.session.address import follow_address

    choices = follow_address("some-page", linked_by="lesson", lesson="", preset="gentle")
    st.button("Pin", on_click=state.pin_baseline, args=(state.current_experiment(),))
    st.button("Change", on_click=state.change_experiment, kwargs=st.session_state.get("changes", {}))
    st.button("Clear", on_click=choices.setter("preset"), args=(None,))


def opened(query, script=page_with_choices):
    page = AppTest.from_function(script, default_timeout=60)
    page.query_params.update(query)
    assert not page.run().exception
    return page


def press(page, label):
    assert not next(each for each in page.button if each.label == label).click().run().exception


def change(page, **changes):
    page.session_state["changes"] = changes
    press(page.run(), "Change")
    return page.session_state["view"].experiment


def test_the_pin_and_the_choices_survive_a_reload():
    page = opened(SMALL)
    change(page, dropout=0.5)
    press(page, "Pin")
    press(page, "Clear")
    change(page, batch_norm=True)
    again = opened(page.query_params)
    view = again.session_state["view"]
    assert (view.baseline.dropout, view.baseline.batch_norm, view.experiment.batch_norm) == (0.5, False, True)
    assert again.session_state["some-page-choices"]["preset"] == ""


def test_an_outdated_address_is_ignored_and_a_link_within_the_page_is_followed():
    page = opened(SMALL | {"lesson": "2", "preset": "classic"})
    change(page, dropout=0.5)
    page.query_params = SMALL | {"lesson": "2"}
    assert page.run().session_state["view"].experiment.dropout == 0.5
    page.query_params = {"lesson": "3"}
    assert page.run().session_state["some-page-choices"] == {"lesson": "3", "preset": "gentle"}


def test_sizes_that_shrank_to_fit_come_back_even_after_a_reload():
    page = opened(SMALL | {"train_size": "1500", "val_size": "1000"})
    shrunk = change(page, classes="0 1")
    assert shrunk.train_size < 1500
    assert shrunk.val_size < 1000
    change(page, dropout=0.5)
    page = opened(page.query_params)
    restored = change(page, classes="")
    assert (restored.train_size, restored.val_size) == (1500, 1000)


def test_a_size_chosen_since_replaces_the_one_that_shrank():
    page = opened(SMALL | {"train_size": "1500"})
    change(page, classes="0 1")
    change(page, train_size=50)
    assert change(page, classes="").train_size == 50


def test_a_choice_that_is_not_on_offer_gives_way_to_the_default():
    choices = Choices({"seeds": "3", "runs": ""})
    choices.update(seeds="many", runs="b,gone,a,b")
    assert (choices.one_of("seeds", range(1, 9)), choices.one_of("seeds", [7, 8])) == (3, 7)
    assert choices.some_of("runs", "abc") == ["b", "a"]
