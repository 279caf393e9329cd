"""Choosing the picture to transform."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st
from PIL import Image

from components.session.address import Choices
from components.session.state import move_to
from components.session.visitor import current_visitor
from components.widgets.choices import choose_one, choose_row
from components.widgets.controls import bound, dataset_control
from models.augment.files import to_array
from models.augment.label_risks import Risk, label_risks
from models.augment.samples import CREDITS, LONGEST_SIDE, sample_path
from models.config.experiment import Experiment
from models.data.flowers import credit_of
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
    upload = uploaded_picture("augment-upload", width=270)
    return _shrunk(*upload, choices) if upload else None


def _training_image(experiment: Experiment, choices: Choices) -> Source:
    dataset_control(experiment.dataset, move_to, "augment-dataset", width=190)
    parts = split(experiment)
    row = choose_row("Image", choices, "image", len(parts.train), width=130)
    label = parts.classes[parts.train.true_labels[row]]
    about, index = f"Training image {row + 1}: {label}", parts.train.indices[row]
    if credit := credit_of(experiment.dataset, index):
        about += f". {credit.text}."
    picture = parts.train.take(slice(row, row + 1))[0]
    stored, trained = parts.train.dataset.image_shape[0], picture.shape[0]
    if stored > trained and _choose_side(choices, (stored, trained), stored) == stored:
        picture = parts.train.dataset.images[index]
    return Source(picture, about, parts)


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


def _choose_side(choices: Choices, sides: tuple[int, ...], usual: int) -> int:
    side = choices.one_of("side", (usual, *sides))
    bound(
        st.selectbox, "Size", side, choices.setter("side"), "augment-side",
        options=sorted(sides), format_func="{} pixels".format, width=130,
        help="Networks see small pictures. Crop and blur are measured in pixels of this size.",
    )  # fmt: skip
    return side


def _shrunk(photo: Image.Image, about: str, choices: Choices) -> Source:
    side, photo = _choose_side(choices, PHOTO_SIDES, USUAL_SIDE), photo.copy()
    photo.thumbnail((side, side), Image.Resampling.LANCZOS)
    return Source(to_array(photo), about)
