"""Comparisons that train variants: a sweep, the remedies and the recipes' ladder.

Each draws its controls, with the rarer ones in `options`, and raises `InputError` if it cannot be trained.
"""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components.compare.results import Comparison
from components.session import state
from components.session.address import Choices
from components.session.runs import Runs
from components.session.visitor import current_visitor
from components.widgets.choices import choose_one
from components.widgets.controls import bound, choice_label, dataset_control
from models.compare.findings import ranked
from models.compare.remedies import PLAIN, Trial, conclusion, top_candidates
from models.compare.repeats import MOST_REPEATS, Lines, queued, to_train, updated
from models.compare.sweep import Axis, Sweep
from models.compare.tables import show_value
from models.config.experiment import SETTINGS, Experiment
from models.config.recipes import LADDER, RECIPES
from models.config.scene import scene_of
from models.data import catalog
from models.data.recipe_sizes import rung, to_fit
from models.words import count, mid_sentence

_SIZES = (200, 500, 1000, 2000, 5000, 10_000, 50_000)
_EPOCHS = (2, 5, 10, 20, 40, 80)


def compare_sweep(choices: Choices, options: DeltaGenerator) -> Comparison:
    base = state.current_experiment()
    varied = [_axis_control(choices, base), _axis_control(choices, base, second=True)]
    with options:
        seeds = repeats_control("Seeds", choices, "seeds", least=1, usual=3)
    sweep = Sweep(base, tuple(Axis.parse(name, text) for name, text in varied if name), seeds)
    experiments, rest = to_train(sweep.lines), _described(base, *(name for name, _ in varied))
    about = f"{count(len(experiments), 'run')} of the playground’s experiment. {rest}"
    runs = Runs("sweep", experiments, background=True, ask=True)
    return Comparison(
        "Sweep", about, runs, lambda: updated(sweep.lines, runs.run), baseline=base, sweep=sweep
    )


def compare_remedies(choices: Choices, options: DeltaGenerator) -> Comparison:
    experiment = state.current_experiment()
    dataset_control(experiment.dataset, state.move_to, "compare-data", width=220)
    with options:
        trial = Trial(experiment, repeats_control("Seeds", choices, "seeds", least=2, usual=5))
    candidates = trial.first_round()
    first = Runs("remedies", to_train(candidates), background=True, ask=True)
    together = trial.second_round(updated(candidates, first.run)) if first.finished else {}
    second = Runs("remedies-together", to_train(together), background=True)
    runs = first if second.finished else second

    def lines() -> Lines:
        found = updated(candidates, first.run) | updated(together, second.run)
        return {name: found[name] for name in ranked(found)} if runs.finished else found

    def finding(lines: Lines) -> str:
        guess = "Which remedy helps most here? Make a guess: will anything beat twice the data?"
        return conclusion(lines) if runs.finished else guess

    def best(lines: Lines) -> str:
        return next(iter(top_candidates(lines)), "") if runs.finished else ""

    about = f"The playground’s network on {trial.plain.train_size:,} training images"
    if trial.plain.train_size < experiment.train_size:
        about += " (half of what there is, which leaves room to double it)"
    about += f". Twice the data also takes twice the steps. {trial.strengths(lines())}"
    size = {"train_size": experiment.train_size}
    return Comparison("Remedies", about, runs, lines, finding, best, PLAIN, trial.plain.replace(**size), size)


def compare_ladder(choices: Choices, options: DeltaGenerator) -> Comparison:
    dataset = state.current_experiment().dataset
    dataset_control(dataset, state.move_to, "compare-data", width=220)
    chosen = choices.some_of("rungs", LADDER) if choices["rungs"] else list(LADDER)
    bound(
        st.multiselect, "Recipes", chosen, lambda new: choices.update(rungs=",".join(new) or ","), "rungs",
        options=LADDER, format_func=lambda name: RECIPES[name].title, wrap=False,
    )  # fmt: skip
    with options:
        slider = partial(choose_one, st.select_slider, format_func="{:,}".format)
        size = slider("Training images", choices, "images", _SIZES, 500)
        epochs = slider("Epochs, at most", choices, "most_epochs", _EPOCHS, 10)
    rungs = {RECIPES[name].title: queued([to_fit(rung(name, dataset, size, epochs))]) for name in chosen}
    size = max((line.experiment.train_size for line in rungs.values()), default=size)
    about = (
        f"The ladder: networks from CIFAR-10 tutorials. One seed each, on the same {size:,} training images, "
        f"for at most {epochs} epochs. They differ in several settings at once, so no one remedy can take "
        "the credit. The order at a small size need not be the order at full size: the two heads use "
        "plain SGD, which takes thousands of steps to get going."
    )
    runs = Runs("ladder", to_train(rungs), background=True, ask=True)
    return Comparison("Ladder", about, runs, lambda: updated(rungs, runs.run))


def repeats_control(label: str, choices: Choices, name: str, least: int, usual: int) -> int:
    repeats = min(max(least, choices.whole_number(name) or usual), MOST_REPEATS)
    bound(
        st.number_input, label, repeats, choices.setter(name), f"{name}-from-{least}",
        min_value=least, max_value=MOST_REPEATS, width=130,
        help="More repeats tell smaller effects from noise.",
    )  # fmt: skip
    return repeats


def _axis_control(choices: Choices, base: Experiment, second: bool = False) -> tuple[str, str]:
    """The name of a setting to vary, which is empty for none, and its values as text."""
    which, what = ("vary2", "values2") if second else ("vary", "values")
    name = choices[which].replace("-", "_")
    if name not in SETTINGS:
        name = "" if second else "dropout"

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
        # Photos at their own size would take minutes.
        quick = [each for each in catalog.EMBEDDED if base.resolution or not scene_of(each).resolution]
        text = choices[what] or ",".join(dict.fromkeys([base.dataset, *quick]))
    elif setting.choices or isinstance(setting.default, bool):
        options = {word: choice_label(word) for word in suggested.words}
    else:
        help = f"{setting.help} Write 0.2 for 20%." if setting.unit == "%" else setting.help
        bound(st.text_input, label, text, choices.setter(what), key, help=help, width=250)
        return name, text
    chosen = [word for word in dict.fromkeys(map(str.strip, text.split(","))) if word in options]
    bound(
        st.multiselect, label, chosen, lambda new: choices.update({what: ",".join(new) or ","}), key,
        options=list(options), format_func=options.get, width=250, wrap=False,
    )  # fmt: skip
    return name, ",".join(chosen)


def _described(experiment: Experiment, *leaving_out: str) -> str:
    """Such as "Data set: Fashion · Training images: 500"."""
    names = dict.fromkeys(["dataset", "train_size", *experiment.to_dict(), "epochs"])
    return " · ".join(
        f"{SETTINGS[name].label}: {show_value(name, getattr(experiment, name))}"
        for name in names
        if name not in leaving_out
    )
