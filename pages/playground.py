"""The first screen: one run, the switches that change it, and what it shows."""

from pathlib import Path

import streamlit as st

from components.playground.pickers import show_pickers
from components.playground.run_panel import show_headline, show_run_panel
from components.playground.run_tabs import show_run_tabs
from components.playground.switches import show_idle_marks, show_switches
from components.playground.trained_run import RUN_CHOICES
from components.session import state
from components.session.address import follow_address
from components.session.runs import Runs
from components.widgets.all_settings import show_all_settings
from components.widgets.controls import bound
from components.widgets.keep import keep_button
from components.widgets.lesson_links import PAGE as COURSE
from components.widgets.sealed import show_sealed_score
from components.widgets.verdict import offer_next_step

st.html(Path(__file__).parents[1] / "components/assets/playground.css")
choices = follow_address("playground", printed="", tab="", **RUN_CHOICES)
printed = bool(choices["printed"])
experiment, baseline = state.current_experiment(), state.baseline_experiment()
runs = Runs("playground", [experiment], beside=[baseline])


def show_actions() -> None:
    run = runs.run(experiment)
    st.button(
        "Pin as baseline",
        icon=":material/push_pin:",
        disabled=experiment == baseline,
        on_click=state.pin_baseline,
        args=(experiment,),
    )
    keep_button(run)
    show_sealed_score(run)
    st.button(
        "Start over", icon=":material/restart_alt:", on_click=state.open_scene, args=(experiment.dataset,)
    )
    st.space("stretch")
    offer_next_step(run, state.set_experiment)
    if st.button("Learn why: take the course", icon=":material/school:", type="primary"):
        st.switch_page(COURSE)


with st.container(gap="xsmall"):
    show_headline(runs.run(experiment))
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        with st.container(key="pickers", horizontal=True, vertical_alignment="center", gap="xsmall"):
            show_pickers(experiment)
        show_switches(experiment)
    with st.container():
        show_idle_marks(experiment)
    runs.live(lambda: show_run_panel(runs, baseline, printed=printed))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        show_actions()

with show_all_settings(experiment, "all-settings", "Advanced"):
    bound(
        st.toggle,
        "Show what Keras would print",
        printed,
        lambda on: choices.update(printed="1" if on else ""),
        "printed",
        help="`fit` averages over the epoch with dropout and augmentation on, and includes L1 and L2.",
    )

show_run_tabs(choices, runs, experiment)
