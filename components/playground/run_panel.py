"""One run as it trains: the picture, the curves, the images that it gets, and what it all shows."""

import streamlit as st

from components.charts.curves import show_legend, show_run_chart
from components.picture.live import CURVES, show_picture
from components.session.runs import Runs
from components.text import plain
from components.widgets.previews import show_training_preview
from components.widgets.verdict import show_verdict
from models.compare.change import what_changed, what_it_did
from models.config.experiment import Experiment
from models.diagnosis.headline import headline
from models.results import Run

_MOST_CHANGES = 3


def show_headline(run: Run) -> None:
    with st.container(key="headline"):
        st.title(headline(run, (":blue[{}]", ":orange[{}]")), anchor=False)


def show_run_panel(runs: Runs, baseline: Experiment, *, printed: bool) -> None:
    """playground.css places the parts, by their keys."""
    run, before = runs.runs[0], runs.run(baseline)
    with st.container(key="run-panel"):
        with st.container(key="run-picture"):
            show_picture(run, before, height=330)
        with st.container(key="run-status", gap="xsmall"):
            runs.show_status()
            runs.show_baseline_status(baseline)
        with st.container(key=CURVES, gap=None):
            _show_curves(run, before, printed)
        with st.container(key="run-previews"):
            if run.state != "failed":
                show_training_preview(run.experiment, max(1, len(run.history)), 10)
        with st.container(key="run-verdict", gap=None):
            show_verdict(run)
            _show_change(run, before)


def _show_curves(run: Run, baseline: Run, printed: bool) -> None:
    # With an empty baseline in place of none, the browser keeps its charts when a switch is flipped.
    behind = baseline if baseline.experiment != run.experiment else Run(run.experiment)
    show_legend(run, behind, printed=printed)
    for metric, height in (("loss", 214), ("accuracy", 190)):
        show_run_chart(run, metric, behind, printed=printed, height=height, legend=False)


def _show_change(run: Run, baseline: Run) -> None:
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
