"""Choosing one run, and getting its weights: the playground's, its baseline, or a kept one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from components.server.services import runner
from components.session import state
from components.session.address import Choices, follow_address
from components.session.runs import Runs
from components.session.visitor import current_visitor
from components.text import plain
from components.widgets.choices import choose_one
from models.config.experiment import Experiment
from models.plan import Plan, plan
from models.results import Details, Run
from models.storage import kept

CURRENT, BASELINE = "current", "baseline"


@dataclass(frozen=True)
class RunOption:
    name: str  # plain text, which may hold a user's words
    experiment: Experiment
    kept_run: Run | None = None


@dataclass(frozen=True)
class Trained:
    name: str
    run: Run
    plan: Plan
    details: Details


def follow_run_address() -> Choices:
    """Look inside and Take it home share their choices, so both show one run."""
    return follow_address("trained-run", run="", tab="", image="", beside="", transform="", amount="")


def run_options() -> dict[str, RunOption]:
    """By `CURRENT`, `BASELINE` or a kept run's key."""
    current, baseline = state.current_experiment(), state.baseline_experiment()
    found = {CURRENT: RunOption("The playground’s run", current)}
    if baseline != current:
        found[BASELINE] = RunOption("The baseline", baseline)
    for each in reversed(kept.owned_by(current_visitor().id)):
        if each.run:
            found[each.key] = RunOption(f"Kept: {each.name}", each.run.experiment, each.run)
    return found


def choose_run(
    offered: dict[str, RunOption], choices: Choices, name: str = "run", label: str = "Run", **options: Any
) -> RunOption:
    names = {key: option.name for key, option in offered.items()}
    options = {"format_func": names.get, "width": 300} | options
    return offered[choose_one(st.selectbox, label, choices, name, list(offered), **options)]


def trained(option: RunOption, panel: str) -> Trained | None:
    """The finished run, or else a note that names the run and says why it has no weights to show.

    While it trains, this shows its progress, and reruns the page at the end.
    """
    runs, name = Runs(panel, [] if option.kept_run else [option.experiment]), plain(option.name)
    was_active = runs.active
    run = option.kept_run or runs.run(option.experiment)
    details = None
    if run.state != "finished":
        st.caption(f"{name} has not finished training.")
    else:
        try:
            details = _details(run.key, current_visitor().id if option.kept_run else None, run)
        except LookupError:
            st.info(f"{name} no longer has its weights in the cache. Retrain it to get them back.")
    if not details:
        runs.live(runs.show_status)
        if was_active and not runs.active:  # it ended before `live` began to wait
            st.rerun()
        return None
    if not all(np.isfinite(each).all() for each in (details.val_probabilities, *details.weights)):
        st.warning(f"{name} diverged, so its weights are no longer numbers. Its learning rate is too high.")
        return None
    return Trained(option.name, run, plan(run.experiment), details)


@st.cache_resource(max_entries=4, ttl=600, show_spinner=False)
def _details(key: str, keeper: str | None, _run: Run) -> Details:
    if found := kept.details(keeper, key) if keeper else runner().details(_run):
        return found
    raise LookupError(key)
