"""Somebody's own picture under the studio's transforms, put to two networks."""

import numpy as np
import streamlit as st

from components.augment.transform_controls import studio_experiment
from components.playground.trained_run import Choice, Trained, choose, trained
from components.session.probing import probe
from components.session.visitor import current_visitor
from components.text import plain
from components.widgets.controls import control
from components.widgets.previews import show_picture
from models.augment.apply import apply, to_bytes
from models.augment.draws import COLOUR_ONLY, Draws, draw, sweep
from models.compare.change import what_changed
from models.config.experiment import SETTINGS, TRANSFORMS, Experiment
from models.config.presets import with_preset
from models.config.setting import Value
from models.data.pictures import fit_picture, read_picture
from models.inspection.own_picture import like_the_examples, on_black, resized
from models.words import percent

_TILES = 10
_EXAMPLES = 100
_RANDOM = "random"
_UPLOAD = "inside-upload"
_ON_OR_OFF = ("flip_horizontal", "flip_vertical", "grey")


def show_own_picture(net: Trained, offered: dict[str, Choice]) -> None:
    experiment = net.run.experiment
    source, panels = st.columns([1, 3.6], gap="medium")
    with source:
        picture = _choose_picture(net)
    with panels:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            other = choose(_companions(experiment, offered), "Beside it", "inside-beside", width=250)
            name, amount = _choose_transform(picture.shape[2])
        changes = ", ".join(what_changed(experiment, other.experiment))
        left, right = st.columns(2, border=True)
        with left:
            st.markdown(f"**{plain(net.name)}**")
            _show_answers(net, picture, name, amount)
        with right:
            st.markdown(f"**{plain(other.name)}**")
            if beside := trained(other, "inside-beside"):
                _show_answers(beside, picture, name, amount)
        st.caption(
            f"From the first network to the second: {plain(changes)}. "
            "One picture is an anecdote, and a network picks one of its classes whatever it is shown."
        )


def _companions(experiment: Experiment, offered: dict[str, Choice]) -> dict[str, Choice]:
    """The other runs that know the same classes, and this one with augmentation, or without."""
    task = experiment.dataset, experiment.classes
    found = {
        key: each
        for key, each in offered.items()
        if each.experiment != experiment and (each.experiment.dataset, each.experiment.classes) == task
    }
    name = f"The same, {'without' if experiment.augmented else 'with'} augmentation"
    return found | {
        "twin": Choice(name, with_preset(experiment, "none" if experiment.augmented else "gentle"))
    }


def _choose_picture(net: Trained) -> np.ndarray:
    """At the data set's own size. An upload stays in this session's memory alone."""
    sets, dataset = net.plan.split, net.plan.split.val.dataset
    file = st.file_uploader(
        "Your picture",
        help="JPEG, PNG, HEIC, WebP and more. It is kept in memory only, for this visit.",
        max_upload_size=current_visitor().upload_megabytes,
        on_change=lambda: st.session_state.pop(_UPLOAD, None),
    )
    if file and _UPLOAD not in st.session_state:
        st.session_state[_UPLOAD] = read_picture(file.getvalue(), longest_side=512)
    examples = dataset.images[sets.train.indices[:_EXAMPLES]]
    if (upload := st.session_state.get(_UPLOAD)) is None:
        number = st.number_input("Or a validation image", 1, key="inside-image", persist_state="session")
        picture = dataset.images[sets.val.indices[(number - 1) % len(sets.val)]]
    elif on_black(examples) and st.toggle(
        "Match the data set",
        True,
        help="This network has only seen light shapes on black, centred. It has never seen ink on paper.",
    ):
        picture = like_the_examples(upload, examples)
    else:
        picture = fit_picture(upload, dataset.image_shape)
    with st.container(width=140):
        show_picture(picture, "The picture as the networks get it", 140, "What they get")
    if upload is not None and not file:
        st.button("Forget my picture", on_click=lambda: st.session_state.pop(_UPLOAD, None))
    return picture


def _choose_transform(channels: int) -> tuple[str, float]:
    """A transform and its reach, or else `_RANDOM` and a seed."""
    names = [name for name in TRANSFORMS if channels == 3 or name not in COLOUR_ONLY]
    labels = {name: SETTINGS[name].label for name in names} | {_RANDOM: "The studio’s mix"}
    name = st.selectbox(
        "Transform", list(labels), format_func=labels.__getitem__, key="inside-transform", width=190
    )
    amounts: dict[str, Value] = st.session_state.setdefault("inside-amounts", {_RANDOM: 0})
    if name == _RANDOM:
        amounts[name] = int(amounts[name]) + st.button("Shuffle", icon=":material/shuffle:")
    elif name not in _ON_OR_OFF:
        setting = SETTINGS[name]
        start = {"rotation": 45.0, "crop": 4}.get(name, setting.step * round(setting.high / 2 / setting.step))
        value = amounts.setdefault(name, start)
        control(setting, value, lambda new: amounts.update({name: new}), f"inside-{name}", width=230)
    return name, float(amounts.get(name, 1))


def _show_answers(net: Trained, picture: np.ndarray, name: str, amount: float) -> None:
    studio, names = studio_experiment(), net.plan.split.classes
    if name == _RANDOM:
        draws: Draws = draw(studio, _TILES, picture.shape, np.random.default_rng(int(amount)))
    else:
        draws = sweep(name, amount, _TILES, picture.shape)
    copies = np.repeat(picture[None], draws.count, axis=0) / np.float32(255)
    pictures = [picture, *to_bytes(apply(np, copies, draws.arrays, studio.fill))]
    images = np.array([resized(each, net.plan.layers[0].shape) for each in pictures])
    untouched, *answers = probe(net.plan, net.details.weights, images)["probabilities"]
    held = sum(answer.argmax() == untouched.argmax() for answer in answers)
    st.markdown(
        f"Says **{plain(names[untouched.argmax()])}**, {percent(untouched.max())} sure, "
        f"and holds to it in {held} of {draws.count}."
    )
    with st.grid(5, min_column_width=56, gap="xsmall"):
        for index, answer in enumerate(answers):
            said, done = names[answer.argmax()], ", ".join(draws.describe(index)) or "unchanged"
            shown = (
                plain(said) if answer.argmax() == untouched.argmax() else f":orange[**now {plain(said)}**]"
            )
            caption = f"{shown}  \n{percent(answer.max())}"
            show_picture(pictures[index + 1], f"{done}: says {said}", 84, caption)
