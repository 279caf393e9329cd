"""Naming a run and keeping it."""

import streamlit as st

from components.server.services import runner
from components.session.visitor import current_visitor
from components.text import plain, show_error
from models.compare.names import suggested_name
from models.errors import InputError
from models.results import Run
from models.storage import kept


def keep_button(run: Run) -> None:
    already = kept.find(current_visitor().id, run.key)
    if already and already.run:
        label, icon, help = "Kept", "bookmark_added", f"As “{plain(already.name)}”. Click to rename it."
    else:
        label, icon, help = "Keep", "bookmark_add", "Name this run and keep it, to compare it with others."
    if st.button(label, "keep", help, icon=f":material/{icon}:", disabled=run.state != "finished"):
        others = {each.name: each.run.experiment for each in kept.owned_by(current_visitor().id) if each.run}
        suggestion = suggested_name(run.experiment, others)[: kept.LONGEST_NAME]
        _ask_name(run, already.name if already else suggestion)


@st.dialog("Keep this run")
def _ask_name(run: Run, suggestion: str) -> None:
    with st.form("keep-run", border=False):
        name = st.text_input("Name", suggestion, max_chars=kept.LONGEST_NAME)
        st.caption("It stays, with its curves and weights, until you delete it under Compare.")
        if not st.form_submit_button("Keep it", type="primary"):
            return
    owner = current_visitor().id
    try:
        if (already := kept.find(owner, run.key)) and already.run and not runner().details(run):
            kept.rename(owner, run.key, name)
        else:
            kept.keep(owner, name, run, runner().details(run))
    except InputError as error:
        show_error(error)
    else:
        st.rerun()
