"""Widgets that show a value kept elsewhere, and report changes to it."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from components.session.visitor import current_visitor
from models.config.setting import Setting, Value
from models.data import catalog

_SLIDER_STEPS = 500  # a setting with more steps than this is typed in


@dataclass
class _Shown:
    """One widget in the browser, and the value that it was last known to have there."""

    key: str
    value: Any


def bound(
    widget: Callable[..., Any],
    label: str,
    value: Any,
    on_change: Callable[[Any], None],
    key: str,
    **options: Any,
) -> None:
    """Any Streamlit widget, showing `value` and passing a new one to `on_change`."""
    # When the value changes from elsewhere, the widget is replaced. Were it only set, a quick second click
    # would still carry its old value, which would look like a choice and undo the first click.
    widgets: dict[str, _Shown] = st.session_state.setdefault("bound-widgets", {})
    if widgets.setdefault(key, _Shown(key, value)).value != value:
        widgets[key] = _Shown(f"{key}-{time.monotonic_ns()}", value)
    shown = widgets[key]

    def report() -> None:
        """Streamlit also calls this when a late message repeats the value of a widget that has gone."""
        if (chosen := st.session_state[shown.key]) != shown.value:
            shown.value = chosen
            on_change(chosen)

    if widget.__name__ in ("selectbox", "radio"):
        options["index"] = None if value is None else list(options["options"]).index(value)
    elif widget.__name__ in ("multiselect", "pills", "segmented_control"):
        options["default"] = value
    else:
        options["value"] = value
    widget(label, key=shown.key, on_change=report, **options)


def control(
    setting: Setting, value: Value, on_change: Callable[[Value], None], key: str, **options: Any
) -> None:
    """The widget that suits a setting. `options` go to it, and may replace its range."""
    options = {"help": setting.help} | options
    widget: Callable[..., Any]
    if isinstance(value, bool):
        widget = st.toggle
    elif setting.choices:
        widget, options = st.selectbox, {"options": setting.choices, "format_func": choice_label} | options
    elif isinstance(value, str):
        widget = st.text_input
    elif setting.zero:  # a plain slider can show no word
        widget, high = st.select_slider, options.pop("max_value", setting.high)
        steps = (round(step * setting.step, 6) for step in range(round(high / setting.step) + 1))
        options = {"options": sorted({value, *steps}), "format_func": setting.show} | options
    else:
        kind = type(setting.default)
        limits = {"min_value": kind(setting.low), "max_value": kind(setting.high), "step": kind(setting.step)}
        sliding = (setting.high - setting.low) / setting.step <= _SLIDER_STEPS and (
            kind is float or setting.unit
        )
        widget = st.slider if sliding else st.number_input
        shown = "%d" if kind is int else "%g"
        if sliding:
            shown = "percent" if setting.unit == "%" else shown + setting.unit
        options = limits | {"format": shown} | options
    bound(widget, setting.label, value, on_change, key, **options)


def dataset_control(name: str, on_change: Callable[[str], None], key: str, **options: Any) -> None:
    """A choice among the data sets that this visitor can train on."""
    titles = catalog.available(current_visitor().id)
    bound(st.selectbox, "Data set", name, on_change, key, options=titles, format_func=titles.get, **options)


def choice_label(choice: str) -> str:
    names = {"adamw": "AdamW", "sgd": "SGD", "rmsprop": "RMSprop"}
    return names.get(choice, choice.replace("-", " ").capitalize())
