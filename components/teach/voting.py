"""A lesson's question put to the room: the ballot, the count so far, and the tally."""

from functools import cache
from typing import Any

import altair as alt
import pyarrow as pa
import streamlit as st

from components.charts.chart import spec_of
from components.charts.curve_specs import BLUE
from components.course.views import say
from components.server.sharing import guests_here, is_shared
from components.session.visitor import current_visitor
from components.teach.presence import attempt, rerun_on_change
from components.teach.stage import stage
from components.text import show_error
from models.errors import InputError
from models.lessons.parts import Lesson
from models.room import votes
from models.room.votes import Votes
from models.words import count

# Audience and lesson. A question stays closed once its answer is out, until the votes are cleared.
_answered: set[tuple[int | None, int]] = set()


def close_question(lesson: Lesson) -> None:
    _answered.add((_audience(_look()), lesson.number))


def _is_answered(lesson: Lesson) -> bool:
    return (_audience(_look()), lesson.number) in _answered


def letter(option: int) -> str:
    return chr(ord("A") + option)


def cast_vote(audience: int, lesson: Lesson, option: int) -> None:
    """Votes count only while the presenter shows the question, so none comes after the answer."""
    if _is_open(lesson):
        attempt(votes.cast, audience, lesson.number, current_visitor().id, option)
    else:
        st.toast("The vote has closed.")


def count_prediction(lesson: Lesson, option: int) -> None:
    """A guest's first answer on the lesson's own page is their vote. That page then gives the answer away."""
    visitor = current_visitor()
    if visitor.is_host or not _is_open(lesson):
        return
    if isinstance(now := _look(), Votes) and now.of(lesson.number, visitor.id) is None:
        cast_vote(now.audience, lesson, option)


def show_question(lesson: Lesson) -> None:
    say(f"**{lesson.question}**", large=True)
    for index, option in enumerate(lesson.options):
        with st.container(border=True):
            say(f":primary[**{letter(index)}**] &emsp; {option}", large=True)
    if is_shared():
        _show_count(lesson)


def show_ballot(lesson: Lesson) -> None:
    st.markdown(lesson.question)
    if not (now := _follow_votes()):
        return
    chosen = now.of(lesson.number, current_visitor().id)
    for index, option in enumerate(lesson.options):
        st.button(
            f"**{letter(index)}** &ensp; {option}",
            f"vote-{now.audience}-{lesson.number}-{index}",
            on_click=cast_vote,
            args=(now.audience, lesson, index),
            type="primary" if index == chosen else "secondary",
            width="stretch",
            disabled=_is_answered(lesson),
        )
    if _is_answered(lesson):
        st.caption("The vote has closed.")
    elif chosen is not None:
        st.caption(f"You voted {letter(chosen)}. You can change it until the presenter moves on.")


def show_tally(lesson: Lesson, *, large: bool) -> None:
    say(lesson.question, large)
    if not (now := _follow_votes()):
        return
    counts = now.tally(lesson.number, len(lesson.options))
    for index, (option, cast) in enumerate(zip(lesson.options, counts, strict=True)):
        share = cast / max(1, sum(counts))
        text = f":primary[**{letter(index)}**] &emsp; {option} &emsp; **{count(cast, 'vote')}** ({share:.0%})"
        if not large:
            st.progress(share, text)
            continue
        with st.container(gap=None):
            say(text, large)
            st.vega_lite_chart(
                pa.table({"share": [share]}), _bar(), height=50, alt=f"{share:.0%} of the votes"
            )


def outcome(lesson: Lesson, answer: int) -> str:
    if not isinstance(now := _look(), Votes):
        return ""
    counts = now.tally(lesson.number, len(lesson.options))
    return f"{counts[answer]} of {sum(counts)} predicted it." if is_shared() and any(counts) else ""


def show_clearing() -> None:
    """For the presenter: the button that clears all votes, once they confirm it."""
    audience = _audience(_look())

    def clear() -> None:
        votes.clear(audience or 0)
        st.toast("The votes are cleared.")

    with st.popover("Clear all votes", icon=":material/delete:", key=f"clear-votes-{audience}"):
        st.markdown("This deletes every lesson’s votes, for a new audience.")
        st.button("Delete the votes", f"clear-{audience}", type="primary", on_click=attempt, args=(clear,))


def _look() -> Votes | InputError:
    try:
        return votes.current()
    except InputError as error:
        return error


def _audience(now: Votes | InputError) -> int | None:
    return now.audience if isinstance(now, Votes) else None


def _follow_votes() -> Votes | None:
    """The votes, or None after saying why not. The page reruns when they are cleared."""
    now = _look()
    rerun_on_change(lambda: _audience(_look()), _audience(now), every=2)
    if isinstance(now, Votes):
        return now
    _show_problem(now)
    return None


def _show_problem(problem: InputError) -> None:
    show_error(problem)
    if current_visitor().is_host:
        show_clearing()


@st.fragment(run_every=1)
def _show_count(lesson: Lesson) -> None:
    if not isinstance(now := _look(), Votes):
        _show_problem(now)
        return
    cast = sum(now.tally(lesson.number, len(lesson.options)))
    prompt = "The vote has closed." if _is_answered(lesson) else "Vote on your phone."
    say(
        f":gray[{prompt} **{count(cast, 'vote')}** so far; guests here: {guests_here()}.]",
        large=True,
    )


def _is_open(lesson: Lesson) -> bool:
    slide = stage.slide
    return bool(slide and (slide.topic, slide.kind) == (lesson.number, "question")) and not _is_answered(
        lesson
    )


@cache
def _bar() -> dict[str, Any]:
    x = alt.X("share:Q", scale=alt.Scale(domain=[0, 1]), axis=None)
    return spec_of(alt.Chart().mark_bar(color=BLUE, size=28, cornerRadius=4).encode(x))
