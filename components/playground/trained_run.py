"""Choosing one run, and getting its weights: the playground's, its baseline, or a kept one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from components.server.services import runner
from components.session import state
from components.session.address import Choices
from components.session.runs import Runs
from components.session.visitor import current_visitor
from components.text import plain
from components.widgets.choices import choose_one
from models.config.experiment import Experiment
from models.plan import Plan, plan
from models.results import Details, Run
from models.storage import kept

CURRENT, BASELINE = "current", "baseline"
# What the tabs under the run keep in the address, with the defaults.
RUN_CHOICES: dict[str, Any] = dict.fromkeys(("run", "view", "image", "beside", "transform", "amount"), "")


@dataclass(frozen=True)
class RunOption:
    name: str  # plain text, which may hold a user's words
    experiment: Experiment
    run: Run | None = None  # without one, it is trained where it is shown
    kept: bool = False


@dataclass(frozen=True)
class Trained:
    name: str
    run: Run
    plan: Plan
    details: Details


def run_options(playground: Runs) -> dict[str, RunOption]:
    """By `CURRENT`, `BASELINE` or a kept run's key."""
    current, baseline = state.current_experiment(), state.baseline_experiment()
    found = {CURRENT: RunOption("This run", current, playground.run(current))}
    if baseline != current:
        found[BASELINE] = RunOption("The baseline", baseline, playground.run(baseline))
    for each in reversed(kept.owned_by(current_visitor().id)):
        if each.run:
            found[each.key] = RunOption(f"Kept: {each.name}", each.run.experiment, each.run, kept=True)
    return found


def choose_shown_run(choices: Choices, offered: dict[str, RunOption]) -> RunOption:
    """Both tabs share this choice. With one run there is nothing to ask."""
    if len(offered) == 1:
        return offered[CURRENT]
    return choose_run("Run", choices, "run", offered, width=260, label_visibility="collapsed")


def choose_run(label: str, choices: Choices, name: str, runs: dict[str, RunOption], **more: Any) -> RunOption:
    names = {key: option.name for key, option in runs.items()}
    return runs[choose_one(st.selectbox, label, choices, name, list(runs), format_func=names.get, **more)]


def trained(option: RunOption) -> Trained | None:
    """The finished run, or else a note that names the run and says why it has no weights to show."""
    name = plain(option.name)
    own = None if option.run else _own_panel(option)
    was_active = bool(own and own.active)
    run = own.run(option.experiment) if own else option.run
    if not run or run.state != "finished":
        st.caption(f"{name} has not finished training.")
        if own:
            own.live(own.show_status)
            if was_active and not own.active:  # it ended before `live` began to wait
                st.rerun()
        return None
    try:
        details = _details(run.key, current_visitor().id if option.kept else None, run)
    except LookupError:
        st.info(f"{name} no longer has its weights in the cache. Retrain it to get them back.")
        if not option.kept:
            own = own or _own_panel(option)
            own.live(own.show_status)
        return None
    if not all(np.isfinite(each).all() for each in (details.val_probabilities, *details.weights)):
        st.warning(f"{name} diverged, so its weights are no longer numbers. Its learning rate is too high.")
        return None
    return Trained(option.name, run, plan(run.experiment), details)


def _own_panel(option: RunOption) -> Runs:
    return Runs(f"inside-{option.name}", [option.experiment])


@st.cache_resource(max_entries=4, ttl=600, show_spinner=False)
def _details(key: str, keeper: str | None, _run: Run) -> Details:
    if found := kept.details(keeper, key) if keeper else runner().details(_run):
        return found
    raise LookupError(key)
