"""Somebody's own picture under transforms, put to two networks."""

import numpy as np
import streamlit as st

from components.augment.picture_source import uploaded_picture
from components.playground.trained_run import RunOption, Trained, choose_run, trained
from components.session.address import Choices
from components.session.probing import probe
from components.session.state import current_experiment
from components.text import plain
from components.widgets.choices import choose_row
from components.widgets.controls import bound, control
from components.widgets.previews import show_picture
from models.augment.apply import apply, to_bytes
from models.augment.arrays import Shape
from models.augment.draws import ON_OR_OFF, Draws, applicable, draw, sweep
from models.compare.change import what_changed
from models.config.experiment import SETTINGS, Experiment
from models.config.remedies import REMEDIES
from models.data.pictures import fit_picture
from models.errors import InputError
from models.inspection.own_picture import like_the_examples, on_black, resized
from models.words import percent

_TILES = 10
_EXAMPLES = 100
_RANDOM = "random"
_AUGMENTATION = REMEDIES["augmentation"]
_AMOUNTS = {"rotation": 45.0, "crop": 4}  # to start from; other transforms start at half their range


def show_own_picture(net: Trained, offered: dict[str, RunOption], choices: Choices) -> None:
    experiment, current = net.run.experiment, current_experiment()
    source, panels = st.columns([1, 3.6], gap="medium")
    with source:
        picture = _choose_picture(net, choices)
    with panels:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            other = choose_run("Beside it", choices, "beside", _companions(experiment, offered), width=250)
            draws = _choose_transform(current, picture.shape, choices)
        changes = ", ".join(what_changed(experiment, other.experiment))
        left, right = st.columns(2, border=True)
        with left:
            st.markdown(f"**{plain(net.name)}**")
            _show_answers(net, picture, draws, current.fill)
        with right:
            st.markdown(f"**{plain(other.name)}**")
            if beside := trained(other):
                _show_answers(beside, picture, draws, current.fill)
        st.caption(
            f"From the first network to the second: {plain(changes)}. "
            "One picture is an anecdote, and a network picks one of its classes whatever it is shown."
        )


def _companions(experiment: Experiment, offered: dict[str, RunOption]) -> dict[str, RunOption]:
    """The other runs that know the same classes, and this one with augmentation, or without."""
    task = experiment.dataset, experiment.classes
    found = {
        key: each
        for key, each in offered.items()
        if each.experiment != experiment and (each.experiment.dataset, each.experiment.classes) == task
    }
    if experiment.augmented:
        return found | {
            "twin": RunOption("The same, without augmentation", _AUGMENTATION.turned_off(experiment))
        }
    return found | {"twin": RunOption("The same, with augmentation", _AUGMENTATION.turned_on(experiment))}


def _choose_picture(net: Trained, choices: Choices) -> np.ndarray:
    """At the data set's own size."""
    sets, dataset = net.plan.split, net.plan.split.val.dataset
    examples = dataset.images[sets.train.indices[:_EXAMPLES]]
    upload, _ = uploaded_picture("inside-upload") or (None, "")
    if upload is None:
        row = choose_row("Or a validation image", choices, "image", len(sets.val))
        picture = dataset.images[sets.val.indices[row]]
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
    return picture


def _choose_transform(experiment: Experiment, shape: Shape, choices: Choices) -> Draws:
    """One transform in even steps, or random draws of the playground's transforms."""
    labels = {name: SETTINGS[name].label for name in applicable(shape)} | {_RANDOM: "A random mix"}
    name = choices.one_of("transform", labels)
    bound(
        st.selectbox, "Transform", name, lambda new: choices.update(transform=new, amount=""),
        "inside-transform", options=list(labels), format_func=labels.get, width=190,
    )  # fmt: skip
    if name == _RANDOM:
        seed = choices.whole_number("amount")
        st.button("Shuffle", icon=":material/shuffle:", on_click=choices.setter("amount"), args=(seed + 1,))
        mix = _AUGMENTATION.turned_on(experiment)
        return draw(mix, _TILES, shape, np.random.default_rng(seed))
    if name in ON_OR_OFF:
        return sweep(name, 1, _TILES, shape)
    setting = SETTINGS[name]
    try:
        amount = setting.parse(choices["amount"])
    except InputError:
        amount = _AMOUNTS.get(name, setting.step * round(setting.high / 2 / setting.step))
    control(setting, amount, choices.setter("amount"), f"inside-{name}", width=230)
    return sweep(name, float(amount), _TILES, shape)


def _show_answers(net: Trained, picture: np.ndarray, draws: Draws, fill: str) -> None:
    names = net.plan.split.classes
    copies = np.repeat(picture[None], draws.count, axis=0) / np.float32(255)
    pictures = [picture, *to_bytes(apply(np, copies, draws.arrays, fill))]
    images = np.array([resized(each, net.plan.layers[0].shape) for each in pictures])
    untouched, *answers = probe(net.plan, net.details.weights, images)["probabilities"]
    first = untouched.argmax()
    held = sum(answer.argmax() == first for answer in answers)
    st.markdown(
        f"Says **{plain(names[first])}**, {percent(untouched.max())} sure, "
        f"and holds to it in {held} of {draws.count}."
    )
    with st.grid(5, min_column_width=56, gap="xsmall"):
        for index, answer in enumerate(answers):
            said, done = names[answer.argmax()], ", ".join(draws.describe(index)) or "unchanged"
            shown = plain(said) if answer.argmax() == first else f":orange[**now {plain(said)}**]"
            caption = f"{shown}  \n{percent(answer.max())}"
            show_picture(pictures[index + 1], f"{done}: says {said}", 84, caption)
