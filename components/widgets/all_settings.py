"""Every setting of an experiment, a group at a time."""

from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components.session.state import change_experiment, current_experiment, move_to
from components.widgets.controls import bound, control, dataset_control
from models.config.experiment import AUGMENTATION, DATA, NETWORK, REMEDIES, TRAINING, Experiment, settings_in
from models.config.setting import Setting, Value
from models.data import catalog
from models.data.split import chosen_classes
from models.network.layer_list import layer_text

GROUPS = (DATA, NETWORK, REMEDIES, TRAINING, AUGMENTATION)


def show_all_settings(
    experiment: Experiment, key: str, label: str = "Change the experiment"
) -> DeltaGenerator:
    """Gives the expander that holds them. They are drawn only while it is open."""
    expander = st.expander(label, icon=":material/tune:", key=key, on_change="rerun")
    if expander.open:
        with expander:
            _show_groups(experiment)
    return expander


def _show_groups(experiment: Experiment) -> None:
    for group, tab in zip(GROUPS, st.tabs(GROUPS, on_change="rerun", key="settings-group"), strict=True):
        if tab.open:
            with tab:
                grid = st.grid(4, min_column_width=200)
                for setting in settings_in(group):
                    if _matters(setting.name, experiment):
                        with grid.container():
                            _show_setting(setting, experiment)


def _matters(name: str, experiment: Experiment) -> bool:
    own_list = bool(experiment.layers.strip())
    return {
        **dict.fromkeys(("width", "depth", "dense_width", "dense_depth"), not own_list),
        **dict.fromkeys(("min_delta", "restore_best"), experiment.patience > 0),
        "fold": experiment.folds > 1,
        "max_norm": experiment.constraint == "max-norm",
        "momentum": experiment.optimizer == "sgd",
        "weight_decay": experiment.optimizer == "adamw",
    }.get(name, True)


def _show_setting(setting: Setting, experiment: Experiment) -> None:
    key, value = f"setting-{setting.name}", getattr(experiment, setting.name)
    if setting.name == "dataset":
        help = "Add your own under Fix my model."
        dataset_control(value, move_to, key, help=help)
    elif setting.name == "classes":
        dataset = catalog.load(experiment.dataset)
        bound(
            st.multiselect,
            setting.label,
            chosen_classes(experiment, dataset) if value else [],
            _choose_classes,
            key,
            options=range(len(dataset.classes)),
            format_func=dataset.classes.__getitem__,
            placeholder="All",
        )
    else:
        options: dict[str, Any] = {"placeholder": layer_text(experiment)} if setting.name == "layers" else {}
        control(setting, value, partial(_change, setting.name), key, **options)


def _change(name: str, value: Value) -> None:
    change_experiment(**{name: value} | ({"fold": 0} if name == "folds" else {}))


def _choose_classes(numbers: list[int]) -> None:
    """One class is no task, so the first choice brings a second with it."""
    if len(numbers) == 1:
        numbers = [] if current_experiment().classes else [*numbers, 1 if numbers == [0] else 0]
    change_experiment(classes=" ".join(map(str, sorted(numbers))))
