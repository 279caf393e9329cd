"""The test score, which stays hidden until somebody reveals it."""

import streamlit as st

from components.session.visitor import current_visitor
from models.results import Run
from models.room import challenge


def kept_sealed(run: Run) -> bool:
    """During a challenge, guests get no score on its test images."""
    return not current_visitor().is_host and challenge.seals(run.experiment)


def unsealed() -> set[str]:
    """The keys of the runs whose test score this visitor has asked for."""
    return st.session_state.setdefault("revealed", set())


def show_sealed_score(run: Run) -> None:
    """A button, and then the score. The runs that were revealed are counted."""
    revealed = unsealed()
    so_far = f"{len(revealed):,} revealed so far"
    help = "Each look steers your next choice, so the test images stop being unseen. Look once, at the end."
    if kept_sealed(run):
        st.caption(":material/lock: The challenge keeps the test score hidden.", width="content")
    elif run.state == "finished" and run.key in revealed:
        text = f":material/lock_open: Test accuracy **{run.test_accuracy:.1%}** ({so_far})"
        st.markdown(text, help=help, width="content")
    else:
        st.button(
            "Reveal the test score" + (f" ({so_far})" if revealed else ""),
            icon=":material/lock:",
            help=help,
            disabled=run.state != "finished" or run.diverged,
            on_click=revealed.add,
            args=(run.key,),
        )
