"""Who is looking at the page."""

from dataclasses import dataclass

import streamlit as st

from components.server.internals import is_served
from models.home import HOST
from models.room.caps import FILE_MEGABYTES


@dataclass(frozen=True)
class Visitor:
    id: str  # owns their uploads, kept runs and trainings

    @property
    def is_host(self) -> bool:
        """Only the host may name paths on this machine or start downloads."""
        return self.id == HOST

    @property
    def upload_megabytes(self) -> int | None:
        """For an uploader's `max_upload_size`, which tells people the limit that the gate enforces."""
        return None if self.is_host else FILE_MEGABYTES


def current_visitor() -> Visitor:
    """As the gate named them. With no server there is no gate: a test names them in the session state."""
    if not is_served():
        return Visitor(st.session_state.get("visitor", HOST))
    if not isinstance(owner := st.user.get("visitor"), str):
        raise RuntimeError("This visitor did not pass the gate. Start app.py, with its .streamlit folder.")
    return Visitor(owner)
