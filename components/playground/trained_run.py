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


def _run_options() -> dict[str, RunOption]:
    """By `CURRENT`, `BASELINE` or a kept run's key."""
    current, baseline = state.current_experiment(), state.baseline_experiment()
    found = {CURRENT: RunOption("The playground’s run", current)}
    if baseline != current:
        found[BASELINE] = RunOption("The baseline", baseline)
    for each in reversed(kept.owned_by(current_visitor().id)):
        if each.run:
            found[each.key] = RunOption(f"Kept: {each.name}", each.run.experiment, each.run)
    return found


def run_page(title: str) -> tuple[Choices, dict[str, RunOption], RunOption]:
    """The top of a page about one run. Such pages share their choices, so all show the same run."""
    choices = follow_address("trained-run", run="", tab="", image="", beside="", transform="", amount="")
    offered = _run_options()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False)
        chosen = choose_run("Run", choices, "run", offered, width=300, label_visibility="collapsed")
    return choices, offered, chosen


def choose_run(label: str, choices: Choices, name: str, runs: dict[str, RunOption], **more: Any) -> RunOption:
    names = {key: option.name for key, option in runs.items()}
    return runs[choose_one(st.selectbox, label, choices, name, list(runs), format_func=names.get, **more)]


def trained(option: RunOption, panel: str) -> Trained | None:
    """The finished run, or else a note that names the run and says why it has no weights to show.

    While it trains, this shows its progress, and reruns the page at the end.
    """
    return run_and_network(option, panel)[1]


def run_and_network(option: RunOption, panel: str) -> tuple[Run, Trained | None]:
    """As `trained`, with the run too: its curves outlive weights that diverged or left the cache."""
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
        return run, None
    if not all(np.isfinite(each).all() for each in (details.val_probabilities, *details.weights)):
        st.warning(f"{name} diverged, so its weights are no longer numbers. Its learning rate is too high.")
        return run, None
    return run, Trained(option.name, run, plan(run.experiment), details)


@st.cache_resource(max_entries=4, ttl=600, show_spinner=False)
def _details(key: str, keeper: str | None, _run: Run) -> Details:
    if found := kept.details(keeper, key) if keeper else runner().details(_run):
        return found
    raise LookupError(key)
