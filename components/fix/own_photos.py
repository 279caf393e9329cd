"""Look at a data set, download a full one, or import your own pictures."""

from collections.abc import Callable

import streamlit as st

from components.fix.dataset_view import show_balance, show_duplicates, show_samples, show_skipped
from components.fix.download import offer_download
from components.fix.importer import import_form
from components.session.address import Choices
from components.session.state import current_experiment, move_to, open_in_playground
from components.session.visitor import current_visitor
from components.text import plain, show_error
from components.widgets.controls import dataset_control
from models.data import catalog, collection
from models.data.public import PUBLIC
from models.data.sources import printable
from models.errors import InputError


def show_own_photos(choices: Choices) -> None:
    choose = choices.setter("show")
    owner = current_visitor().id
    titles = catalog.available(owner)
    name = choices["show"] if choices["show"] in titles else current_experiment().dataset
    left, right = st.columns([1, 2], gap="large")
    with left:
        with st.card("Bring your photos", icon=":material/add_photo_alternate:", height="content"):
            st.caption(
                "One sub-folder per class, such as cats and dogs. Folders for train, val and test are kept."
            )
            if imported := import_form():
                choose(imported)
                st.rerun()
        if missing := [each for each in PUBLIC if each not in titles]:
            with st.expander("Full data sets", icon=":material/cloud_download:"):
                for each in missing:
                    with st.container(gap="xxsmall"):
                        if offer_download(each, on_ready=choose):  # it arrived while the page was drawn
                            choose(each)
                            st.rerun()
                        st.caption(PUBLIC[each].about)

    with right:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            dataset_control(name, choose, "data-set", width=280)
            train = st.button("Train on this in the playground", icon=":material/play_arrow:", type="primary")
            if collection.find(name) and st.button("Remove", icon=":material/delete:"):
                _confirm_removal(name, titles[name], choose)
        try:
            if train:
                move_to(name)
                open_in_playground(current_experiment())
            _show_dataset(name)
        except InputError as error:
            show_error(error)


@st.dialog("Remove this collection?")
def _confirm_removal(name: str, title: str, choose: Callable[[str], None]) -> None:
    st.markdown(
        f"“{plain(title)}” will be deleted from Overfit Lab, and links to it will stop working. "
        "Your own files are not touched."
    )
    if st.button("Remove it", type="primary"):
        catalog.remove(name, current_visitor().id)
        choose("")
        st.rerun()


def _show_dataset(name: str) -> None:
    dataset, own = catalog.load(name), collection.find(name)
    report = own.report() if own else None
    height, width, channels = dataset.image_shape
    st.caption(
        f"{len(dataset.labels):,} {'colour' if channels == 3 else 'grey'} images of {width}×{height} pixels "
        f"in {len(dataset.classes):,} classes."
    )
    findings = (
        [f"Skipped ({len(report.skipped):,})", f"Duplicates ({len(report.duplicates):,})"] if report else []
    )
    tabs = st.tabs(["Samples", "Classes and split", *findings])
    with tabs[0]:
        show_samples(dataset)
    with tabs[1]:
        show_balance(dataset, report)
    if report:
        with tabs[2]:
            show_skipped(report)
        with tabs[3]:
            show_duplicates(dataset, report)
    st.caption(plain(f"Imported from {printable(own.source)}" if own else dataset.credit))
