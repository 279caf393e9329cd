"""One recipe in the gallery."""

import streamlit as st

from components.server.services import runner
from components.session.runs import duration
from components.session.state import open_in_playground
from components.text import plain
from models.config.experiment import Experiment
from models.config.recipes import CIFAR, LADDER, RECIPES
from models.data.recipe_sizes import to_fit
from models.errors import InputError
from models.network.building import build_layers
from models.plan import plan
from models.words import count


def show_card(name: str, dataset: str, full_size: bool) -> None:
    """An empty `dataset` leaves the recipe on its own."""
    recipe, stage = RECIPES[name], 1
    st.markdown(f"**{recipe.title}** &nbsp;`{name}`  \n{recipe.about}")
    if recipe.stages:
        titles = [f"{number}. {title}" for number, title in enumerate(recipe.stages, 1)]
        stage += titles.index(
            st.selectbox("Stage", titles, key=f"stage-{name}", label_visibility="collapsed")
        )
    try:
        experiment, facts, seconds = _sized(name, dataset, full_size, stage)
    except InputError as error:
        st.caption(f"It does not suit this data set. {plain(str(error))}")
        return
    published = f"  \nPublished for its own data and size: {recipe.published}." if recipe.published else ""
    st.caption(f"{facts}: {duration(runner().time_scale * seconds)}.{published}")
    st.space("stretch")
    if st.button("Open in the playground", key=f"open-{name}", icon=":material/tune:"):
        open_in_playground(experiment, _sized(name, dataset, full_size, max(1, stage - 1))[0])


@st.cache_data(max_entries=200, show_spinner=False)
def _sized(name: str, dataset: str, full_size: bool, stage: int) -> tuple[Experiment, str, float]:
    experiment = to_fit(RECIPES[name].experiment(dataset=dataset, full_size=full_size, stage=stage))
    planned = plan(experiment)
    epochs = count(experiment.epochs, "epoch")
    if experiment.patience:
        epochs = f"up to {epochs}"
    parameters = count(planned.parameters, "parameter")
    if name in LADDER and dataset != CIFAR:
        stated = sum(layer.parameters for layer in build_layers(experiment, (32, 32, 3), 10))
        parameters += f" ({stated:,} on CIFAR-10)"
    return (
        experiment,
        f"{parameters}. {count(len(planned.split.train), 'image')} for {epochs}",
        planned.seconds,
    )
