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


def show_verdict(run: Run, on_try: Callable[[Experiment], None], key: str) -> None:
    """The verdict, its notes and the next thing to try. `on_try` runs as the button's callback."""
    if not run.history:
        return
    diagnosis = diagnose_run(run)
    suffix = " so far" if run.active and diagnosis.verdict != "still-improving" else ""
    st.markdown(f"{headline(diagnosis, suffix)} &nbsp; {diagnosis.explanation}")
    if run.active:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if step := next_step(run, diagnosis):
            label, experiment = step
            st.button(label, key=f"{key}-try", icon=":material/science:", on_click=on_try, args=(experiment,))
        for note in diagnosis.notes:
            st.popover(note.title, type="tertiary", icon=":material/info:").markdown(note.text)
        if diagnosis.verdict != "diverged":
            interval = show_interval(run.accuracy_interval)
            st.caption(f"One seed; validation accuracy is {interval} (95% interval).", width="content")
