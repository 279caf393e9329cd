"""The address as a link to the current experiment, and to a page's own choices."""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from components.session import state
from components.session.visitor import current_visitor
from components.text import plain
from models.config.links import from_query, to_query
from models.data import catalog
from models.data.split import fitted
from models.errors import InputError


def follow_address(page: str = "", **defaults: str) -> dict[str, str]:
    """Open what a link names, and keep the address up to date.

    Gives the page's own choices, which callbacks change in place. They are text from the address, so
    check them.
    """
    choices: dict[str, str] = st.session_state.setdefault(f"{page}-choices", dict(defaults))
    written, query = st.session_state.get(f"{page}-address"), st.query_params.to_dict()
    # A link comes with the first visit, or with Back and Forward. A click may carry an outdated address.
    context = get_script_run_ctx()
    if query and (written is None or (context and context.is_history_navigation)):
        try:
            _open({name: text for name, text in query.items() if name not in defaults})
            choices.update({name: query.get(name, default) for name, default in defaults.items()})
        except InputError as error:
            st.session_state.bad_link = state.current_experiment(), str(error)
    wanted = to_query(state.current_experiment()) | {name: text for name, text in choices.items() if text}
    if not query == written == wanted:
        st.query_params.from_dict(wanted)
    st.session_state[f"{page}-address"] = wanted

    shown_instead, reason = st.session_state.get("bad_link", (None, ""))
    notice = st.empty()
    if shown_instead == state.current_experiment():
        notice.warning(f"That link could not be opened. {plain(reason)}", icon=":material/link_off:")
    else:
        st.session_state.pop("bad_link", None)
    return choices


def _open(query: dict[str, str]) -> None:
    if not (linked := from_query(query)) or linked == state.current_experiment():
        return
    if linked.dataset not in catalog.available(current_visitor().id):
        raise InputError(f"Its data set, {linked.dataset[:40]!r}, is not here. See the data sets page.")
    if (smaller := fitted(linked)) != linked:
        raise InputError(
            f"Its data set has only {smaller.train_size:,} training and {smaller.val_size:,} validation "
            "images to give."
        )
    state.arrive_at(linked)
