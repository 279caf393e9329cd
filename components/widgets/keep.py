"""Naming a run and keeping it."""

import streamlit as st

from components.server.services import runner
from components.session.visitor import current_visitor
from components.text import plain, show_error
from models.compare.change import what_changed
from models.compare.tables import show_value
from models.config.experiment import Experiment
from models.config.scene import OPENING, scene_of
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
        _ask_name(run, already.name if already else suggested_name(run.experiment))


def suggested_name(experiment: Experiment) -> str:
    """How it differs from the opening scene, such as "Dropout 0.5, batch norm on"."""
    start = scene_of(experiment.dataset)
    words = []
    if experiment.dataset != OPENING.dataset:
        start = start.replace(val_size=experiment.val_size)
        words = [show_value("dataset", experiment.dataset)]
    for phrase in what_changed(start, experiment):
        before, arrow, after = phrase.partition(" → ")
        words.append(f"{before.removesuffix(' px').rpartition(' ')[0]} {after}" if arrow else phrase)
    name = ", ".join(words) or "No remedy"
    name = name if len(name) <= kept.LONGEST_NAME else name[: kept.LONGEST_NAME - 1] + "…"
    return name[0].upper() + name[1:]


@st.dialog("Keep this run")
def _ask_name(run: Run, suggestion: str) -> None:
    with st.form("keep-run", border=False):
        name = st.text_input("Name", suggestion, max_chars=kept.LONGEST_NAME)
        st.caption("It stays, with its curves and weights, until you delete it on the compare page.")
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
