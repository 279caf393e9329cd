"""Take it home: a run as a script, a model file, a history and charts."""

import streamlit as st

from components.compare.downloads import offer_run
from components.playground.trained_run import run_and_network, run_page
from components.server.services import runner
from components.text import show_error
from models.data import collection
from models.errors import InputError
from models.export.own_pictures import pictures_of, prepared_zip
from models.export.script import script, usage_code
from models.plan import plan
from models.scheduling import tasks

DOWNLOAD: dict = {"icon": ":material/download:", "on_click": "ignore"}

*_, chosen = run_page("Take it home")
try:
    planned = plan(chosen.experiment)
except InputError as error:
    show_error(error)
    st.stop()
dataset = planned.split.train.dataset
code_column, files_column = st.columns([3, 2], gap="medium")

with code_column:
    st.header("The script", anchor=False)
    st.markdown(
        "This experiment in plain Keras, with no need for Overfit Lab. It draws its own random numbers, so "
        "its result differs from the app’s as another seed’s would."
    )
    own = collection.find(chosen.experiment.dataset)
    prepared = own is not None
    with st.container(horizontal=True, vertical_alignment="center"):
        buttons = st.container(horizontal=True, width="content")
        if own and pictures_of(own, dataset).original:
            prepared = st.toggle("Use a resized copy of my pictures")
    code = script(planned, prepared=prepared)
    buttons.download_button("train.py", code, "train.py", "text/x-python", type="primary", **DOWNLOAD)
    if prepared:
        buttons.download_button("pictures.zip", lambda: prepared_zip(dataset), "pictures.zip", **DOWNLOAD)
        st.caption("Unpack the pictures beside the script. They are split and resized as they are here.")
    st.container(height=440, border=False).code(code, "python", wrap_lines=True)

with files_column:
    st.header("The trained model", anchor=False)
    run, net = run_and_network(chosen, "export")
    if net:
        st.markdown(
            f"Stock Keras layers: {planned.parameters:,} parameters, from epoch {net.run.kept_epoch}."
        )
        arguments = dataset, chosen.experiment, net.details.weights
        st.download_button(
            "model.keras", lambda: runner().call(tasks.model_file, *arguments), "model.keras", **DOWNLOAD
        )
        with st.expander("How to use it"):
            st.code(usage_code(planned), "python")
            st.caption("It only knows pictures like its own. For digits and clothes, that is light on black.")
    if run.state == "finished":
        st.header("The curves", anchor=False)
        offer_run(run, chosen.name.removeprefix("Kept: ") if chosen.kept_run else "run")
