"""One run as it trains: the picture, the curves, the images that it gets, and what it all shows."""

import streamlit as st

from components.charts.curves import show_run_chart
from components.picture.live import CURVES, show_picture
from components.text import plain
from components.widgets.previews import show_training_preview
from models.compare.change import what_changed, what_it_did
from models.diagnosis.headline import headline
from models.results import Run

_MOST_CHANGES = 3


def show_headline(run: Run) -> None:
    with st.container(key="headline"):
        st.title(headline(run, (":blue[{}]", ":orange[{}]")), anchor=False)


def show_run_panel(run: Run, baseline: Run, *, printed: bool) -> None:
    # With an empty baseline in place of none, the browser keeps its charts when a switch is flipped.
    behind = baseline if baseline.experiment != run.experiment else Run(run.experiment)
    with st.container(key="run-panel"):
        with st.container(key="run-picture"):
            show_picture(run, baseline, height=330)
        with st.container(key=CURVES, gap=None):
            show_run_chart(run, "loss", behind, printed=printed, height=232)
            show_run_chart(run, "accuracy", behind, printed=printed, height=196, legend=False)
        with st.container(key="run-previews"):
            if run.state != "failed":
                show_training_preview(run.experiment, max(1, len(run.history)), 10)


def show_change(run: Run, baseline: Run) -> None:
    changes = what_changed(baseline.experiment, run.experiment)
    if not changes:
        st.markdown("**This run is the baseline.** Flip a switch to see which answers it fixes or breaks.")
        return
    listed = ", ".join(changes[:_MOST_CHANGES])
    if len(changes) > _MOST_CHANGES:
        listed += f" and {len(changes) - _MOST_CHANGES} more"
    if baseline.state in ("stopped", "failed"):
        st.markdown(f"**Changed: {plain(listed)}.** There is no finished baseline to compare with.")
        return
    effect = what_it_did(baseline, run)
    if effect and len(changes) > 1:
        effect = f"All together: {effect}"
    st.markdown(f"**Against the baseline: {plain(listed)}.** {effect}")
