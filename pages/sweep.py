"""Vary one setting for a curve, or two for a heat map."""

import streamlit as st

from components.compare.results import offer_to_open, show_results
from components.compare.sweep_charts import sweep_charts
from components.compare.trial_controls import axis_control, described, repeats_control
from components.session import state
from components.session.address import follow_address
from components.session.runs import Runs
from components.text import plain, show_error
from components.widgets.all_settings import show_all_settings
from components.widgets.sealed import show_sealed_score
from models.compare.findings import best_of, summary
from models.compare.repeats import to_train, updated
from models.compare.sweep import Axis, Sweep
from models.errors import InputError
from models.words import count

choices = follow_address("sweep", vary="dropout", values="", vary2="", values2="", seeds="3")
base = state.current_experiment()

st.title("Sweep a setting")
with st.container(horizontal=True, vertical_alignment="bottom"):
    varied = [axis_control(choices, base), axis_control(choices, base, second=True)]
    seeds = repeats_control("Seeds", choices, "seeds", least=1)

try:
    sweep = Sweep(base, tuple(Axis.parse(name, text) for name, text in varied if name), seeds)
except InputError as error:
    Runs("sweep", [], background=True)
    show_error(error)
    show_all_settings(base, "sweep-base")
    st.stop()

experiments, rest = to_train(sweep.lines), described(base, *(name for name, _ in varied))
st.caption(f"{count(len(experiments), 'run')} of the playground’s experiment. {plain(rest)}")
runs = Runs("sweep", experiments, background=True, ask=True)


def draw() -> None:
    lines = updated(sweep.lines, runs.run)
    best = best_of(lines)
    runs.show_status()
    with show_results("Sweep", lines, sweep_charts(sweep, lines), summary(lines), best):
        if best:
            offer_to_open(best, lines[best].experiment, base)
        if best and runs.finished:
            show_sealed_score(lines[best].as_one_run())


runs.live(draw, every=0.5)
show_all_settings(base, "sweep-base")
