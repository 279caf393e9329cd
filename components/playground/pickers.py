"""The choice of a data set and of a network."""

import streamlit as st

from components.playground.recipe_card import open_recipe, show_card
from components.session import state
from components.widgets.controls import bound, dataset_control
from models.config.experiment import Experiment
from models.config.recipes import RECIPES, recipe_of
from models.config.scene import OPENING

_SMALL, _OWN = "Small ConvNet", "Your own network"
_COMPACT = {"label_visibility": "collapsed"}


def show_pickers(experiment: Experiment) -> None:
    dataset_control(
        experiment.dataset, _choose_dataset, "dataset", icon=":material/photo_library:", **_COMPACT
    )
    recipe = recipe_of(experiment)
    own = not recipe and experiment.network != OPENING.network
    bound(
        st.selectbox,
        "Network",
        recipe.name if recipe else _OWN if own else _SMALL,
        _choose_network,
        "network",
        options=[_OWN, _SMALL, *RECIPES] if own else [_SMALL, *RECIPES],
        format_func=lambda name: RECIPES[name].title if name in RECIPES else name,
        icon=":material/network_node:",
        **_COMPACT,
    )
    card = st.popover("About", type="tertiary", key="network-card", on_change="rerun")
    if card.open:
        with card, st.container(width=380, gap="xsmall"):
            show_card(experiment, recipe, _OWN if own else _SMALL, _choose_dataset)


def _choose_dataset(name: str) -> None:
    """A recipe takes its own sizes there."""
    recipe = recipe_of(state.current_experiment())
    state.move_to(name)
    if recipe and not RECIPES[recipe.name].own_data and state.current_experiment().dataset == name:
        open_recipe(*recipe)


def _choose_network(name: str) -> None:
    if name in RECIPES:
        open_recipe(name)
    elif name == _SMALL:
        state.open_scene(state.current_experiment().dataset)
