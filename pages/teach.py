"""The presenter's slides, room and challenge. A guest sees whatever the presenter is showing."""

import streamlit as st

from components.course.steps import train_ahead
from components.session.address import follow_address
from components.session.visitor import current_visitor
from components.teach import stage
from components.teach.challenge_view import show_challenge
from components.teach.following import follow_presenter
from components.teach.invitation import show_invitation
from components.teach.readiness import show_readiness
from components.teach.slide_views import show_slide
from components.widgets.choices import choose_tab
from models.room.slides import TOPICS

if not current_visitor().is_host:
    follow_address("room", with_view=False)
    follow_presenter()
    st.stop()

place = follow_address("teach", with_view=False, tab="", lesson="", step="", half="", on="")
if not (slide := stage.current_slide(place)):
    present, room, challenge = choose_tab(place, "tab", ["Present", "Room", "Challenge"])
    if challenge.open:
        stage.show_challenge_to_the_room()
        with challenge:
            show_challenge()
        st.stop()
    stage.clear()
    if room.open:
        with room:
            show_invitation(place)
        st.stop()
    topics, readiness = present.columns([3, 2], gap="large")
    with topics:
        st.markdown("Choose where to start. Step with the arrow keys or a clicker, in a full-screen window.")
        grid = st.grid(2, min_column_width=240, gap="xsmall")
        for topic, title in TOPICS.items():
            grid.button(title.replace(".", "\\."), width="stretch", on_click=stage.go_to, args=(place, topic))
    with readiness, st.card("Before the talk", height="content"):
        show_readiness()
    st.stop()

heading, navigation = st.columns([2, 1], vertical_alignment="center")
with heading:
    title, detail = TOPICS[slide.topic], slide.heading
    if slide.kind == "control":
        title, detail = slide.heading, slide.position
    if detail:
        title += f" &ensp;:gray[{detail}]"
    st.markdown(f"##### {title}", anchors=False)
with navigation.container(
    horizontal=True, vertical_alignment="center", gap="xsmall", horizontal_alignment="right"
):
    stage.show_navigation(place)

with st.container(gap="xsmall", key="slide"):
    if slide.kind == "switches":
        stage.show_switches(place, slide)
    show_slide(slide, large=True)
if slide.kind != "switches":
    train_ahead(slide.lesson)
stage.show_to_the_room(slide)
