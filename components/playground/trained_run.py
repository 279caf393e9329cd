"""Choosing one run, and getting its weights: the playground's, its baseline, or a kept one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from components.server.services import runner
from components.session import state
from components.session.runs import Runs
from components.session.visitor import current_visitor
from models.config.experiment import Experiment
from models.errors import InputError
from models.plan import Plan, plan
from models.results import Details, Run
from models.storage import kept

CURRENT, BASELINE = "current", "baseline"
CHOSEN = "chosen-run"  # in the session state: one of those two, or a kept run's key


@dataclass(frozen=True)
class Choice:
    name: str  # plain text, which may hold a user's words
    experiment: Experiment
    kept_run: Run | None = None


@dataclass(frozen=True)
class Trained:
    name: str
    run: Run
    plan: Plan
    details: Details


def choices() -> dict[str, Choice]:
    current, baseline = state.current_experiment(), state.baseline_experiment()
    found = {CURRENT: Choice("The playground’s run", current)}
    if baseline != current:
        found[BASELINE] = Choice("The baseline", baseline)
    for each in reversed(kept.owned_by(current_visitor().id)):
        if each.run:
            found[each.key] = Choice(f"Kept: {each.name}", each.run.experiment, each.run)
    return found


def choose(offered: dict[str, Choice], label: str = "Run", key: str = CHOSEN, **options: Any) -> Choice:
    if st.session_state.get(key) not in offered:
        st.session_state.pop(key, None)
    names = {each: choice.name for each, choice in offered.items()}
    usual: dict[str, Any] = {"format_func": names.get, "persist_state": "session", "width": 300}
    return offered[st.selectbox(label, list(offered), key=key, **usual | options)]


def trained(choice: Choice, panel: str) -> Trained | None:
    """The finished run. Until there is one, this shows its progress, and reruns the page at the end."""
    runs = Runs(panel, [] if choice.kept_run else [choice.experiment])
    was_active = runs.active
    run = choice.kept_run or runs.run(choice.experiment)
    details = None
    if run.state == "finished":
        try:
            details = _details(run.key, current_visitor().id if choice.kept_run else None, run)
        except LookupError:
            st.info("This run’s weights have left the cache. Retrain it to get them back.")
    if not details:
        runs.live(runs.show_status)
        if was_active and not runs.active:  # it ended before `live` began to wait
            st.rerun()
        return None
    if not all(np.isfinite(each).all() for each in (details.val_probabilities, *details.weights)):
        raise InputError("This run diverged, so its weights are no longer numbers. Lower the learning rate.")
    return Trained(choice.name, run, plan(run.experiment), details)


@st.cache_resource(max_entries=4, ttl=600, show_spinner=False)
def _details(key: str, keeper: str | None, _run: Run) -> Details:
    if found := kept.details(keeper, key) if keeper else runner().details(_run):
        return found
    raise LookupError(key)
