"""The tabs under the run. Only the open one is drawn."""

import streamlit as st

from components.playground.inside import show_inside
from components.playground.take_home import show_take_home
from components.session.address import Choices
from components.session.runs import Runs
from components.widgets.diagram import show_network
from models.config.experiment import Experiment
from models.errors import InputError
from models.plan import plan

# By their names in the address.
_TABS = {"network": "The network", "inside": "Look inside", "export": "Take it home"}


def show_run_tabs(choices: Choices, runs: Runs, experiment: Experiment) -> None:
    def choose() -> None:
        choices["tab"] = next(name for name, label in _TABS.items() if label == st.session_state["run-tab"])

    st.session_state["run-tab"] = _TABS[choices.one_of("tab", _TABS)]
    network, inside, export = st.tabs(list(_TABS.values()), key="run-tab", on_change=choose)
    if network.open:
        with network:
            try:
                show_network(plan(experiment))
            except InputError:
                st.caption("There is no network to draw. The message under the run says why.")
    if inside.open:
        with inside:
            show_inside(choices, runs)
    if export.open:
        with export:
            show_take_home(choices, runs)
