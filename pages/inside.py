"""Look inside a finished run. Every view is of training and validation images: the test set stays sealed."""

import streamlit as st

from components.playground.inside_answers import show_confidence, show_mistakes, show_wrong_labels
from components.playground.inside_layers import show_feature_maps, show_weights
from components.playground.inside_picture import show_own_picture
from components.playground.trained_run import BASELINE, CURRENT, choices, choose, trained
from components.session.address import follow_address
from components.text import show_error
from models.errors import InputError

follow_address()
offered = choices()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Look inside", anchor=False)
    choice = choose(offered, label_visibility="collapsed")

mistakes, confidence, wrong_labels, weights, maps, picture = tabs = st.tabs(
    ["Mistakes", "Confidence", "Wrong labels", "Weights", "Filters and maps", "Your picture"],
    key="inside-tab",
    on_change="rerun",
)
with next(tab for tab in tabs if tab.open):
    try:
        if not (net := trained(choice, "inside")):
            st.stop()
        if mistakes.open:
            show_mistakes(net)
        if confidence.open:
            show_confidence(net)
        if wrong_labels.open:
            show_wrong_labels(net)
        if weights.open:
            compared = choice is offered[CURRENT] and BASELINE in offered
            show_weights(net, trained(offered[BASELINE], "inside-beside") if compared else None)
        if maps.open:
            show_feature_maps(net)
        if picture.open:
            show_own_picture(net, offered)
        st.caption(f"One seed, with the weights of epoch {net.run.kept_epoch}. The test images stay sealed.")
    except InputError as error:
        show_error(error)
