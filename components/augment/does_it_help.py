"""One experiment, trained with its transforms and without."""

import streamlit as st

from components.augment.transform_controls import setting_control
from components.charts.curves import show_curves
from components.session.address import Choices
from components.session.runs import Runs
from components.text import plain
from models.compare.change import what_it_did
from models.config.experiment import Experiment
from models.data.split import split

_MODES = {"fresh": "Fresh in every epoch", "fixed": "One fixed extra copy"}


def show_trial(experiment: Experiment, choices: Choices) -> None:
    train = split(experiment).train
    runs = Runs("augment", [experiment, experiment.without_augmentation()])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"The playground’s network learns from {len(train):,} images of "
            f"*{plain(train.dataset.title)}*, twice. "
            "Strong curves are with your transforms; the faint baseline is without.",
            width=700,
        )
        setting_control(
            choices, "augment_mode", format_func=_MODES.get, width=200, label_visibility="collapsed"
        )

    def draw() -> None:
        augmented, baseline = runs.runs
        show_curves(augmented, baseline, height=280)
        with st.container(gap="xsmall"):
            if effect := what_it_did(baseline, augmented):
                st.markdown(f"**Without → with.** {effect}")
            elif augmented.diverged or baseline.diverged:
                st.markdown("Training diverged, so there is nothing to compare. The playground says why.")
            runs.show_status()

    runs.live(draw)
    method = (
        "One seed: both runs share their images and starting weights, and another seed can differ. "
        "± is the change’s 95% margin of error. All curves are measured on untransformed images."
    )
    if experiment.augment_mode == "fixed":
        method += " The extra copy also doubles the steps in each epoch."
    st.caption(method)
