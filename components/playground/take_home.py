"""Take it home: a run as a script, a model file, a history and charts."""

from typing import Any

import streamlit as st

from components.compare.downloads import offer_run
from components.playground.trained_run import Trained, choose_shown_run, run_options, trained
from components.server.services import runner
from components.session.address import Choices
from components.session.runs import Runs
from components.text import show_error
from models.data import collection
from models.errors import InputError
from models.export.own_pictures import pictures_of, prepared_zip
from models.export.script import script, usage_code
from models.plan import Plan, plan
from models.scheduling import tasks

_DOWNLOAD: dict[str, Any] = {"icon": ":material/download:", "on_click": "ignore"}


def show_take_home(choices: Choices, playground: Runs) -> None:
    """`choices` include `RUN_CHOICES`. `playground` trains the run and its baseline, and shows progress."""
    chosen = choose_shown_run(choices, run_options(playground))
    try:
        planned = plan(chosen.experiment)
    except InputError as error:
        show_error(error)
        return
    code, files = st.columns([3, 2], gap="medium")
    with code:
        _offer_script(planned)
    with files:
        st.header("The trained model", anchor=False)
        if net := trained(chosen):
            _offer_model(net)
        if chosen.run and chosen.run.state == "finished":  # curves outlive weights that diverged or were lost
            st.header("The curves", anchor=False)
            offer_run(chosen.run, chosen.name.removeprefix("Kept: ") if chosen.kept else "run")


def _offer_script(planned: Plan) -> None:
    st.header("The script", anchor=False)
    st.markdown(
        "This experiment in plain Keras, with no need for Overfit Lab. It draws its own random numbers, so "
        "its result differs from the app’s as another seed’s would."
    )
    dataset, own = planned.split.train.dataset, collection.find(planned.experiment.dataset)
    prepared = own is not None
    with st.container(horizontal=True, vertical_alignment="center"):
        buttons = st.container(horizontal=True, width="content")
        if own and pictures_of(own, dataset).original:
            prepared = st.toggle("Use a resized copy of my pictures")
    code = script(planned, prepared=prepared)
    buttons.download_button("train.py", code, "train.py", "text/x-python", type="primary", **_DOWNLOAD)
    if prepared:
        buttons.download_button("pictures.zip", lambda: prepared_zip(dataset), "pictures.zip", **_DOWNLOAD)
        st.caption("Unpack the pictures beside the script. They are split and resized as they are here.")
    st.container(height=440, border=False).code(code, "python", wrap_lines=True)


def _offer_model(net: Trained) -> None:
    st.markdown(f"Stock Keras layers: {net.plan.parameters:,} parameters, from epoch {net.run.kept_epoch}.")
    arguments = net.plan.split.train.dataset, net.run.experiment, net.details.weights
    st.download_button(
        "model.keras", lambda: runner().call(tasks.model_file, *arguments), "model.keras", **_DOWNLOAD
    )
    with st.expander("How to use it"):
        st.code(usage_code(net.plan), "python")
        st.caption("It only knows pictures like its own. For digits and clothes, that is light on black.")
