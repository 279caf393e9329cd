"""The studio's controls. They edit the current experiment, so their values carry to the playground."""

from functools import partial
from typing import Any

import streamlit as st

from components.session.state import change_experiment, current_experiment, set_experiment
from components.widgets.controls import bound, control
from models.augment.draws import COLOUR_ONLY
from models.config.experiment import SETTINGS, Experiment
from models.config.presets import PRESETS, preset_of, with_preset
from models.config.setting import Value

GROUPS = {
    "Move": ("rotation", "shift_x", "shift_y", "zoom", "flip_horizontal", "flip_vertical",
             "shear", "crop", "fill"),
    "Colour": ("brightness", "contrast", *COLOUR_ONLY),
    "Damage": ("noise", "blur", "cutout"),
}  # fmt: skip


def studio_experiment() -> Experiment:
    """A first visit would show sixteen copies of one picture, so it starts from the gentle preset.
    The playground is left alone until something here is changed."""
    experiment = current_experiment()
    if experiment.augmented or st.session_state.get("studio_edited"):
        return experiment
    return with_preset(experiment, "gentle")


def edit(**changes: Value) -> None:
    set_experiment(studio_experiment())
    st.session_state.studio_edited = True
    change_experiment(**changes)


def preset_control(experiment: Experiment) -> None:
    def choose(name: str | None) -> None:
        if name:
            now = studio_experiment()
            edit(**with_preset(now, name).changes_from(now))

    options = {"options": list(PRESETS), "format_func": str.capitalize}
    bound(st.pills, "Preset", preset_of(experiment), choose, "studio-preset", **options)


def setting_control(experiment: Experiment, name: str, **options: Any) -> None:
    control(SETTINGS[name], getattr(experiment, name), partial(_edit_one, name), f"studio-{name}", **options)


def transform_controls(experiment: Experiment, colour: bool) -> None:
    tabs = st.tabs(list(GROUPS), key="studio-group", on_change="rerun")
    for tab, names in zip(tabs, GROUPS.values(), strict=True):
        with tab:
            for name in names if tab.open else ():
                if name == COLOUR_ONLY[0] and not colour:
                    st.caption("The next three change colour pictures only. Try them on a photo.")
                setting_control(experiment, name)


def _edit_one(name: str, value: Value) -> None:
    edit(**{name: value})
