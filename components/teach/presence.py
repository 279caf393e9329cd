"""Keeping a page in step with what other people do."""

from collections.abc import Callable

import streamlit as st

from components.server.sharing import guests_here
from components.text import toast_error
from models.errors import InputError

_GUESTS_AT_FULL_PACE = 30


def interval(wished: float) -> float:
    """Seconds between looks, which grow once the room is large."""
    return wished * max(1, round(guests_here() / _GUESTS_AT_FULL_PACE))


def rerun_on_change(look: Callable[[], object], seen: object, every: float = 0.5) -> None:
    """Rerun the page when `look` no longer gives what it was drawn from."""

    @st.fragment(run_every=interval(every))
    def keep_looking() -> None:
        if look() != seen:
            st.rerun()

    keep_looking()


def attempt(action: Callable[..., object], *arguments: object) -> None:
    """For a button's callback: a refusal, or a full disk, becomes a message."""
    try:
        action(*arguments)
    except InputError as error:
        toast_error(error)
