from models.config.links import View
from models.config.scene import DIGITS, OPENING, with_switches
from models.data.importing import import_path
from tests.drawn import pictures_in, written
from tests.session.test_view import opened


def moving():
    import streamlit as st

    from components.session import state
    from components.session.address import follow_address

    follow_address()
    if step := st.session_state.pop("step", None):
        getattr(state, step[0])(step[1])
    state.current_view()


def after(page, *step):
    page.session_state["step"] = step
    assert not page.run().exception
    return page.session_state["view"]


def test_each_data_set_opens_on_its_own_scene_and_a_small_one_does_not_shrink_the_next(tmp_path):
    own = import_path(str(written(pictures_in("a", "b", count=10), tmp_path / "own"))).name
    page = opened({}, moving)
    assert after(page, "open_scene", "digits") == View(DIGITS, DIGITS)
    small = after(page, "open_scene", own)
    assert small.baseline == small.experiment and small.experiment.train_size == 14
    assert after(page, "move_to", "flowers") == View(OPENING, OPENING)


def test_a_switch_that_is_on_moves_with_its_visitor_and_is_compared_with_the_new_scene():
    page = opened({}, moving)
    after(page, "set_experiment", with_switches("Dropout"))
    assert after(page, "move_to", "digits") == View(DIGITS.replace(dropout=0.5), DIGITS)
    clothes = DIGITS.replace(dataset="fashion")
    assert after(page, "move_to", "fashion") == View(clothes.replace(dropout=0.5), clothes)
