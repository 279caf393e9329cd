"""A diagnosis on the page."""

from collections.abc import Callable
from typing import Literal

import streamlit as st

from models.config.experiment import Experiment
from models.diagnosis.diagnosis import diagnose_run
from models.diagnosis.next_step import next_step
from models.diagnosis.verdicts import Diagnosis, Verdict
from models.results import Run
from models.words import show_interval

_LOOKS: dict[Verdict, tuple[Literal["orange", "violet", "blue", "green", "red"], str]] = {
    "overfitting": ("orange", "call_split"),
    "underfitting": ("violet", "trending_flat"),
    "still-improving": ("blue", "trending_down"),
    "good-fit": ("green", "check_circle"),
    "diverged": ("red", "error"),
}


def headline(diagnosis: Diagnosis, suffix: str = "") -> str:
    """The verdict as coloured Markdown, with its icon."""
    colour, icon = _LOOKS[diagnosis.verdict]
    return f":{colour}[:material/{icon}: **{diagnosis.title}{suffix}**]"


def show_verdict(run: Run) -> None:
    """The verdict in a sentence, and the rest on request."""
    with st.container(key="verdict", horizontal=True, vertical_alignment="center", gap="xsmall"):
        if not run.history:
            return
        diagnosis = diagnose_run(run)
        suffix = " so far" if run.active and diagnosis.verdict != "still-improving" else ""
        st.markdown(f"{headline(diagnosis, suffix)} &nbsp; {diagnosis.summary}", width="content")
        if run.active:
            return
        with st.popover("Why?", type="tertiary", size="small"), st.container(width=420):
            st.markdown(diagnosis.explanation)
            for note in diagnosis.notes:
                st.markdown(f"**{note.title}.** {note.text}")
            if diagnosis.verdict != "diverged":
                interval = show_interval(run.accuracy_interval)
                st.caption(f"One seed; validation accuracy is {interval} (95% interval).")


def offer_next_step(run: Run, on_try: Callable[[Experiment], None]) -> None:
    """A button for what the verdict suggests, once the run is over."""
    if run.history and not run.active and (step := next_step(run, diagnose_run(run))):
        label, experiment = step
        st.button(label, "next-step", icon=":material/science:", on_click=on_try, args=(experiment,))
