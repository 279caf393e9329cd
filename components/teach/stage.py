"""Where the presenter is in the talk, and the keys that move them on."""

from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from components.course.views import say
from components.server.sharing import is_shared
from components.session.address import Choices
from components.widgets.controls import bound
from models.config.scene import SWITCHES
from models.room.slides import TOPICS, Slide, slides_of

# A button takes one shortcut, and a clicker sends other keys than the arrows.
_KEYS = """
const buttons = {ArrowRight: "next", PageDown: "next", ArrowLeft: "back", PageUp: "back"}
export default function () {
  const press = (event) => {
    const name = buttons[event.key]
    const typing = event.target.matches("textarea, input:not([type=checkbox])")
    if (!name || typing || event.altKey || event.ctrlKey || event.metaKey) return
    event.preventDefault()
    if (!event.repeat) document.querySelector(`.st-key-stage-${name} button`)?.click()
  }
  document.addEventListener("keydown", press, true)
  return () => document.removeEventListener("keydown", press, true)
}
"""


@dataclass
class Stage:
    slide: Slide | None = None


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
    stage.slide = slide


def go_to(place: Choices, topic: int, step: int = 0) -> None:
    place.update(place.defaults, lesson=str(topic), step=str(step + 1))


def add_second_half(slide: Slide) -> None:
    """Curves and figures do not fit on one screen, so the next press swaps the one for the other."""
    st.session_state["stage-halved"] = slide


def show_switches(place: Choices, slide: Slide) -> None:
    position = _position(place)

    def flip(name: str, on: bool) -> None:
        """A flip that was made before the last step belongs to the slide that has gone."""
        if (now := current_slide(place)) and _position(place) == position:
            turned_on = {*now.switches, name} if on else set(now.switches) - {name}
            place["on"] = ",".join(each for each in SWITCHES if each in turned_on) or "none"

    with st.container(horizontal=True, horizontal_alignment="distribute"):
        for name in SWITCHES:
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content"):
                on = name in slide.switches
                bound(st.toggle, name, on, partial(flip, name), f"stage-{name}", label_visibility="collapsed")
                say(f":primary[**{name}**]" if on else name, large=True)


def show_navigation(place: Choices) -> None:
    topic, step = _position(place)
    st.components.v2.component("stage_keys", js=_KEYS)(width="content")
    st.caption(f"{step + 1} of {len(_slides(topic))}", width="content")
    st.button("Back", "stage-back", icon=":material/arrow_back:", on_click=_move, args=(place, -1))
    st.button("Next", "stage-next", icon=":material/arrow_forward:", on_click=_move, args=(place, 1))
    with st.popover("Go to", key=f"stage-topics-{topic}"), st.container(gap=None):
        for each, title in TOPICS.items():
            st.button(title.replace(".", "\\."), type="tertiary", on_click=go_to, args=(place, each))
        st.page_link("pages/challenge.py", icon=":material/trophy:")
        st.page_link("pages/room.py", label="The join code", icon=":material/qr_code:")
        st.button("Stop presenting", type="tertiary", icon=":material/close:", on_click=_leave, args=(place,))


def _slides(topic: int) -> list[Slide]:
    return slides_of(topic, voting=is_shared())


def _position(place: Choices) -> tuple[int, int]:
    """The topic, and the step from 0. A step past the end is the last."""
    topic = place.one_of("lesson", TOPICS)
    return topic, min(place.one_of("step", range(1, 1000)), len(_slides(topic))) - 1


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


def _leave(place: Choices) -> None:
    place.update(place.defaults)
    stage.slide = None
