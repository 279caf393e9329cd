"""A visitor's kept runs: listing, opening, renaming and deleting."""

from collections.abc import Sequence
from datetime import UTC, datetime

import streamlit as st

from components.charts.chart import inert
from components.session.state import open_in_playground
from components.session.visitor import current_visitor
from components.text import plain, show_error
from models.data import catalog
from models.errors import InputError
from models.storage import kept
from models.words import count


def warn_of_damage(runs: Sequence[kept.Kept]) -> None:
    notice = st.empty()
    if names := [f"“{plain(each.name)}”" for each in runs if not each.run]:
        notice.warning(
            f"The file of {', '.join(names)} is damaged, and has been left as it is. Restore it from a "
            "backup, keep the same run again, or delete it under *Kept runs*.",
            icon=":material/broken_image:",
        )


def show_kept(runs: Sequence[kept.Kept]) -> None:
    visitor = current_visitor()
    advice = "Tick a run to open, rename or delete it." if runs else "Press **Keep** in the playground."
    if not visitor.is_host:
        advice += f" A guest may keep {kept.GUEST_RUNS} runs, of {kept.GUEST_BYTES // 2**20} MB in all."
    st.caption(advice)
    if not runs:
        return
    available, newest_first = catalog.available(visitor.id), runs[::-1]
    orphaned = [each for each in runs if each.run and each.run.experiment.dataset not in available]
    rows = [
        {
            "Name": inert(each.name if each.run else f"{each.name} (damaged)"),
            "Data set": inert(f"{each.dataset_title} (removed)" if each in orphaned else each.dataset_title),
            "Parameters": each.parameters or None,
            "Kept": datetime.fromtimestamp(each.created, UTC) if each.created else None,
        }
        for each in newest_first
    ]
    formats = {
        "Parameters": st.column_config.NumberColumn(format="localized"),
        "Kept": st.column_config.DatetimeColumn(format="distance"),
    }
    key = f"kept-{hash(tuple(each.key for each in runs))}"  # a tick must not move to another run
    table = st.dataframe(
        rows, hide_index=True, column_config=formats, key=key, on_select="rerun", alt="Your kept runs"
    )
    ticked = [newest_first[row] for row in table["selection"]["rows"]]
    one = ticked[0].run if len(ticked) == 1 else None
    with st.container(horizontal=True):
        usable = one and ticked[0] not in orphaned
        if st.button("Open in the playground", icon=":material/tune:", disabled=not usable) and one:
            open_in_playground(one.experiment)
        if st.button("Rename", icon=":material/edit:", disabled=len(ticked) != 1):
            _rename(ticked[0])
        if st.button("Delete", icon=":material/delete:", disabled=not ticked):
            _delete(ticked)


@st.dialog("Rename this run")
def _rename(run: kept.Kept) -> None:
    with st.form("rename-run", border=False):
        name = st.text_input("Name", run.name, max_chars=kept.LONGEST_NAME)
        if st.form_submit_button("Rename it", type="primary"):
            try:
                kept.rename(current_visitor().id, run.key, name)
                st.rerun()
            except InputError as error:
                show_error(error)


@st.dialog("Delete for good?")
def _delete(runs: list[kept.Kept]) -> None:
    st.markdown(", ".join(f"“{plain(each.name)}”" for each in runs))
    if st.button(f"Delete {count(len(runs), 'run')}", type="primary"):
        try:
            for each in runs:
                kept.delete(current_visitor().id, each.key)
            st.rerun()
        except InputError as error:
            show_error(error)
