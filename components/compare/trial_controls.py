"""Controls for the pages that train many variants of the playground's experiment."""

import streamlit as st

from components.session.address import Choices
from components.session.visitor import current_visitor
from components.widgets.controls import bound, choice_label
from models.compare.repeats import MOST_REPEATS
from models.compare.sweep import Axis
from models.compare.tables import show_value
from models.config.experiment import SETTINGS, Experiment
from models.data import catalog
from models.words import mid_sentence


def repeats_control(label: str, choices: Choices, name: str, least: int) -> int:
    repeats = choices.one_of(name, range(least, MOST_REPEATS + 1))
    bound(
        st.number_input, label, repeats, choices.setter(name), f"{name}-from-{least}",
        min_value=least, max_value=MOST_REPEATS, width=130,
        help="More repeats tell smaller effects from noise.",
    )  # fmt: skip
    return repeats


def axis_control(choices: Choices, base: Experiment, second: bool = False) -> tuple[str, str]:
    """The name of a setting to vary, which is empty for none, and its values as text."""
    which, what = ("vary2", "values2") if second else ("vary", "values")
    name = choices[which].replace("-", "_")
    if name not in SETTINGS:
        name = choices.defaults[which]

    def choose(name: str) -> None:
        choices.update(
            {which: name, what: Axis.suggested(name, base).text if name not in ("", "dataset") else ""}
        )

    bound(
        st.selectbox, "And also" if second else "Vary", name, choose, f"sweep-{which}",
        options=["", *SETTINGS] if second else list(SETTINGS), width=200,
        format_func=lambda name: SETTINGS[name].label if name else "Nothing else",
    )  # fmt: skip
    if not name:
        return "", ""
    setting, suggested = SETTINGS[name], Axis.suggested(name, base)
    text, key = choices[what] or suggested.text, f"sweep-{what}-{name}"
    label = f"Values of {mid_sentence(setting.label)}"
    if name == "dataset":
        options = catalog.available(current_visitor().id)
        text = choices[what] or ",".join(dict.fromkeys([base.dataset, *catalog.EMBEDDED]))
    elif setting.choices or isinstance(setting.default, bool):
        options = {word: choice_label(word) for word in suggested.words}
    else:
        help = f"{setting.help} Write 0.2 for 20%." if setting.unit == "%" else setting.help
        bound(st.text_input, label, text, choices.setter(what), key, help=help, width=270)
        return name, text
    chosen = [word for word in dict.fromkeys(map(str.strip, text.split(","))) if word in options]
    bound(
        st.multiselect, label, chosen, lambda new: choices.update({what: ",".join(new) or ","}), key,
        options=list(options), format_func=options.get, width=270, wrap=False,
    )  # fmt: skip
    return name, ",".join(chosen)


def described(experiment: Experiment, *leaving_out: str) -> str:
    """Such as "Data set: Fashion · Training images: 500"."""
    names = dict.fromkeys(["dataset", "train_size", *experiment.to_dict(), "epochs"])
    return " · ".join(
        f"{SETTINGS[name].label}: {show_value(name, getattr(experiment, name))}"
        for name in names
        if name not in leaving_out
    )
