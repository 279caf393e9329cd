"""The steps of a lesson, as one learner takes them."""

from collections.abc import Callable

import streamlit as st

from components.course.figures import show_figures
from components.course.progress import bookmark, move_bookmark
from components.course.views import show_view
from components.session.runs import Runs
from components.widgets.controls import bound
from components.widgets.diagram import show_diagram
from models.lessons.parts import Finding, Lesson
from models.plan import plan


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


def show_question(lesson: Lesson, on_answer: Callable[[str], None]) -> None:
    st.markdown(lesson.question, width=860)
    if lesson.network:
        show_diagram(plan(lesson.network))
    prediction, key = bookmark(lesson.number).prediction, f"prediction-{lesson.number}"
    bound(
        st.radio,
        "Your prediction",
        prediction,
        on_answer,
        key,
        options=lesson.options,
        label_visibility="collapsed",
    )


def show_comparison(lesson: Lesson, runs: Runs, seed: int, prediction: str | None) -> None:
    """The runs as they train, and then the result in words."""

    def tell(finding: Finding) -> None:
        show_figures(finding.figures)
        answer = lesson.options[finding.answer]
        if prediction is None:
            verdict = ":material/flag: What happened:"
        elif prediction == answer:
            verdict = ":green[:material/check_circle: You predicted it:]"
        else:
            verdict = ":orange[:material/lightbulb: Not this time. What happened:]"
        with st.container(border=True, key="lesson-result"):
            st.markdown(f"{verdict} **{answer}**\n\n{finding.words}")
            st.caption(f"This is one seed ({seed}): one roll of every random choice. Another will differ.")

    show_view(lesson.comparison, runs, seed, tell, origin=True)


def show_control(lesson: Lesson, index: int, seed: int) -> None:
    def tell(finding: Finding) -> None:
        show_figures(finding.figures)
        st.markdown(finding.words)

    def move(position: str) -> None:
        move_bookmark(lesson.number, positions=bookmark(lesson.number).positions | {control.title: position})

    control = lesson.controls[index]
    st.subheader(control.title, anchor=False)
    st.markdown(control.text, width=860)
    positions, key = list(control.positions), f"control-{lesson.number}-{index}"
    chosen = bookmark(lesson.number).positions.get(control.title)
    position = chosen if chosen in positions else positions[0]
    if len(positions) > 5:
        bound(st.select_slider, control.label, position, move, key, options=positions, width=520)
    elif len(positions) > 1:
        bound(st.segmented_control, control.label, position, move, key, options=positions, required=True)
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
