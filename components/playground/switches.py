"""The playground's five switches, and their strengths."""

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
_L1_OR_L2 = replace(REMEDIES["l2"], alternatives=("l1",))
_KINDS = {(True, False): "L1", (False, True): "L2", (True, True): "Both"}


def show_switches(experiment: Experiment) -> None:
    kind = _KINDS.get((experiment.l1 > 0, experiment.l2 > 0))
    less, more, most = _training_sizes(experiment)
    with st.container(key="switches", horizontal=True, vertical_alignment="center", width="content"):
        _remedy_switch(REMEDIES["dropout"])
        _remedy_switch(REMEDIES["batch_norm"])
        _remedy_switch(_L1_OR_L2, {"L1": REMEDIES["l1"].name, "Both": "L1 and L2"}.get(kind or "", ""))
        _switch("More data", lambda each: each.train_size > less, {"train_size": more}, {"train_size": less})
        _remedy_switch(REMEDIES["augmentation"])
        with st.popover("Strengths", type="tertiary"), st.container(width=340, gap="xsmall"):
            _dropout_rate(experiment)
            _explain(REMEDIES["batch_norm"])
            _regularisation_kind(kind)
            _training_size(experiment.train_size, less, more, most)
            _augmentation_preset(experiment)


def show_idle_marks(experiment: Experiment) -> None:
    if idle := idle_marks(experiment):
        usual = {name: value for remedy in idle for name, value in remedy.usual_for(experiment).items()}
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f":orange[:material/toggle_off:] {idle_marks_notice(idle)}", width="content")
            label = "Turn it on" if len(idle) == 1 else "Turn them on"
            st.button(label, on_click=change_experiment, kwargs=usual, size="small")


def _switch(
    name: str,
    is_on: Callable[[Experiment], bool],
    on: Mapping[str, Value],
    off: Mapping[str, Value],
    label: str = "",
) -> None:
    """Either side comes back with the values that it last had, so that one flip undoes another."""

    def flip(to_on: bool) -> None:
        now, memory = current_experiment(), st.session_state.switch_memory
        memory[name, not to_on] = {setting: getattr(now, setting) for setting in off}
        values = memory.get((name, to_on))
        if not values or is_on(now.replace(**values)) != to_on:
            values = on if to_on else off
        change_experiment(**values)

    bound(st.toggle, label or name, is_on(current_experiment()), flip, f"switch-{name}")


def _remedy_switch(remedy: Remedy, label: str = "") -> None:
    _switch(remedy.name, remedy.is_on, remedy.usual_for(current_experiment()), remedy.off, label)


def _explain(remedy: Remedy) -> None:
    st.markdown(f"**{remedy.name}.** {remedy.explanation}")


def _dropout_rate(experiment: Experiment) -> None:
    def choose(rate: Value) -> None:
        change_experiment(dropout=rate)

    _explain(REMEDIES["dropout"])
    control(SETTINGS["dropout"], experiment.dropout, choose, "front-dropout", **_HIDDEN)


def _regularisation_kind(kind: str | None) -> None:
    def choose(kind: str) -> None:
        """A kind that is already on keeps its strength."""
        now, usual = current_experiment(), penalties(current_experiment())[kind]
        change_experiment(**{n: usual[n] for n in usual if bool(usual[n]) != bool(getattr(now, n))})

    _explain(REMEDIES["l1" if kind == "L1" else "l2"])
    label = "Kind of regularisation"
    bound(st.segmented_control, label, kind, choose, "front-kind", options=list(_KINDS.values()), **_SEGMENTS)


def _training_sizes(experiment: Experiment) -> tuple[int, int, int]:
    """With the switch off, with it on, and at most."""
    most = size_limits(experiment)["train_size"]
    less = min(scene_of(experiment.dataset).train_size, baseline_experiment().train_size, max(2, most // 4))
    return less, min(most, 4 * less), most


def _training_size(size: int, less: int, more: int, most: int) -> None:
    st.markdown("**More data.** The number of training images.")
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


def _augmentation_preset(experiment: Experiment) -> None:
    _explain(REMEDIES["augmentation"])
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
