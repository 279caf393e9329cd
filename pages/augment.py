"""See what transforms do to a picture, and whether they help."""

import numpy as np
import streamlit as st

from components.augment.does_it_help import show_trial
from components.augment.draws import show_draws, show_risks, show_sweep
from components.augment.picture_source import choose_picture
from components.augment.transform_controls import preset_control, previewed_experiment, transform_controls
from components.session.address import follow_address
from components.session.state import open_in_playground
from components.text import plain, show_error
from components.widgets.choices import choose_tab
from components.widgets.controls import bound
from components.widgets.previews import show_picture
from models.augment.draws import draw
from models.augment.files import zipped
from models.augment.keras_code import keras_code
from models.errors import InputError

DRAWS = 16
NOTHING_ON = "No transform is on. Choose a preset, or move a slider in the side panel."

choices = follow_address(
    "augment", preset="", picture="", image="", photo="", side="",
    group="", tab="", shuffles="", values="", transform="",
)  # fmt: skip
experiment = previewed_experiment(choices)
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Augment", anchor=False, width="content")
    preset_control(choices)
    st.space("stretch")
    if st.button("Open in the playground", icon=":material/tune:"):
        open_in_playground(experiment, experiment.without_augmentation())
source = None
try:
    with st.container(horizontal=True):
        source = choose_picture(experiment, choices)
    if not source:
        st.info("Upload a picture to see it transformed. It is kept in memory only, for this visit.")
except InputError as error:
    show_error(error)
with st.sidebar:
    transform_controls(choices, colour=not source or source.picture.shape[2] == 3)
if not source:
    st.stop()

picture = source.picture
height, width, _ = picture.shape
random_tab, sweep_tab, help_tab, code_tab = choose_tab(
    choices, "tab", ["Random draws", "One transform", "Does it help?", "Keras code"]
)

if random_tab.open:
    about, grid = random_tab.columns([2, 3] if width > 1.2 * height else [1, 1], gap="medium")
    with about.container(horizontal=True):
        with st.container(width=170):
            show_picture(picture, "The original picture", caption=f"Original, {width}×{height}")
        with st.container(gap="xsmall"):
            st.caption(plain(source.about))
            shuffles = choices.whole_number("shuffles")
            st.button(
                "Shuffle", icon=":material/shuffle:", type="primary", shortcut="S",
                on_click=choices.setter("shuffles"), args=(shuffles + 1,),
            )  # fmt: skip
            draws = draw(experiment, DRAWS, picture.shape, np.random.default_rng(shuffles))
            st.download_button(
                "Download",
                lambda: zipped(picture, experiment, draws),
                "draws.zip",
                "application/zip",
                help="These draws as PNGs, with their values and the Keras code.",
                icon=":material/download:",
                on_click="ignore",
            )
            with_values = choices["values"] == "True"
            bound(st.toggle, "Show values", with_values, choices.setter("values"), "augment-values")
    with about:
        risks = source.risks(experiment)
        show_risks(risks)
        if not experiment.augmented:
            st.info(NOTHING_ON)
        elif not risks:
            st.markdown(
                "Each draw is a new picture with the same label, so the network has less to gain from "
                "memorising. Ask of each one: could this turn up in real data, and is the label still right?"
            )
            st.caption("Each transform has its own control in the side panel.")
    with grid:
        show_draws(picture, draws, experiment.fill, 4, with_values)

if sweep_tab.open:
    with sweep_tab:
        show_sweep(picture, experiment, choices)

if help_tab.open:
    with help_tab:
        if experiment.augmented:
            show_trial(experiment, choices)
        else:
            st.info(NOTHING_ON)

if code_tab.open:
    with code_tab:
        code = keras_code(experiment, picture.shape)
        st.code(code, "python")
        st.download_button(
            "Download augment.py", code, "augment.py", icon=":material/download:", on_click="ignore"
        )
