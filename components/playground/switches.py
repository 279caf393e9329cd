"""The playground's five controls."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import streamlit as st

from components.session.state import (
    baseline_experiment,
    change_experiment,
    current_experiment,
    set_experiment,
)
from components.widgets.controls import bound, control
from models.config.experiment import SETTINGS, Experiment
from models.config.presets import PRESETS, preset_of, with_preset
from models.config.remedies import REMEDIES, Remedy
from models.config.scene import penalties, scene_of
from models.config.setting import Value
from models.data.split import size_limits
from models.network.marks import idle_marks, idle_marks_notice

_SIZES = (20, 50, 100, 150, 300, 600, 1000, 2000, 3000, 5000, 10_000, 20_000, 50_000)
_HIDDEN = {"label_visibility": "collapsed"}
_SEGMENTS = {"required": True, "size": "small", "width": "stretch", "wrap": True, **_HIDDEN}
_EITHER_PENALTY = replace(REMEDIES["l2"], name="Regularisation", alternatives=("l1",))


def show_switches(experiment: Experiment) -> None:
    cards = st.grid(5, min_column_width=170, border=True)
    for show in (_dropout, _batch_norm, _regularisation, _training_size, _augmentation):
        with cards.container(gap="xsmall"):
            show(experiment)


def show_idle_marks(experiment: Experiment) -> None:
    if idle := idle_marks(experiment):
        usual = {name: value for remedy in idle for name, value in remedy.usual_for(experiment).items()}
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f":orange[:material/toggle_off:] {idle_marks_notice(idle)}", width="content")
            label = "Turn it on" if len(idle) == 1 else "Turn them on"
            st.button(label, on_click=change_experiment, kwargs=usual, size="small")


def _switch(
    label: str, is_on: Callable[[Experiment], bool], on: Mapping[str, Value], off: Mapping[str, Value]
) -> None:
    """Either side comes back with the values that it last had, so that one flip undoes another."""

    def flip(to_on: bool) -> None:
        now, memory = current_experiment(), st.session_state.switch_memory
        memory[label, not to_on] = {name: getattr(now, name) for name in off}
        values = memory.get((label, to_on))
        if not values or is_on(now.replace(**values)) != to_on:
            values = on if to_on else off
        change_experiment(**values)

    bound(st.toggle, f"**{label}**", is_on(current_experiment()), flip, f"switch-{label}")


def _remedy_switch(remedy: Remedy) -> None:
    _switch(remedy.name, remedy.is_on, remedy.usual_for(current_experiment()), remedy.off)
    st.caption(remedy.explanation)


def _dropout(experiment: Experiment) -> None:
    def choose(rate: Value) -> None:
        change_experiment(dropout=rate)

    _remedy_switch(REMEDIES["dropout"])
    control(SETTINGS["dropout"], experiment.dropout, choose, "front-dropout", **_HIDDEN)


def _batch_norm(_: Experiment) -> None:
    _remedy_switch(REMEDIES["batch_norm"])


def _regularisation(experiment: Experiment) -> None:
    def choose(kind: str) -> None:
        """A penalty that is already on keeps its strength."""
        now, usual = current_experiment(), penalties(current_experiment())[kind]
        change_experiment(**{n: usual[n] for n in usual if bool(usual[n]) != bool(getattr(now, n))})

    _remedy_switch(_EITHER_PENALTY)
    kinds = {(True, False): "L1", (False, True): "L2", (True, True): "Both"}
    kind, options = kinds.get((experiment.l1 > 0, experiment.l2 > 0)), list(penalties(experiment))
    bound(
        st.segmented_control, "Kind of penalty", kind, choose, "front-penalty", options=options, **_SEGMENTS
    )


def _training_size(experiment: Experiment) -> None:
    size, most = experiment.train_size, size_limits(experiment)["train_size"]
    less = min(scene_of(experiment.dataset).train_size, baseline_experiment().train_size, max(2, most // 4))
    more = min(most, 4 * less)
    _switch("More data", lambda each: each.train_size > less, {"train_size": more}, {"train_size": less})
    st.caption(f"Training-set size: {size:,} images.")
    bound(
        st.select_slider,
        "Training-set size",
        size,
        lambda chosen: change_experiment(train_size=chosen),
        "front-size",
        options=sorted({*(each for each in _SIZES if each < most), less, more, size, most}),
        format_func="{:,}".format,
        **_HIDDEN,
    )


def _augmentation(experiment: Experiment) -> None:
    _remedy_switch(REMEDIES["augmentation"])
    bound(
        st.segmented_control,
        "How much",
        preset_of(experiment) if experiment.augmented else None,
        lambda name: set_experiment(with_preset(current_experiment(), name)),
        "front-preset",
        options=list(PRESETS)[1:],
        format_func=str.capitalize,
        **_SEGMENTS,
    )
