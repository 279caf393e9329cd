"""Vary one setting for a curve, or two for a heat map."""

import streamlit as st

from components.compare.downloads import offer_comparison
from components.compare.overlay import show_charts, show_rows
from components.compare.sweep_charts import sweep_charts
from components.compare.trial_controls import axis_control, described, seeds_control, show_base
from components.session import state
from components.session.address import follow_address
from components.session.runs import Runs
from components.text import plain, show_error
from components.widgets.sealed import show_sealed_score, unsealed
from models.compare.findings import best_of, method, summary
from models.compare.sweep import Axis, Sweep
from models.compare.tables import comparison_rows
from models.errors import InputError
from models.words import count

choices = follow_address("sweep", vary="dropout", values="", vary2="", values2="", seeds="3")
base = state.current_experiment()

st.title("Sweep a setting")
with st.container(horizontal=True, vertical_alignment="bottom"):
    varied = [axis_control(choices, base), axis_control(choices, base, second=True)]
    seeds = seeds_control(choices, least=1)

try:
    sweep = Sweep(base, tuple(Axis.parse(name, text) for name, text in varied if name), seeds)
except InputError as error:
    Runs("sweep", [], background=True)
    show_error(error)
    show_base(base, "sweep-base")
    st.stop()

rest = described(base, *(name for name, _ in varied))
st.caption(f"{count(len(sweep.experiments), 'run')} of the playground’s experiment. {plain(rest)}")
runs = Runs("sweep", sweep.experiments, background=True, ask=True)


def draw() -> None:
    lines = sweep.lines(runs.run)
    runs.show_status()
    show_charts(sweep_charts(sweep, lines))
    st.markdown(plain(summary(lines)))
    rows = comparison_rows(lines, best_of(lines), unsealed(), settings=False)
    show_rows(rows, "The result of each value")
    st.caption(method(lines, bands=len(sweep.axes) == 1))


runs.live(draw, every=0.5)

lines = sweep.lines(runs.run)
best = best_of(lines)
with st.container(horizontal=True, vertical_alignment="center"):
    if st.button("Open the best in the playground", icon=":material/tune:", disabled=not best):
        state.open_in_playground(lines[best].experiment, base)
    if best and runs.finished:
        show_sealed_score(lines[best].as_one_run())
    rows = comparison_rows(lines, best, unsealed(), settings=False)
    offer_comparison("Sweep", summary(lines), lines, rows, sweep_charts(sweep, lines))
show_base(base, "sweep-base")
