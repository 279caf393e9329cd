"""Where the presenter is in the talk, and the keys that move them on."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import streamlit as st

from components.course.views import say
from components.server.internals import session_id
from components.server.sharing import is_shared
from components.session.address import Choices
from components.widgets.controls import bound
from models.config.scene import SWITCHES
from models.room.slides import TOPICS, Slide, slides_of

_PRESSES = (Path(__file__).parents[1] / "assets/presses.js").read_text("utf-8")


@dataclass
class Stage:
    slide: Slide | None = None
    challenge: bool = False
    tab: str = ""  # the presenter's tab that put it there


# What guests follow. After a restart the presenter's page, which has its place in its address, sets it again.
stage = Stage()


def current_slide(place: Choices) -> Slide | None:
    """The slide that this tab's address names. None on the page that chooses what to present."""
    if not place.some_of("lesson", TOPICS):
        return None
    topic, step = _position(place)
    slide = replace(_slides(topic)[step], second_half=place["half"] == "2")
    return replace(slide, switches=tuple(place.some_of("on", SWITCHES))) if place["on"] else slide


def show_to_the_room(slide: Slide) -> None:
    """Called once the presenter's own page is drawn, so that it does not compete with every guest's."""
    stage.slide, stage.challenge, stage.tab = slide, False, session_id()


def show_challenge_to_the_room() -> None:
    stage.slide, stage.challenge, stage.tab = None, True, session_id()


def clear() -> None:
    """Unless another tab is presenting."""
    if stage.tab == session_id():
        stage.slide, stage.challenge = None, False


def go_to(place: Choices, topic: int, step: int = 0) -> None:
    place.update(place.defaults, lesson=str(topic), step=str(step + 1))


def leave(place: Choices, tab: str) -> None:
    place.update(place.defaults, tab=tab)


def add_second_half(slide: Slide) -> None:
    """Curves and figures do not fit on one screen, so the next press swaps the one for the other."""
    st.session_state["stage-halved"] = slide


def show_switches(place: Choices, slide: Slide) -> None:
    topic, step = _position(place)

    def flip(name: str, on: bool) -> None:
        if now := current_slide(place):
            turned_on = {*now.switches, name} if on else set(now.switches) - {name}
            place["on"] = ",".join(each for each in SWITCHES if each in turned_on) or "none"

    with st.container(horizontal=True, horizontal_alignment="distribute"):
        for name in SWITCHES:
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content"):
                on, key = name in slide.switches, f"stage-{topic}-{step}-{name}"
                bound(st.toggle, name, on, partial(flip, name), key, label_visibility="collapsed")
                say(f":primary[**{name}**]" if on else name, large=True)


def show_navigation(place: Choices) -> None:
    topic, step = _position(place)
    st.components.v2.component("stage_presses", js=_PRESSES)(
        key="stage-presses",
        data={"session": session_id()},
        on_presses_change=partial(_catch_up, place),
        width="content",
    )
    st.caption(f"{step + 1} of {len(_slides(topic))}", width="content")
    # The script counts these buttons' clicks too. Until it has loaded, each acts once, on its own slide.
    for label, icon, by in (("Back", "arrow_back", -1), ("Next", "arrow_forward", 1)):
        key = f"stage-{label.lower()}-{topic}-{step}-{place['half']}"
        st.button(label, key, icon=f":material/{icon}:", on_click=_move, args=(place, by))
    with st.popover("Go to", key=f"stage-topics-{topic}"), st.container(width=620):
        grid = st.grid(2, min_column_width=240, gap="xxsmall")
        for each, title in TOPICS.items():
            grid.button(title.replace(".", "\\."), type="tertiary", on_click=go_to, args=(place, each))
        for label, icon, tab in (
            ("The challenge", "trophy", "Challenge"),
            ("The join code", "qr_code", "Room"),
            ("Stop presenting", "close", "Present"),
        ):
            grid.button(label, type="tertiary", icon=f":material/{icon}:", on_click=leave, args=(place, tab))


def _slides(topic: int) -> list[Slide]:
    return slides_of(topic, voting=is_shared())


def _position(place: Choices) -> tuple[int, int]:
    """The topic, and the step from 0. A step past the end is the last."""
    topic = place.one_of("lesson", TOPICS)
    return topic, min(place.one_of("step", range(1, 1000)), len(_slides(topic))) - 1


def _catch_up(place: Choices) -> None:
    """Take the steps that the browser has counted and this session has not yet taken."""
    presses = st.session_state["stage-presses"].get("presses")
    if not presses or presses["session"] != session_id():
        return
    due = presses["total"] - st.session_state.get("stage-steps-taken", 0)
    st.session_state["stage-steps-taken"] = presses["total"]
    for _ in range(abs(due)):
        _move(place, 1 if due > 0 else -1)


def _move(place: Choices, by: int) -> None:
    """Past either end of a topic lies its neighbour."""
    if not (slide := current_slide(place)):
        return
    (topic, step), order = _position(place), list(TOPICS)
    neighbour = order.index(topic) + by
    if by > 0 and st.session_state.get("stage-halved") == slide:
        place["half"] = "2"
    elif by < 0 and slide.second_half:
        place["half"] = ""
    elif 0 <= step + by < len(_slides(topic)):
        go_to(place, topic, step + by)
    elif 0 <= neighbour < len(order):
        go_to(place, order[neighbour], 0 if by > 0 else len(_slides(order[neighbour])) - 1)
