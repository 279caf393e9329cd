"""For the presenter, the way into the room. For a guest, whatever the presenter is showing."""

import streamlit as st

from components.server.sharing import is_shared
from components.session.state import open_in_playground
from components.session.visitor import current_visitor
from components.teach.challenge_view import show_challenge
from components.teach.invitation import show_invitation
from components.teach.presence import rerun_on_change
from components.teach.slide_views import show_slide
from components.teach.stage import stage
from models.config.scene import with_switches
from models.room import challenge
from models.room.slides import TOPICS, Slide

if not is_shared():
    st.title("The room", anchor=False)
    st.markdown(
        "Only this computer can open the app now. To let a room follow your lessons, vote and take the "
        "challenge on their phones, stop it and start it again like this. A QR code then appears here."
    )
    st.code("overfitlab --share", "bash", width="content")
    st.stop()
if current_visitor().is_host:
    show_invitation()
    st.stop()


def happening() -> tuple[Slide | None, bool]:
    return stage.slide, stage.challenge or challenge.is_open()


slide, challenge_is_on = seen = happening()
rerun_on_change(happening, seen)
if challenge_is_on and not slide:
    show_challenge()
    st.stop()
if not slide:
    st.title("You are in", anchor=False)
    st.markdown("This page follows the presenter, and asks for your vote. Until they start, look around.")
    st.page_link("pages/playground.py", label="Open the playground", icon=":material/tune:")
    st.stop()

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
