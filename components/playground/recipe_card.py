"""The card of the chosen network: what it is, what was published for it, and its stages and sizes."""

from collections.abc import Callable

import streamlit as st

from components.fix.download import offer_download
from components.server.services import runner
from components.session import state
from components.session.runs import duration
from components.text import plain, toast_error
from components.widgets.controls import bound
from components.widgets.diagram import show_network_thumbnail
from models.config.experiment import Experiment
from models.config.recipes import CIFAR, LADDER, RECIPES, Chosen
from models.data.recipe_sizes import to_fit
from models.errors import InputError
from models.network.building import build_layers
from models.plan import plan
from models.words import count


def open_recipe(name: str, stage: int = 1, full_size: bool = False) -> None:
    """On the current data set, with the stage before as its baseline."""
    try:
        state.arrive_at(_sized(name, stage, full_size), _sized(name, max(1, stage - 1), full_size))
    except InputError as error:
        toast_error(error)


def show_card(
    experiment: Experiment, chosen: Chosen | None, title: str, on_download: Callable[[str], None]
) -> None:
    """`title` names a network that is no recipe."""
    if chosen:
        recipe = RECIPES[chosen.name]
        st.markdown(f"**{recipe.title}** &nbsp;`{chosen.name}`  \n{recipe.about}")
    else:
        st.markdown(f"**{title}**  \nEdit it under Advanced, or pick one from a well-known tutorial.")
    _show_facts(experiment, chosen)
    if chosen:
        _show_recipe(experiment, chosen)
    if experiment.dataset != CIFAR and (not chosen or chosen.name in LADDER):
        written = "This recipe was" if chosen else "Most of those were"
        st.caption(f"{written} written for CIFAR-10. On other data, sizes and results differ.")
        offer_download(CIFAR, on_ready=on_download)


def _show_facts(experiment: Experiment, chosen: Chosen | None) -> None:
    try:
        planned = plan(experiment)
    except InputError as error:
        st.caption(f"It does not suit this data set. {plain(str(error))}")
        return
    show_network_thumbnail(planned)
    parameters = count(planned.parameters, "parameter")
    if chosen and chosen.name in LADDER and experiment.dataset != CIFAR:
        layers = build_layers(experiment.replace(resolution=0), (32, 32, 3), 10)
        parameters += f" ({sum(layer.parameters for layer in layers):,} on CIFAR-10)"
    epochs = ("up to " if experiment.patience else "") + count(experiment.epochs, "epoch")
    time = duration(runner().time_scale * planned.seconds)
    st.caption(f"{parameters}. {count(len(planned.split.train), 'image')} for {epochs}: {time}.")


def _show_recipe(experiment: Experiment, chosen: Chosen) -> None:
    name, stage = chosen
    recipe = RECIPES[name]
    if recipe.published:
        st.markdown(f"Published for its own data and size: {recipe.published}.")
    sizes = [_size(each) for each in (_sized(name, stage, False), _sized(name, stage, True))]
    full_size = sizes[0] != sizes[1] == _size(experiment)
    if recipe.stages:
        titles = dict(enumerate(recipe.stages, 1))
        bound(
            st.selectbox,
            "Stage",
            stage,
            lambda number: open_recipe(name, number, full_size),
            f"stage-{name}",
            options=titles,
            format_func=lambda number: f"{number}. {titles[number]}",
        )
    if sizes[0] != sizes[1]:
        help = "All the images and epochs of the tutorial, as far as the data goes."
        bound(st.toggle, "Full size", full_size, lambda on: open_recipe(name, stage, on), "full", help=help)


def _size(experiment: Experiment) -> tuple[int, int]:
    return experiment.train_size, experiment.epochs


def _sized(name: str, stage: int, full_size: bool) -> Experiment:
    recipe = RECIPES[name]
    dataset = "" if recipe.own_data else state.current_experiment().dataset
    experiment = recipe.experiment(dataset=dataset, full_size=full_size, stage=stage)
    return to_fit(experiment)
