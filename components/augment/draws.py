"""Views of one picture under the transforms."""

import streamlit as st
from numpy import ndarray

from components.session.address import Choices
from components.text import plain
from components.widgets.choices import choose_one
from components.widgets.previews import show_picture
from models.augment.apply import apply_to_picture
from models.augment.draws import Draws, applicable, sweep
from models.augment.label_risks import Risk
from models.config.experiment import SETTINGS, Experiment

_TILE = 150  # pixels; a little more than a tile's width on the page
_SWEEP_STEPS = 7


def show_draws(picture: ndarray, draws: Draws, fill: str, columns: int, with_values: bool = True) -> None:
    with st.grid(columns, min_column_width=100 if with_values else 76, gap="xsmall"):
        for index in range(draws.count):
            phrases = draws.describe(index) or ["unchanged"]
            caption = ", ".join(phrase.replace(" ", "\N{NO-BREAK SPACE}") for phrase in phrases)
            result = apply_to_picture(picture, draws.arrays, index, fill)
            alt = f"Draw {index + 1}: {', '.join(phrases)}"
            show_picture(result, alt, _TILE, caption if with_values else None)


def show_sweep(picture: ndarray, experiment: Experiment, choices: Choices) -> None:
    name = choose_one(
        st.pills, "Transform", choices, "transform", applicable(picture.shape),
        required=True, format_func=lambda name: SETTINGS[name].label, label_visibility="collapsed",
    )  # fmt: skip
    setting, amount = SETTINGS[name], getattr(experiment, name)
    draws = sweep(name, amount or setting.high, _SWEEP_STEPS, picture.shape)
    show_draws(picture, draws, experiment.fill, _SWEEP_STEPS)
    if draws.count == _SWEEP_STEPS:
        reach = f"your range of {setting.show(amount)}" if amount else "its widest range, since it is off"
        st.caption(f"{setting.label} alone, across {reach}.")


def show_risks(risks: list[Risk]) -> None:
    for risk in risks:
        with st.container(border=True, gap="xsmall"):
            st.markdown(f":orange[:material/warning:] **The label can be wrong.** {risk.text}")
            with st.grid(4, min_column_width=76, gap="xsmall"):
                for picture, caption in risk.examples:
                    show_picture(picture, caption, _TILE, plain(caption))
