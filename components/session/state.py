"""The experiment that a visitor is working on, shared by every page."""

from typing import NoReturn

import streamlit as st

from components.session.visitor import current_visitor
from components.text import plain
from models.config.experiment import Experiment
from models.config.scene import OPENING, natural_baseline
from models.config.setting import Value
from models.data import catalog, collection
from models.data.split import fitted
from models.errors import InputError

_OWN_TRAIN_SIZE = 1000  # all of a small collection, and a quick start on a large one


def current_experiment() -> Experiment:
    experiment = st.session_state.get("experiment", OPENING)
    if experiment.dataset not in catalog.available(current_visitor().id):  # it has been removed
        arrive_at(experiment := OPENING)
    return experiment


def baseline_experiment() -> Experiment:
    return st.session_state.get("baseline", OPENING)


def set_experiment(experiment: Experiment) -> None:
    """Curves on other data are no baseline, so a change of data starts a new comparison."""
    baseline = baseline_experiment()
    st.session_state.experiment = experiment
    if (experiment.dataset, experiment.classes) != (baseline.dataset, baseline.classes):
        pin_baseline(natural_baseline(experiment))


def change_experiment(**changes: Value) -> None:
    """For a control's callback. Sizes shrink to what the data holds; an impossible value gets a message."""
    try:
        set_experiment(fitted(current_experiment().replace(**changes)))
    except InputError as error:
        st.toast(plain(str(error)), icon=":material/error:", duration="long")


def move_to(dataset: str) -> None:
    """Start afresh on a data set, without the choices that were made for the last one."""
    if dataset != current_experiment().dataset:
        size = _OWN_TRAIN_SIZE if collection.find(dataset) else OPENING.train_size
        change_experiment(
            dataset=dataset, classes="", resolution=0, train_size=size, val_size=OPENING.val_size
        )


def try_next(experiment: Experiment) -> None:
    """For the callback of a button inside a live panel, which would otherwise rerun that panel alone."""
    set_experiment(experiment)
    st.rerun()


def pin_baseline(experiment: Experiment) -> None:
    st.session_state.baseline = experiment


def arrive_at(experiment: Experiment, baseline: Experiment | None = None) -> None:
    st.session_state.experiment = experiment
    pin_baseline(baseline or natural_baseline(experiment))


def open_in_playground(experiment: Experiment, baseline: Experiment | None = None) -> NoReturn:
    """Call it from the script, as in `if st.button(...)`, and not from a callback."""
    arrive_at(experiment, baseline)
    st.switch_page("pages/playground.py")
