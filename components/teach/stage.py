"""Where the presenter is in the talk, and the keys that move them on."""

from dataclasses import dataclass, replace

import streamlit as st

from components.course.views import say
from components.server.sharing import is_shared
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


def current_slide() -> Slide | None:
    """This tab's slide. None on the page that chooses what to present."""
    if "stage-place" not in st.session_state:
        topic, step = (st.query_params.get(name, "") for name in ("lesson", "step"))
        known = {str(each): each for each in TOPICS}
        if topic in known:
            go_to(known[topic], int(step) - 1 if step.isdecimal() and len(step) < 4 else 0)
    if not (place := st.session_state.get("stage-place")):
        st.query_params.clear()
        return None
    topic, step = place
    if st.query_params.to_dict() != (query := {"lesson": str(topic), "step": str(step + 1)}):
        st.query_params.from_dict(query)
    return st.session_state["stage-slide"]


def show_to_the_room(slide: Slide) -> None:
    """Called once the presenter's own page is drawn, so that it does not compete with every guest's."""
    stage.slide = slide


def go_to(topic: int, step: int = 0) -> None:
    slides = _slides(topic)
    step = max(0, min(step, len(slides) - 1))
    moves = st.session_state.get("stage-moves", 0) + 1
    st.session_state.update({"stage-place": (topic, step), "stage-slide": slides[step], "stage-moves": moves})


def add_second_half(slide: Slide) -> None:
    """Curves and figures do not fit on one screen, so the next press swaps the one for the other."""
    st.session_state["stage-halved"] = slide


def show_switches(slide: Slide) -> None:
    """Each step has switches of its own, so a refresh that left before the step cannot flip them back."""
    moves = st.session_state["stage-moves"]
    keys = {name: f"stage-{moves}-{name}" for name in SWITCHES}

    def flip() -> None:
        if st.session_state["stage-moves"] == moves:
            turned_on = tuple(name for name, key in keys.items() if st.session_state[key])
            st.session_state["stage-slide"] = replace(slide, switches=turned_on)

    with st.container(horizontal=True, horizontal_alignment="distribute"):
        for name, key in keys.items():
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content"):
                on = st.toggle(
                    name, name in slide.switches, key, on_change=flip, label_visibility="collapsed"
                )
                say(f":primary[**{name}**]" if on else name, large=True)


def show_navigation() -> None:
    topic, step = st.session_state["stage-place"]
    st.components.v2.component("stage_keys", js=_KEYS)(width="content")
    st.caption(f"{step + 1} of {len(_slides(topic))}", width="content")
    st.button("Back", "stage-back", icon=":material/arrow_back:", on_click=_move, args=(-1,))
    st.button("Next", "stage-next", icon=":material/arrow_forward:", on_click=_move, args=(1,))
    with st.popover("Go to", key=f"stage-topics-{topic}"), st.container(gap=None):
        for each, title in TOPICS.items():
            st.button(title.replace(".", "\\."), type="tertiary", on_click=go_to, args=(each,))
        st.page_link("pages/challenge.py", icon=":material/trophy:")
        st.page_link("pages/room.py", label="The join code", icon=":material/qr_code:")
        st.button("Stop presenting", type="tertiary", icon=":material/close:", on_click=_leave)


def _slides(topic: int) -> list[Slide]:
    return slides_of(topic, voting=is_shared())


def _move(by: int) -> None:
    """Past either end of a topic lies its neighbour."""
    (topic, step), order = st.session_state["stage-place"], list(TOPICS)
    neighbour = order.index(topic) + by
    slide = st.session_state["stage-slide"]
    if st.session_state.get("stage-halved") == slide if by > 0 else slide.second_half:
        st.session_state["stage-slide"] = replace(slide, second_half=by > 0)
    elif 0 <= step + by < len(_slides(topic)):
        go_to(topic, step + by)
    elif 0 <= neighbour < len(order):
        go_to(order[neighbour], 0 if by > 0 else len(_slides(order[neighbour])))


def _leave() -> None:
    st.session_state["stage-place"] = stage.slide = None
