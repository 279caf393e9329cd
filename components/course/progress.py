"""Where a learner is in the course."""

import dataclasses
from pathlib import Path
from typing import Any

import streamlit as st

from components.course.covers import show_cover
from components.session.visitor import current_visitor
from components.widgets.lesson_links import PAGE, show_lesson_link
from models.lessons.course import LESSONS
from models.lessons.glossary import GLOSSARY
from models.lessons.progress import Bookmark, lessons_done, load_bookmark, mark_done, save_bookmark

_CARDS = Path(__file__).parents[1] / "assets/lesson_cards.css"


def bookmark(number: int) -> Bookmark:
    """The session keeps a copy, so that a lesson goes on when the store cannot be written."""
    key = f"bookmark-{number}"
    if key not in st.session_state:
        st.session_state[key] = load_bookmark(current_visitor().id, number)
    return st.session_state[key]


def move_bookmark(number: int, **changes: Any) -> None:
    st.session_state[f"bookmark-{number}"] = dataclasses.replace(bookmark(number), **changes)
    save_bookmark(current_visitor().id, number, bookmark(number))


def start_at_the_top(number: int) -> None:
    """Streamlit keeps its scroll position when only the query changes. Each new number runs this again."""
    script = f"document.querySelector('[data-testid=stMain]').scrollTo(0, 0) /* {number} */"
    st.html(f"<script>{script}</script>", width="content", unsafe_allow_javascript=True)


def show_progress() -> None:
    count = len(lessons_done(current_visitor().id))
    st.progress(count / len(LESSONS), f"{count} of {len(LESSONS)} lessons done", width=260)


def show_overview() -> None:
    done = lessons_done(current_visitor().id)
    st.title("Course", anchor=False)
    st.markdown(
        "Short lessons, from “what is overfitting?” to curing it. In each you predict what will happen, "
        "then watch a real experiment decide. No mathematics is needed."
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        upcoming = min(LESSONS.keys() - done, default=0)
        if upcoming and st.button(
            f"{'Continue' if done else 'Start'} with lesson {upcoming}", type="primary"
        ):
            st.switch_page(PAGE, query_params={"lesson": str(upcoming)})
        show_progress()
    st.html(_CARDS)
    with st.grid(4, min_column_width=260, border=True):
        for number, lesson in LESSONS.items():
            with st.container(gap="xxsmall", key=f"lesson-card-{number}"):
                show_cover(lesson)
                icon = ":material/check_circle:" if number in done else ":material/circle:"
                show_lesson_link(number, f"**{number}\\. {{}}**", icon)
                st.caption(lesson.summary)


def show_neighbours(number: int) -> None:
    """Going on from a lesson's end is what makes it done."""
    following = LESSONS.get(number + 1)
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        if number - 1 in LESSONS:
            show_lesson_link(number - 1, "Previous: {}", ":material/arrow_back:")
        st.page_link(PAGE, label="All lessons", icon=":material/apps:")
        if bookmark(number).revealed:
            label = f"Done. Next: {following.title}" if following else "Done"
            if st.button(label, f"done-{number}", type="primary", icon=":material/check:"):
                mark_done(current_visitor().id, number)
                st.switch_page(PAGE, query_params={"lesson": str(following.number)} if following else None)
        elif following:
            show_lesson_link(following.number, "Next: {}", ":material/arrow_forward:")


def show_glossary() -> None:
    entries = [
        f"**{term[0].upper()}{term[1:]}.** {meaning}"
        for term, meaning in sorted(GLOSSARY.items(), key=lambda each: each[0].lower())
    ]
    half = (len(entries) + 1) // 2
    left, right = st.expander("Glossary", icon=":material/dictionary:").columns(2, gap="large")
    left.markdown("\n\n".join(entries[:half]))
    right.markdown("\n\n".join(entries[half:]))
