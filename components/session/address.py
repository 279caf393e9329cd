"""The one place that reads and writes the address. It holds the view and the page's own choices, so reload,
Back and a copied link need no code in a page.
"""

from collections.abc import Callable, Iterable

import streamlit as st

from components.server.internals import is_history_navigation
from components.session import state
from components.session.visitor import current_visitor
from components.text import plain
from models.config.links import from_query, to_query
from models.config.scene import OPENING
from models.data import catalog
from models.data.split import clamp_sizes
from models.errors import InputError


class Choices(dict[str, str]):
    """A page's own choices, which callbacks change in place. They are text from the address, so check it."""

    def __init__(self, defaults: dict[str, str]) -> None:
        super().__init__(defaults)
        self.defaults = defaults
        self.written: dict[str, str] | None = None  # the query that the page was last given

    def one_of[T](self, name: str, options: Iterable[T]) -> T:
        """The option that was chosen; failing that the default, or the first."""
        known = {str(each): each for each in options}
        return next(known[text] for text in (self[name], self.defaults[name], *known) if text in known)

    def some_of[T](self, name: str, options: Iterable[T]) -> list[T]:
        known = {str(each): each for each in options}
        return [known[text] for text in dict.fromkeys(self[name].split(",")) if text in known]

    def whole_number(self, name: str) -> int:
        """0 unless a number of a sensible size was chosen."""
        return int(self[name]) if self[name].isdecimal() and len(self[name]) < 10 else 0

    def setter(self, name: str) -> Callable[[object], None]:
        """The `on_change` of a `bound` widget. A list is written with commas."""

        def choose(value: object) -> None:
            values = value if isinstance(value, list) else [value]
            self[name] = ",".join(str(each) for each in values if each is not None)

        return choose


def follow_address(
    page: str = "", *, with_view: bool = True, linked_by: str = "", **defaults: str
) -> Choices:
    """Open what a link names, and keep the address up to date. Call it once, at the top of a page.

    `linked_by` names a choice that only links change, such as the lesson.
    """
    choices: Choices = st.session_state.setdefault(f"{page}-choices", Choices(defaults))
    query = st.query_params.to_dict()
    # A link comes with the first visit, or with Back and Forward. A click may carry an outdated address.
    arrived = choices.written is None or is_history_navigation()
    if arrived or (linked_by and query.get(linked_by, "") != choices[linked_by]):
        try:
            if with_view:
                _open({name: text for name, text in query.items() if name not in defaults})
            linked = defaults | st.session_state.get("implied-choices", {}) | query
            choices.update({name: linked[name] for name in defaults})
        except InputError as error:
            st.session_state.notice = state.current_experiment(), f"That link could not be opened. {error}"

    if with_view:
        _leave_damaged_data()
    wanted = to_query(state.current_view()) if with_view else {}
    wanted |= {name: text for name, text in choices.items() if text or defaults[name]}
    if not query == choices.written == wanted:
        st.query_params.from_dict(wanted)
    choices.written = wanted
    _show_notice()
    return choices


def imply(choices: dict[str, str]) -> None:
    """Name the choices that the address's path stands for. Its query may override them."""
    st.session_state["implied-choices"] = choices


def _open(query: dict[str, str]) -> None:
    if not (view := from_query(query)) or view == state.current_view():
        return
    for linked in (view.experiment, view.baseline):
        if linked.dataset not in catalog.available(current_visitor().id):
            raise InputError(
                f"Its data set, {linked.dataset[:40]!r}, is not here. Add it under Fix my model."
            )
    if (smaller := clamp_sizes(view.experiment)) != view.experiment:
        raise InputError(
            f"Its data set has only {smaller.train_size:,} training and {smaller.val_size:,} validation "
            "images to give."
        )
    state.open_view(view)


def _leave_damaged_data() -> None:
    """No page could draw its controls, so this says why and opens the first scene."""
    try:
        catalog.load(state.current_experiment().dataset)
    except InputError as error:
        state.arrive_at(OPENING)
        st.session_state.notice = OPENING, str(error)


def _show_notice() -> None:
    shown_instead, reason = st.session_state.get("notice", (None, ""))
    notice = st.empty()
    if shown_instead == state.current_experiment():
        notice.warning(plain(reason), icon=":material/warning:")
    else:
        st.session_state.pop("notice", None)
