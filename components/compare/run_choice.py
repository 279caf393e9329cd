"""Choosing the runs to compare: kept ones, and the playground's experiment with each remedy."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components.charts.overlay import MOST_LINES
from components.compare.results import Comparison
from components.compare.trials import repeats_control
from components.session import state
from components.session.address import Choices
from components.session.runs import Runs
from components.session.visitor import current_visitor
from components.widgets.choices import choose_one
from components.widgets.controls import bound
from models.compare.repeats import repeated, to_train, updated
from models.config.remedies import REMEDIES
from models.results import Run
from models.storage.kept import Kept, owned_by
from models.words import count, mid_sentence

_UNITS = {"Once": "", "Over seeds": "seed", "Over folds": "fold"}
_AT_FIRST = 6
_ID_LETTERS = 10  # of a kept run's key, in the address
_NOTHING = "none"  # an empty choice means the usual one


def compare_kept(choices: Choices, options: DeltaGenerator) -> Comparison:
    mine = owned_by(current_visitor().id)
    offered = _offered_runs(mine)
    chosen = _choose_runs(choices, offered)
    with options:
        repeat = choose_one(
            st.segmented_control, "Train each", choices, "repeat", list(_UNITS), required=True,
            help="A seed draws other images and starting weights. Folds cut the training images into parts, "
            "and validate on each in turn.",
        )  # fmt: skip
        times = repeats_control("How many", choices, "times", least=2, usual=5) if _UNITS[repeat] else 1
        reference = _choose_reference(choices, {key: offered[key][0] for key in chosen}) if chosen else ""
    lines = repeated(dict(offered[key] for key in chosen), _UNITS[repeat], times, reference)
    runs = Runs("kept", to_train(lines), background=True)
    about = "One run is an anecdote: under Options, train each over seeds or folds." if times == 1 else ""
    if not mine:
        about = f"These come from the playground. Press Keep there to add your own. {about}"
    return Comparison(
        "Comparison", about, runs, lambda: updated(lines, runs.run), best=None, reference=reference
    )


def _offered_runs(kept: Sequence[Kept]) -> dict[str, tuple[str, Run]]:
    """Each one's name and run, by an id that outlasts renaming. One that is not kept is queued."""
    offered = {each.key[:_ID_LETTERS]: (each.name, each.run) for each in kept if each.run}
    now = state.current_experiment()
    others = [("playground", "Playground", now), ("baseline", "Baseline", state.baseline_experiment())]
    others += [
        (key, f"With {mid_sentence(remedy.name)}", remedy.turned_on(now))
        for key, remedy in REMEDIES.items()
        if remedy.suggested
    ]
    for key, name, experiment in others:
        if all(experiment != run.experiment for _, run in offered.values()):
            taken = any(name == each.name for each in kept)
            offered[key] = f"{name} (not kept)" if taken else name, Run(experiment)
    return offered


def _choose_runs(choices: Choices, offered: dict[str, tuple[str, Run]]) -> list[str]:
    """The ids of the chosen runs."""
    kept = [key for key, (_, run) in offered.items() if not run.active]
    if choices["runs"]:
        chosen = choices.some_of("runs", offered)[:MOST_LINES]
    else:
        chosen = kept[-_AT_FIRST:]
        examples = [key for key in ("baseline", "playground", *REMEDIES) if key in offered]
        chosen += examples[: max(0, 2 - len(chosen)) if chosen else 3]

    def choose(keys: list[str]) -> None:
        choices["runs"] = ",".join(keys) or _NOTHING

    names = {key: name for key, (name, _) in offered.items()}
    bound(
        st.multiselect, "Runs", chosen, choose, f"compare-runs-{hash(str(names))}",
        options=list(names), format_func=names.get, max_selections=MOST_LINES, wrap=False,
        placeholder="Choose runs to compare",
    )  # fmt: skip
    if len(kept) <= MOST_LINES and set(kept) - set(chosen):
        st.button(f"Show all {count(len(kept), 'kept run')}", on_click=choose, args=(kept,))
    return chosen


def _choose_reference(choices: Choices, names: dict[str, str]) -> str:
    """The name of the run that differences are taken from. `names` is by id."""
    chosen = choices.one_of("reference", names)
    bound(
        st.selectbox, "Differences from", chosen, choices.setter("reference"),
        f"compare-reference-{hash(str(names))}", options=list(names), format_func=names.get, width=240,
    )  # fmt: skip
    return names[chosen]


def include_newly_kept(kept: Sequence[Kept]) -> None:
    """A run that was kept since the last visit joins those that were chosen then."""
    ids = [each.key[:_ID_LETTERS] for each in kept]
    new = [each for each in ids if each not in st.session_state.get("compare-seen", ids)]
    st.session_state["compare-seen"] = ids
    if (choices := st.session_state.get("compare-choices")) and choices["runs"]:
        choices["runs"] = ",".join([choices["runs"], *new])
