"""The button that gets a machine ready for a talk."""

import streamlit as st

from components.session.runs import Runs
from components.text import plain
from models.lessons.course import LESSONS
from models.room.warming import check_machine, needed


def show_readiness() -> None:
    st.markdown(
        "Train everything that the lessons and the five switches can show. After that every step is ready at "
        "once, with no network, and plays as a replay. `overfitlab warm` does the same."
    )
    if "warm-checks" not in st.session_state:
        st.button(
            "Check and warm up", type="primary", icon=":material/local_fire_department:", on_click=_check
        )
        return
    for fine, text in st.session_state["warm-checks"]:
        st.markdown(f"{':green[:material/check:]' if fine else ':orange[:material/warning:]'} {plain(text)}")
    runs = Runs("warm", needed(LESSONS.values()), background=True)
    if st.session_state.pop("warm-asked", False) and runs.asking:
        runs.train()

    def draw() -> None:
        if not runs.finished:
            runs.show_status()
        elif unsaved := next((run.message for run in runs.runs if run.message), ""):
            st.warning(plain(unsaved))
        else:
            st.success(f"Ready: all {len(runs.experiments)} runs are cached.", icon=":material/done_all:")

    runs.live(draw, every=1)


def _check() -> None:
    st.session_state["warm-checks"] = check_machine()
    st.session_state["warm-asked"] = True
