import streamlit as st

from components.playground.run_panel import show_change, show_run_panel
from components.playground.switches import show_idle_marks, show_switches
from components.session import state
from components.session.address import follow_address
from components.session.runs import Runs
from components.widgets.all_settings import show_all_settings
from components.widgets.controls import bound
from components.widgets.keep import keep_button
from components.widgets.sealed import show_sealed_score
from components.widgets.verdict import show_verdict
from models.config.scene import OPENING

choices = follow_address("playground", printed="")
printed = bool(choices["printed"])
experiment, baseline = state.current_experiment(), state.baseline_experiment()
runs = Runs("playground", [experiment], beside=[baseline])

st.markdown(
    "**Watch the solid orange line:** when loss on unseen images climbs while training loss falls, "
    "the network is overfitting, so flip a switch and see what helps."
)
show_switches(experiment)
with st.container():
    show_idle_marks(experiment)


def draw() -> None:
    run = runs.run(experiment)
    show_run_panel(run, runs.run(baseline), printed=printed)
    with st.container(gap="xsmall"):
        runs.show_status()
        runs.show_baseline_status(baseline)
        show_change(run, runs.run(baseline))
        show_verdict(run, state.try_next, "playground")


runs.live(draw)

with st.container(horizontal=True, vertical_alignment="center"):
    st.button(
        "Pin as baseline",
        icon=":material/push_pin:",
        disabled=experiment == baseline,
        on_click=state.pin_baseline,
        args=(experiment,),
    )
    keep_button(runs.run(experiment))
    show_sealed_score(runs.run(experiment))
    st.button("Start over", icon=":material/restart_alt:", on_click=state.arrive_at, args=(OPENING,))
    bound(
        st.toggle,
        "Show what Keras would print",
        printed,
        lambda on: choices.update(printed="1" if on else ""),
        "printed",
        help="`fit` averages over the epoch with dropout and augmentation on, and includes the penalty.",
    )

show_all_settings(experiment, "all-settings", "All settings")
