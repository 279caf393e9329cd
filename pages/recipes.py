"""Classic recipes: networks from well-known tutorials, to open, edit and compare."""

import streamlit as st

from components.fix.download import offer_download
from components.playground.recipe_card import show_card
from components.session.address import follow_address
from components.session.visitor import current_visitor
from components.text import plain
from components.widgets.choices import choose_one
from models.config.recipes import CIFAR, RECIPES
from models.data import catalog

choices = follow_address("recipes", with_view=False, data="")
titles = catalog.available(current_visitor().id)
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Classic recipes", anchor=False)
    offered = sorted(titles, key=lambda name: (name != CIFAR, name != "fashion"))  # the first is the default
    dataset = choose_one(
        st.selectbox, "Data set", choices, "data", offered,
        format_func=titles.get, label_visibility="collapsed", width=220,
    )  # fmt: skip
if dataset != CIFAR:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"Ten of these were written for CIFAR-10{'' if CIFAR in titles else ', which is not here yet'}. "
            f"On *{plain(titles[dataset])}* their sizes and results differ from the published ones."
        )
        with st.container(width=300):
            offer_download(CIFAR, on_ready=choices.setter("data"))

full_size = st.toggle("Full size", help="All the images and epochs of the tutorial, as far as the data goes.")
with st.grid(4, min_column_width=270):
    for name in RECIPES:
        with st.container(border=True, height="stretch", gap="xsmall"):
            show_card(name, "" if name == "hundred-digits" else dataset, full_size)
