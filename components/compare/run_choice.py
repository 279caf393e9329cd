"""Choosing the runs to compare: kept ones, and the playground's experiment with each remedy."""

from collections.abc import Sequence

import streamlit as st

from components.session import state
from components.session.address import Choices
from components.widgets.controls import bound
from models.config.remedies import REMEDIES
from models.results import Run
from models.storage.kept import Kept
from models.words import count, mid_sentence

MOST_LINES = 70
_AT_FIRST = 6
_ID_LETTERS = 10  # of a kept run's key, in the address
_NOTHING = "none"  # an empty choice means the usual one


def offered_runs(kept: Sequence[Kept]) -> dict[str, tuple[str, Run]]:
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


def choose_runs(choices: Choices, offered: dict[str, tuple[str, Run]]) -> list[str]:
    """The ids of the chosen runs."""
    kept = [key for key, (_, run) in offered.items() if not run.active]
    if choices["runs"]:
        chosen = choices.some_of("runs", offered)[:MOST_LINES]
    else:
        chosen = kept[-_AT_FIRST:]
        examples = [key for key in ("baseline", "playground", *REMEDIES) if key in offered]
        chosen += examples[: max(0, 2 - len(chosen))]

    def choose(keys: list[str]) -> None:
        choices["runs"] = ",".join(keys) or _NOTHING

    names = {key: name for key, (name, _) in offered.items()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound(
            st.multiselect, "Runs", chosen, choose, f"compare-runs-{hash(str(names))}",
            options=list(names), format_func=names.get, max_selections=MOST_LINES, wrap=False,
            placeholder="Choose runs to compare",
        )  # fmt: skip
        if len(kept) <= MOST_LINES and set(kept) - set(chosen):
            st.button(f"Show all {count(len(kept), 'kept run')}", on_click=choose, args=(kept,))
    return chosen


def choose_reference(choices: Choices, names: dict[str, str]) -> str:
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
