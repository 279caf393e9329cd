"""A guest's room: whatever the presenter is showing."""

from contextlib import suppress

import streamlit as st

from components.session.state import open_in_playground
from components.session.visitor import current_visitor
from components.teach.board import show_table
from components.teach.challenge_view import show_challenge
from components.teach.presence import rerun_on_change
from components.teach.slide_views import show_slide
from components.teach.stage import stage
from models.config.scene import with_switches
from models.errors import InputError
from models.room import challenge
from models.room.slides import TOPICS, Slide


def follow_presenter() -> None:
    slide, challenge_is_on = seen = _happening()
    rerun_on_change(_happening, seen)
    if challenge_is_on and not slide:
        show_challenge()
    elif slide:
        _show_following(slide)
    else:
        _show_waiting()


def _show_waiting() -> None:
    st.title("You are in", anchor=False)
    st.markdown("This page follows the presenter, and asks for your vote. Until they start, look around.")
    st.page_link("pages/playground.py", label="Open the playground", icon=":material/tune:")
    with suppress(InputError):  # the presenter's page says what is wrong
        if (last := challenge.current()) and last.entries:
            with st.expander("The last challenge"):
                show_table(last, current_visitor().id)


def _show_following(slide: Slide) -> None:
    st.subheader(TOPICS[slide.topic].replace(".", "\\."), anchor=False)
    switched = f"Switched on: {', '.join(slide.switches).lower() or 'nothing'}"
    st.caption(f"Following the presenter. {switched if slide.kind == 'switches' else slide.heading}")
    if slide.position:
        st.markdown(f"**{slide.position}**")
    show_slide(slide, large=False)
    if st.button("Try it yourself", icon=":material/tune:", type="tertiary"):
        if slide.kind == "switches":
            open_in_playground(with_switches(*slide.switches))
        open_in_playground(*slide.lesson.playground)


def _happening() -> tuple[Slide | None, bool]:
    return stage.slide, stage.challenge or challenge.is_open()
