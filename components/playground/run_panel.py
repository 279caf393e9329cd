"""One run as it trains: its curves, its images, and what it shows."""

import streamlit as st

from components.charts.curves import show_run_chart
from components.text import plain
from components.widgets.previews import show_training_preview
from models.compare.change import what_changed, what_it_did
from models.results import Run


def show_run_panel(run: Run, baseline: Run, *, printed: bool) -> None:
    loss, accuracy, images = st.columns([5, 5, 2.6])
    behind = baseline if baseline.experiment != run.experiment else Run(run.experiment)
    for column, metric in ((loss, "loss"), (accuracy, "accuracy")):
        with column:
            show_run_chart(run, metric, behind, printed=printed, height=320)
    with images:
        if run.state != "failed":
            epoch = max(1, len(run.history)) if run.experiment.augmented else 1
            st.caption("What the network gets" + (f" in epoch {epoch}" if run.experiment.augmented else ""))
            show_training_preview(run.experiment, epoch, columns=4, rows=4)


def show_change(run: Run, baseline: Run) -> None:
    changes = what_changed(baseline.experiment, run.experiment)
    if not changes:
        st.markdown("**This run is the baseline.** Change something, and it stays behind as faint curves.")
        return
    listed = ", ".join(changes[:5]) + (f" and {len(changes) - 5} more" if len(changes) > 5 else "")
    if baseline.state in ("stopped", "failed"):
        st.markdown(f"**Changed: {plain(listed)}.** There is no finished baseline to compare with.")
        return
    effect = what_it_did(baseline, run)
    if effect and len(changes) > 1:
        effect = f"All together: {effect}"
    st.markdown(f"**Against the baseline: {plain(listed)}.** {effect}")
