"""The test score, which stays sealed until somebody asks."""

import streamlit as st

from components.session.visitor import current_visitor
from models.results import Run
from models.room import challenge
from models.words import count


def kept_sealed(run: Run) -> bool:
    """During a challenge, guests get no score on its test images."""
    return not current_visitor().is_host and challenge.seals(run.experiment)


def unsealed() -> set[str]:
    """The keys of the runs whose test score this visitor has asked for."""
    return st.session_state.setdefault("peeked", set())


def show_sealed_score(run: Run) -> None:
    """A button, and then the score. Each run that is looked at counts as one peek."""
    peeked = unsealed()
    so_far = f"{count(len(peeked), 'peek')} so far"
    help = "Each look steers your next choice, so the test images stop being unseen. Look once, at the end."
    if kept_sealed(run):
        st.caption(":material/lock: The challenge keeps these test images sealed.", width="content")
    elif run.state == "finished" and run.key in peeked:
        text = f":material/lock_open: Test accuracy **{run.test_accuracy:.1%}** ({so_far})"
        st.markdown(text, help=help, width="content")
    else:
        st.button(
            "Unseal the test score" + (f" ({so_far})" if peeked else ""),
            icon=":material/lock:",
            help=help,
            disabled=run.state != "finished" or run.diverged,
            on_click=peeked.add,
            args=(run.key,),
        )
