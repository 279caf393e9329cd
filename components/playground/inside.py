"""Look inside a finished run. Every view is of training and validation images: the test set stays hidden."""

import streamlit as st

from components.playground.inside_answers import show_confidence, show_mistakes, show_wrong_labels
from components.playground.inside_layers import show_feature_maps, show_weights
from components.playground.inside_picture import show_own_picture
from components.playground.trained_run import BASELINE, CURRENT, choose_shown_run, run_options, trained
from components.session.address import Choices
from components.session.runs import Runs
from components.text import show_error
from components.widgets.choices import choose_one
from models.errors import InputError

VIEWS = ["Mistakes", "Confidence", "Wrong labels", "Weights", "Filters and maps", "Your picture"]


def show_inside(choices: Choices, playground: Runs) -> None:
    """`choices` include `RUN_CHOICES`. `playground` trains the run and its baseline, and shows progress."""
    offered = run_options(playground)
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        view = choose_one(
            st.pills, "View", choices, "view", VIEWS, required=True, label_visibility="collapsed"
        )
        chosen = choose_shown_run(choices, offered)
    try:
        if not (net := trained(chosen)):
            return
        match view:
            case "Mistakes":
                show_mistakes(net)
            case "Confidence":
                show_confidence(net)
            case "Wrong labels":
                show_wrong_labels(net, choices)
            case "Weights":
                compared = chosen is offered[CURRENT] and BASELINE in offered
                show_weights(net, trained(offered[BASELINE]) if compared else None)
            case "Filters and maps":
                show_feature_maps(net, choices)
            case "Your picture":
                show_own_picture(net, offered, choices)
        st.caption(f"One seed, with the weights of epoch {net.run.kept_epoch}. The test images stay hidden.")
    except InputError as error:
        show_error(error)
