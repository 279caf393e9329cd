"""Look inside a finished run. Every view is of training and validation images: the test set stays sealed."""

import streamlit as st

from components.playground.inside_answers import show_confidence, show_mistakes, show_wrong_labels
from components.playground.inside_layers import show_feature_maps, show_weights
from components.playground.inside_picture import show_own_picture
from components.playground.trained_run import BASELINE, CURRENT, run_page, trained
from components.text import show_error
from components.widgets.choices import choose_tab
from models.errors import InputError

choices, offered, chosen = run_page("Look inside")
mistakes, confidence, wrong_labels, weights, maps, picture = tabs = choose_tab(
    choices, "tab", ["Mistakes", "Confidence", "Wrong labels", "Weights", "Filters and maps", "Your picture"]
)
with next(tab for tab in tabs if tab.open):
    try:
        if not (net := trained(chosen, "inside")):
            st.stop()
        if mistakes.open:
            show_mistakes(net)
        if confidence.open:
            show_confidence(net)
        if wrong_labels.open:
            show_wrong_labels(net, choices)
        if weights.open:
            compared = chosen is offered[CURRENT] and BASELINE in offered
            show_weights(net, trained(offered[BASELINE], "inside-beside") if compared else None)
        if maps.open:
            show_feature_maps(net, choices)
        if picture.open:
            show_own_picture(net, offered, choices)
        st.caption(f"One seed, with the weights of epoch {net.run.kept_epoch}. The test images stay sealed.")
    except InputError as error:
        show_error(error)
