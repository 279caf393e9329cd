"""Rank the remedies on the playground's data and network, against twice the data."""

import streamlit as st

from components.compare.remedy_chart import remedy_chart
from components.compare.results import offer_to_open, show_results
from components.compare.trial_controls import described, repeats_control
from components.session import state
from components.session.address import follow_address
from components.session.runs import Runs
from components.text import plain, show_error
from components.widgets.all_settings import show_all_settings
from components.widgets.controls import dataset_control
from components.widgets.sealed import show_sealed_score
from models.compare.findings import ranked
from models.compare.remedies import PLAIN, Trial, conclusion, top_candidates
from models.compare.repeats import to_train, updated
from models.errors import InputError

choices = follow_address("remedies", seeds="5")
experiment = state.current_experiment()

st.title("Which remedy helps most here?")
with st.container(horizontal=True, vertical_alignment="bottom"):
    help = "Add your own pictures on the data sets page."
    dataset_control(experiment.dataset, state.move_to, "remedies-data", width=240, help=help)
    seeds = repeats_control("Seeds", choices, "seeds", least=2)
trial = Trial(experiment, seeds)
try:
    candidates = trial.first_round()
except InputError as error:
    candidates = {}
    show_error(error)
first = Runs("remedies", to_train(candidates), background=True, ask=True)
together = trial.second_round(updated(candidates, first.run)) if candidates and first.finished else {}
second = Runs("remedies-together", to_train(together), background=True)
waiting = first if second.finished else second


def draw() -> None:
    lines = updated(candidates, first.run) | updated(together, second.run)
    finding = "The ranking comes when every run has finished. Make a guess: will anything beat more data?"
    if waiting.finished:
        finding, lines = conclusion(lines), {name: lines[name] for name in ranked(lines)}
    waiting.show_status()
    with show_results("Remedies", lines, [remedy_chart(lines)], f"{finding} {trial.strengths(lines)}", PLAIN):
        if waiting.finished and (top := top_candidates(lines)):
            best, size = lines[top[0]], experiment.train_size  # all of it again, if the trial took half
            offer_to_open(
                top[0], best.experiment.replace(train_size=size), trial.plain.replace(train_size=size)
            )
            show_sealed_score(best.as_one_run())


if candidates:
    about = f"The playground’s network with no remedy, on {trial.plain.train_size:,} training images."
    if trial.plain.train_size < experiment.train_size:
        about += " That is half of what there is, which leaves room to double it."
    about += " Each remedy is tried alone and with the others. Twice the data also takes twice the steps."
    st.caption(about, help=plain(described(trial.plain)))
    waiting.live(draw, every=0.5)
show_all_settings(experiment, "remedies-base")
