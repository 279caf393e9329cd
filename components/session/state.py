"""The view that a visitor is working on, shared by every page. `address` keeps it in the address."""

from dataclasses import replace
from typing import NoReturn

import streamlit as st

from components.session.visitor import current_visitor
from components.text import toast_error
from models.config.experiment import Experiment
from models.config.links import View
from models.config.scene import OPENING, is_variant, moved, natural_baseline, scene_of
from models.config.setting import Value
from models.data import catalog
from models.data.split import clamp_sizes
from models.errors import InputError


def current_view() -> View:
    view = st.session_state.get("view")
    if not view or view.experiment.dataset not in catalog.available(current_visitor().id):  # or removed
        open_view(View(OPENING, OPENING))
    return st.session_state.view


def open_view(view: View) -> None:
    """Replace the view, and forget what the switches remembered of the last one."""
    st.session_state.update(view=view, switch_memory={})


def current_experiment() -> Experiment:
    return current_view().experiment


def baseline_experiment() -> Experiment:
    return current_view().baseline


def change_experiment(**changes: Value) -> None:
    """For a control's callback. An impossible value gets a message.

    Sizes shrink to what the data holds, and come back on data that has room for them.
    """
    view = current_view()
    try:
        asked = view.experiment.replace(**{**view.wanted, **changes})
        experiment = clamp_sizes(asked)
    except InputError as error:
        toast_error(error)
        return
    wanted = asked.changes_from(experiment)
    if "dataset" not in changes:  # a size typed past the limit means all of this data set, and no more
        wanted = {name: size for name, size in wanted.items() if name not in changes}
    if (experiment.dataset, experiment.classes) == (view.baseline.dataset, view.baseline.classes):
        st.session_state.view = View(experiment, view.baseline, wanted)
    else:  # curves on other data are no baseline
        open_view(View(experiment, natural_baseline(experiment), wanted))


def set_experiment(experiment: Experiment) -> None:
    change_experiment(**experiment.changes_from(current_experiment()))


def move_to(dataset: str) -> None:
    """Take the network and the remedies to a data set, without the choices made for the last one."""
    now = current_experiment()
    if dataset != now.dataset:
        _start_at(moved(now, dataset))


def open_scene(dataset: str) -> None:
    """Start over on a data set's own scene."""
    _start_at(scene_of(dataset))


def _start_at(asked: Experiment) -> None:
    """At sizes that fit the data, and with its scene as the baseline if only the switches differ from it."""
    try:
        experiment, scene = clamp_sizes(asked), clamp_sizes(scene_of(asked.dataset))
    except InputError as error:
        toast_error(error)
        return
    baseline = scene if is_variant(experiment, scene) else experiment
    open_view(View(experiment, baseline, asked.changes_from(experiment)))


def pin_baseline(experiment: Experiment) -> None:
    st.session_state.view = replace(current_view(), baseline=experiment)


def arrive_at(experiment: Experiment, baseline: Experiment | None = None) -> None:
    open_view(View(experiment, baseline or natural_baseline(experiment)))


def open_in_playground(experiment: Experiment, baseline: Experiment | None = None) -> NoReturn:
    """Call it from the script, as in `if st.button(...)`, and not from a callback."""
    arrive_at(experiment, baseline)
    st.switch_page("pages/playground.py")
