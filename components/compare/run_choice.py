"""Choosing the runs to compare: kept ones, and the playground's experiment with each remedy."""

from collections.abc import Sequence

import streamlit as st

from components.session import state
from components.widgets.controls import bound
from models.compare.remedies import remedies_for
from models.config.experiment import Experiment
from models.results import Run
from models.storage.kept import Kept
from models.words import count

MOST_LINES = 70
_AT_FIRST = 6
_NOW, _BASELINE = "Playground", "Baseline"
_EXAMPLES = ("With dropout", "With augmentation")


def choose_runs(kept: Sequence[Kept]) -> dict[str, Run]:
    """By name. A run that is not kept is queued: it has yet to be asked for."""
    offered = {each.key: (each.name, each.run) for each in kept if each.run}
    keys, names = list(offered), {name for name, _ in offered.values()}
    known = {run.experiment for _, run in offered.values()}
    for name, experiment in _from_playground().items():
        if experiment not in known:
            known.add(experiment)
            offered[name] = name + " (not kept)" * (name in names), Run(experiment)

    if "compare-chosen" in st.session_state:
        chosen, seen = st.session_state["compare-chosen"]
        chosen = [each for each in chosen if each in offered] + [key for key in keys if key not in seen]
    else:
        chosen = keys[-_AT_FIRST:]
        for more in ((_BASELINE, _NOW), _EXAMPLES):
            chosen += [name for name in more if name in offered and len(chosen) < 2]

    def remember(new: list[str]) -> None:
        st.session_state["compare-chosen"] = new, keys

    labels = {each: name for each, (name, _) in offered.items()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound(
            st.multiselect, "Runs", chosen[:MOST_LINES], remember, f"compare-runs-{hash(str(labels))}",
            options=list(labels), format_func=labels.get, max_selections=MOST_LINES, wrap=False,
            placeholder="Choose runs to compare",
        )  # fmt: skip
        if len(keys) <= MOST_LINES and set(keys) - set(chosen):
            st.button(f"Show all {count(len(keys), 'kept run')}", on_click=remember, args=(keys,))
    return dict(offered[each] for each in chosen[:MOST_LINES])


def _from_playground() -> dict[str, Experiment]:
    now = state.current_experiment()
    variants = {f"With {name.lower()}": now.replace(**values) for name, values in remedies_for(now).items()}
    return {_NOW: now, _BASELINE: state.baseline_experiment(), **variants}
