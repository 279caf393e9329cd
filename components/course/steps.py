"""The steps of a lesson, as one learner takes them."""

from collections.abc import Callable

import streamlit as st

from components.course.figures import show_figures
from components.course.views import show_view
from components.session.runs import Runs
from models.lessons.parts import Finding, Lesson


def train_ahead(lesson: Lesson, seed: int = 0) -> None:
    """Start what the lesson will show, while its idea is being read."""
    Runs("lesson-ahead", [], beside=lesson.opening_experiments(seed), background=True)


def show_idea(lesson: Lesson, runs: Runs, seed: int) -> None:
    """`runs` are the picture's."""

    def tell(finding: Finding) -> None:
        show_figures(finding.figures, stacked=not lesson.wide_picture)
        st.caption(finding.words)

    if lesson.wide_picture:
        text, picture = st.container(width=860), st.container()
    else:
        text, picture = st.columns([5, 6], gap="large")
    text.markdown("\n\n".join(lesson.paragraphs))
    with picture:
        show_view(lesson.picture, runs, seed, tell)


def show_question(lesson: Lesson, on_answer: Callable[[], None]) -> int | None:
    st.markdown(lesson.question, width=860)
    return st.radio(
        "Your prediction",
        range(len(lesson.options)),
        None,
        lambda index: lesson.options[index],
        key=f"prediction-{lesson.number}",
        on_change=on_answer,
        label_visibility="collapsed",
        persist_state="session",
    )


def show_comparison(lesson: Lesson, runs: Runs, seed: int, prediction: int | None) -> None:
    """The runs as they train, and then the result in words."""

    def tell(finding: Finding) -> None:
        show_figures(finding.figures)
        verdict = {
            None: ":material/flag: What happened:",
            finding.answer: ":green[:material/check_circle: You predicted it:]",
        }.get(prediction, ":orange[:material/lightbulb: Not this time. What happened:]")
        with st.container(border=True, key="lesson-result"):
            st.markdown(f"{verdict} **{lesson.options[finding.answer]}**\n\n{finding.words}")
            st.caption(f"This is one seed ({seed}): one roll of every random choice. Another will differ.")

    show_view(lesson.comparison, runs, seed, tell, origin=True)


def show_control(lesson: Lesson, index: int, seed: int) -> None:
    def tell(finding: Finding) -> None:
        show_figures(finding.figures)
        st.markdown(finding.words)

    control = lesson.controls[index]
    st.subheader(control.title, anchor=False)
    st.markdown(control.text, width=860)
    positions, key = list(control.positions), f"control-{lesson.number}-{index}"
    position = positions[0]
    if len(positions) > 5:
        position = st.select_slider(control.label, positions, key=key, width=520)
    elif len(positions) > 1:
        position = st.segmented_control(control.label, positions, default=position, required=True, key=key)
    view = control.positions[position]
    show_view(view, Runs(f"lesson-control-{index}", view.experiments(seed)), seed, tell)


def show_takeaway(lesson: Lesson) -> None:
    words, code = st.columns(2, gap="large")
    with words:
        st.markdown(lesson.takeaway)
        for myth, truth in lesson.myths.items():
            st.markdown(f":red[:material/block: A common error:] *{myth}*  \n{truth}")
    with code:
        st.code(lesson.code.strip(), "python")
        st.markdown("\n".join(["**Further reading**", *(f"- {link}" for link in lesson.reading)]))
