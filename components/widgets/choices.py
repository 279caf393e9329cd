"""Widgets for a page's own choices, which the address keeps. Each gives what is chosen."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from components.session.address import Choices
from components.widgets.controls import bound


def choose_one[T](
    widget: Callable[..., Any],
    label: str,
    choices: Choices,
    name: str,
    options: Sequence[T],
    usual: T | None = None,
    **more: Any,
) -> T:
    """`usual` is for a choice whose default is empty, so that the address leaves it out."""
    chosen = choices.one_of(name, options if usual is None else [usual, *options])
    bound(widget, label, chosen, choices.setter(name), f"choice-{name}", options=options, **more)
    return chosen


def choose_row(label: str, choices: Choices, name: str, count: int, **more: Any) -> int:
    """People count from 1, and start again past the last of the `count` rows."""
    number = max(1, choices.whole_number(name))
    bound(st.number_input, label, number, choices.setter(name), f"choice-{name}", min_value=1, **more)
    return (number - 1) % count


def choose_tab(choices: Choices, name: str, labels: Sequence[str]) -> Sequence[Any]:
    """The tabs, of which one is `.open`."""
    key = f"choice-{name}"
    st.session_state[key] = choices.one_of(name, labels)
    return st.tabs(labels, key=key, on_change=lambda: choices.setter(name)(st.session_state[key]))
