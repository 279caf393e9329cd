"""Links to the lessons."""

from collections.abc import Iterable

import streamlit as st

from models.lessons.course import LESSONS

PAGE = "pages/learn.py"


def show_lesson_link(number: int, label: str = "{}", icon: str | None = None) -> None:
    """It keeps the visitor's session, which a Markdown link would not. The title fills the label's braces."""
    st.page_link(
        PAGE, label=label.format(LESSONS[number].title), icon=icon, query_params={"lesson": str(number)}
    )


def show_lesson_links(numbers: Iterable[int]) -> None:
    st.markdown(" · ".join(f"[{LESSONS[number].title}](learn?lesson={number})" for number in numbers))
