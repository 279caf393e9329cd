"""Rank the remedies on the playground's data and network, against twice the data."""

import streamlit as st

from components.compare.downloads import offer_comparison
from components.compare.overlay import show_rows
from components.compare.remedy_chart import remedy_chart
from components.compare.trial_controls import described, seeds_control, show_base
from components.session import state
from components.session.address import follow_address
from components.session.runs import Runs
from components.session.visitor import current_visitor
from components.text import plain, show_error
from components.widgets.controls import bound
from components.widgets.sealed import show_sealed_score, unsealed
from models.compare.findings import method, ranked
from models.compare.remedies import PLAIN, Trial, conclusion, winner
from models.compare.repeats import Repeats, over_seeds
from models.compare.tables import comparison_rows
from models.config.experiment import Experiment
from models.data import catalog
from models.errors import InputError

choices = follow_address("remedies", seeds="5")
experiment, titles = state.current_experiment(), catalog.available(current_visitor().id)
trial = Trial(experiment)

st.title("Which remedy helps most here?")
with st.container(horizontal=True, vertical_alignment="bottom"):
    bound(
        st.selectbox, "Data set", experiment.dataset, state.move_to,
        "remedies-data", options=list(titles), format_func=titles.get, width=240,
        help="Add your own pictures on the data sets page.",
    )  # fmt: skip
    seeds = seeds_control(choices, least=2)
    try:
        candidates = trial.first_round()
    except InputError as error:
        candidates, problem = {}, error
    else:
        halved = " That is half of what there is, which leaves room to double it."
        st.caption(
            f"The playground’s network with no remedy, on {trial.plain.train_size:,} training images."
            + halved * (trial.plain.train_size < experiment.train_size)
            + " Each remedy is tried alone and with the others.",
            help=plain(described(trial.plain)),
            width=520,
        )


def ask_for(name: str, wanted: dict[str, Experiment], ask: bool) -> Runs:
    by_seed = zip(*(over_seeds(each, seeds) for each in wanted.values()), strict=True)
    return Runs(name, [each for group in by_seed for each in group], background=True, ask=ask)


def lines_of(runs: Runs, wanted: dict[str, Experiment]) -> dict[str, Repeats]:
    return {name: Repeats(tuple(map(runs.run, over_seeds(each, seeds)))) for name, each in wanted.items()}


first = ask_for("remedies", candidates, ask=True)
together = trial.second_round(lines_of(first, candidates)) if candidates and first.finished else {}
second = ask_for("remedies-together", together, ask=False)
if not candidates:
    show_error(problem)
    show_base(experiment, "remedies-base")
    st.stop()
waiting = first if second.finished else second


def results() -> dict[str, Repeats]:
    lines = lines_of(first, candidates) | lines_of(second, together)
    return {name: lines[name] for name in ranked(lines)} if waiting.finished else lines


def draw() -> None:
    lines = results()
    waiting.show_status()
    chart, words = st.columns([3, 2], gap="medium", vertical_alignment="center")
    with chart:
        remedy_chart(lines).show()
    if waiting.finished:
        headline, stop, rest = conclusion(lines).partition(". ")
        words.markdown(f"**{headline}{stop.strip()}**\n\n{rest}")
    else:
        words.markdown(
            "The ranking comes when every run has finished. Make a guess: will anything beat more data?"
        )
    words.caption(trial.strengths(lines))
    show_rows(comparison_rows(lines, PLAIN, unsealed(), settings=False), "The result of each remedy")
    st.caption(f"{method(lines)} Twice the data also takes twice the steps.")


waiting.live(draw, every=0.5)

lines = results()
best = winner(lines) if waiting.finished else ""
with st.container(horizontal=True, vertical_alignment="center"):
    if st.button("Open the winner in the playground", icon=":material/tune:", disabled=not best):
        size = experiment.train_size  # all of it again, if the trial took half
        state.open_in_playground(
            lines[best].experiment.replace(train_size=size), trial.plain.replace(train_size=size)
        )
    if best:
        show_sealed_score(lines[best].as_one_run())
    finding = f"{conclusion(lines) if best else 'Unfinished.'} {trial.strengths(lines)}"
    rows = comparison_rows(lines, PLAIN, unsealed(), settings=False)
    offer_comparison("Remedies", finding, lines, rows, [remedy_chart(lines)])
show_base(experiment, "remedies-base")
