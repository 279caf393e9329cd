"""The playground's five controls."""

import streamlit as st

from components.session.state import change_experiment, current_experiment, set_experiment
from components.widgets.controls import bound, control
from models.config.experiment import SETTINGS, Experiment
from models.config.presets import PRESETS, preset_of, with_preset
from models.config.scene import OPENING, PENALTIES, SWITCHES
from models.data.split import size_limits

_SIZES = (20, 50, 100, 150, 300, 600, 1000, 2000, 3000, 5000, 10_000, 20_000, 50_000)
_HIDDEN = {"label_visibility": "collapsed"}
_SEGMENTS = {"required": True, "size": "small", "width": "stretch", "wrap": True, **_HIDDEN}


def show_switches(experiment: Experiment) -> None:
    cards = st.grid(5, min_column_width=170, border=True)
    for show in (_dropout, _batch_norm, _regularisation, _training_size, _augmentation):
        with cards.container(gap="xsmall"):
            show(experiment)


def _switch(label: str, on: bool, help: str, off: Experiment, turned_on: Experiment) -> None:
    """A switch that comes back on with the values that it had."""
    key = f"switch-{label}"
    if on:
        st.session_state[f"{key}-values"] = current_experiment().changes_from(off)

    def flip(now_on: bool) -> None:
        values = st.session_state.get(f"{key}-values") or turned_on.changes_from(off)
        change_experiment(**(values if now_on else {name: getattr(off, name) for name in values}))

    bound(st.toggle, f"**{label}**", on, flip, key)
    st.caption(help)


def _dropout(experiment: Experiment) -> None:
    off, on = experiment.replace(dropout=0), experiment.replace(**SWITCHES["Dropout"])
    _switch("Dropout", experiment.dropout > 0, "Silences units at random.", off, on)
    control(
        SETTINGS["dropout"],
        experiment.dropout,
        lambda rate: change_experiment(dropout=rate),
        "front-dropout",
        **_HIDDEN,
    )


def _batch_norm(experiment: Experiment) -> None:
    off, on = experiment.replace(batch_norm=False), experiment.replace(batch_norm=True)
    _switch(
        "Batch norm",
        experiment.batch_norm,
        "Rescales what each layer passes on, which steadies learning.",
        off,
        on,
    )


def _regularisation(experiment: Experiment) -> None:
    kind = {(True, False): "L1", (False, True): "L2", (True, True): "Both"}.get(
        (experiment.l1 > 0, experiment.l2 > 0)
    )
    off, on = experiment.replace(l1=0, l2=0), experiment.replace(**PENALTIES["L2"])
    _switch("Regularisation", bool(kind), "Makes large weights costly.", off, on)

    def choose(name: str) -> None:
        """A penalty that is already on keeps its strength."""
        now = current_experiment()
        change_experiment(**{n: usual and (getattr(now, n) or usual) for n, usual in PENALTIES[name].items()})

    bound(
        st.segmented_control,
        "Kind of penalty",
        kind,
        choose,
        "front-penalty",
        options=list(PENALTIES),
        **_SEGMENTS,
    )


def _training_size(experiment: Experiment) -> None:
    most = size_limits(experiment)["train_size"]
    less = min(OPENING.train_size, max(2, most // 4))
    off, on = (experiment.replace(train_size=size) for size in (less, min(most, 4 * less)))
    _switch(
        "More data",
        experiment.train_size > less,
        f"Training-set size: {experiment.train_size:,} images.",
        off,
        on,
    )
    sizes = sorted(
        {*(size for size in _SIZES if size < most), less, on.train_size, experiment.train_size, most}
    )
    bound(
        st.select_slider,
        "Training-set size",
        experiment.train_size,
        lambda size: change_experiment(train_size=size),
        "front-size",
        options=sizes,
        format_func="{:,}".format,
        **_HIDDEN,
    )


def _augmentation(experiment: Experiment) -> None:
    off, on = with_preset(experiment, "none"), with_preset(experiment, "gentle")
    _switch("Augmentation", experiment.augmented, "Turns, shifts and zooms images.", off, on)
    preset = preset_of(experiment) if experiment.augmented else None
    bound(
        st.segmented_control,
        "How much",
        preset,
        lambda name: set_experiment(with_preset(current_experiment(), name)),
        "front-preset",
        options=list(PRESETS)[1:],
        format_func=str.capitalize,
        **_SEGMENTS,
    )
