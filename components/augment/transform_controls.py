"""The transforms' controls. They edit the current experiment, so their values carry to the playground."""

from typing import Any

import streamlit as st

from components.session.address import Choices
from components.session.state import change_experiment, current_experiment
from components.widgets.choices import choose_tab
from components.widgets.controls import bound, control
from models.augment.draws import COLOUR_ONLY
from models.config.experiment import SETTINGS, Experiment
from models.config.presets import PRESETS, preset_of, with_preset
from models.config.remedies import REMEDIES
from models.config.setting import Value

GROUPS = {
    "Move": ("rotation", "shift_x", "shift_y", "zoom", "flip_horizontal", "flip_vertical",
             "shear", "crop", "fill"),
    "Colour": ("brightness", "contrast", *COLOUR_ONLY),
    "Damage": ("noise", "blur", "cutout"),
}  # fmt: skip


def previewed_experiment(choices: Choices) -> Experiment:
    """With no transform there would be sixteen copies of one picture, so this suggests the data set's usual
    transforms unless None was chosen here. The playground is left alone until one of them is changed."""
    experiment = current_experiment()
    if experiment.augmented or choices["preset"] == "none":
        return experiment
    return REMEDIES["augmentation"].turned_on(experiment)


def edit(choices: Choices, **changes: Value) -> None:
    change_experiment(**previewed_experiment(choices).changes_from(current_experiment()) | changes)
    choices["preset"] = "" if current_experiment().augmented else "none"


def preset_control(choices: Choices) -> None:
    def choose(name: str | None) -> None:
        if name:
            now = previewed_experiment(choices)
            edit(choices, **with_preset(now, name).changes_from(now))

    options = {"options": list(PRESETS), "format_func": str.capitalize, "label_visibility": "collapsed"}
    bound(st.pills, "Preset", preset_of(previewed_experiment(choices)), choose, "augment-preset", **options)


def setting_control(choices: Choices, name: str, **options: Any) -> None:
    value = getattr(previewed_experiment(choices), name)
    control(SETTINGS[name], value, lambda new: edit(choices, **{name: new}), f"augment-{name}", **options)


def transform_controls(choices: Choices, colour: bool) -> None:
    for tab, names in zip(choose_tab(choices, "group", list(GROUPS)), GROUPS.values(), strict=True):
        if not tab.open:
            continue
        with tab:
            for name in names:
                if name == COLOUR_ONLY[0] and not colour:
                    st.caption("The next three change colour pictures only. Try them on a photo.")
                setting_control(choices, name)
