"""Classic recipes: networks from well-known tutorials, to open, edit and compare."""

import streamlit as st

from components.compare.ladder import LADDER_CHOICES, show_ladder
from components.fix.download import offer_download
from components.playground.recipe_card import show_card
from components.session.address import follow_address
from components.session.visitor import current_visitor
from components.text import plain
from models.config.recipes import CIFAR, RECIPES
from models.data import catalog

choices = follow_address("recipes", with_view=False, **LADDER_CHOICES)
titles = catalog.available(current_visitor().id)
if st.session_state.pop("recipes-fetched", None) or st.session_state.get("recipes-data") not in titles:
    st.session_state["recipes-data"] = CIFAR if CIFAR in titles else "fashion"
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Classic recipes", anchor=False)
    dataset = st.selectbox(
        "Data set",
        list(titles),
        format_func=titles.__getitem__,
        key="recipes-data",
        persist_state="session",
        label_visibility="collapsed",
        width=220,
    )
if dataset != CIFAR:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"Ten of these were written for CIFAR-10{'' if CIFAR in titles else ', which is not here yet'}. "
            f"On *{plain(titles[dataset])}* their sizes and results differ from the published ones."
        )
        with st.container(width=300):
            offer_download(CIFAR, on_ready=lambda name: st.session_state.update({"recipes-fetched": name}))

gallery, ladder = st.tabs(["Gallery", "The ladder"], key="recipes-tab", on_change="rerun")
if gallery.open:
    with gallery:
        full_size = st.toggle(
            "Full size", help="All the images and epochs of the tutorial, as far as the data goes."
        )
        with st.grid(4, min_column_width=270):
            for name in RECIPES:
                with st.container(border=True, height="stretch", gap="xsmall"):
                    show_card(name, "" if name == "hundred-digits" else dataset, full_size)
if ladder.open:
    with ladder:
        show_ladder(choices, dataset)
