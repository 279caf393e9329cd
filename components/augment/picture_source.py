"""Choosing the picture that the studio transforms."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st
from PIL import Image

from components.augment.transform_controls import edit
from components.session.address import Choices
from components.session.visitor import current_visitor
from components.widgets.choices import choose_one, choose_row
from components.widgets.controls import bound, dataset_control
from models.augment.files import to_array
from models.augment.label_risks import Risk, label_risks
from models.augment.samples import CREDITS, LONGEST_SIDE, sample_path
from models.config.experiment import Experiment
from models.data.pictures import read_picture
from models.data.split import Split, split

PHOTO_SIDES = (32, 64, 128, 192, LONGEST_SIDE)
USUAL_SIDE = 192
_SEARCHED = 300  # training images, among which the warnings find their examples


@dataclass(frozen=True, eq=False)
class Source:
    picture: np.ndarray
    about: str  # plain text, which may hold a user's words
    parts: Split | None = None

    def risks(self, experiment: Experiment) -> list[Risk]:
        if self.parts:
            train = self.parts.train
            images, labels = train.take(slice(_SEARCHED)), train.true_labels[:_SEARCHED]
            return label_risks(experiment, images, labels, self.parts.classes)
        return label_risks(experiment, self.picture[None], np.zeros(1, int), ("",))


def choose_picture(experiment: Experiment, choices: Choices) -> Source | None:
    """None until something is uploaded. An unreadable upload raises `InputError`."""
    kinds = ["Data set", "Photo", "Upload"]
    kind = choose_one(st.segmented_control, "Picture", choices, "picture", kinds, required=True)
    if kind == "Data set":
        return _training_image(experiment, choices)
    if kind == "Photo":
        name = choose_one(
            st.selectbox, "Photo", choices, "photo", list(CREDITS), format_func=str.capitalize, width=150
        )
        return _shrunk(read_picture(sample_path(name).read_bytes()), CREDITS[name], choices)
    upload = uploaded_picture("studio-upload", width=270)
    return _shrunk(*upload, choices) if upload else None


def _training_image(experiment: Experiment, choices: Choices) -> Source:
    def choose(name: str) -> None:
        edit(choices, dataset=name, classes="")

    dataset_control(experiment.dataset, choose, "studio-dataset", width=190)
    parts = split(experiment)
    row = choose_row("Image", choices, "image", len(parts.train), width=130)
    label = parts.classes[parts.train.true_labels[row]]
    return Source(parts.train.take(slice(row, row + 1))[0], f"Training image {row + 1}: {label}", parts)


def uploaded_picture(key: str, **options: Any) -> tuple[Image.Image, str] | None:
    """The last upload and its name, which stay in this session's memory alone, under `key`."""
    file = st.file_uploader(
        "Your picture",
        help="JPEG, PNG, HEIC, WebP, AVIF, TIFF and more. It is kept in memory only, for this visit.",
        max_upload_size=current_visitor().upload_megabytes,
        on_change=lambda: st.session_state.pop(key, None),
        **options,
    )
    if file and key not in st.session_state:
        st.session_state[key] = read_picture(file.getvalue(), longest_side=LONGEST_SIDE), file.name
    if not file and key in st.session_state:  # the uploader forgets its file when the page is left
        st.button("Forget my picture", on_click=lambda: st.session_state.pop(key, None))
    return st.session_state.get(key)


def _shrunk(photo: Image.Image, about: str, choices: Choices) -> Source:
    side = choices.one_of("side", (USUAL_SIDE, *PHOTO_SIDES))
    bound(
        st.selectbox, "Shrink to", side, choices.setter("side"), "studio-side",
        options=PHOTO_SIDES, format_func="{} px".format, width=120,
        help="Networks see small pictures. Crop and blur are measured in pixels of this size.",
    )  # fmt: skip
    photo = photo.copy()
    photo.thumbnail((side, side), Image.Resampling.LANCZOS)
    return Source(to_array(photo), about)
