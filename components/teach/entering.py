"""A player's side of the challenge: a name, a few settings, and the run that they give."""

import streamlit as st

from components.charts.curves import show_run_chart
from components.session.runs import Runs
from components.text import plain, show_error
from models.config.experiment import SETTINGS
from models.errors import InputError
from models.room import challenge
from models.room.challenge import CHOICES, LONGEST_NAME, START, Round


def show_entry_form(now: Round, player: str) -> None:
    if player not in now.names:
        _ask_name(player)
        return
    asked = f"challenge-{now.number}"
    with st.form("challenge"):
        grid, choices = st.grid(2, min_column_width=130), {}
        for name, options in CHOICES.items():
            label, help = (
                (SETTINGS[name].label, SETTINGS[name].help) if name in SETTINGS else (name.title(), None)
            )
            choices[name] = grid.select_slider(
                label, options, getattr(START, name, options[0]), _shown, key=f"challenge-{name}", help=help
            )
        if st.form_submit_button(
            f"Train and enter as {plain(now.names[player])}", type="primary", width="stretch"
        ):
            st.session_state[asked] = choices
    if asked in st.session_state:
        _show_run(now, player, st.session_state[asked])


def _ask_name(player: str) -> None:
    with st.form("challenge-name"):
        name = st.text_input("Your name on the leaderboard", max_chars=LONGEST_NAME)
        if st.form_submit_button("Take part", type="primary"):
            try:
                challenge.take_name(player, name)
            except InputError as error:
                show_error(error)
            else:
                st.rerun()


def _show_run(now: Round, player: str, choices: dict[str, object]) -> None:
    experiment = now.experiment(choices)
    runs = Runs("challenge", [experiment])
    entered = any(each.owner == player and each.choices == choices for each in now.entries)
    if runs.finished and not entered:
        try:
            challenge.enter(player, choices, runs.run(experiment))
            entered = True
        except InputError as error:
            show_error(error)

    def draw() -> None:
        run = runs.run(experiment)
        if entered and runs.finished:
            st.success(
                f"Entered: **{run.outcome.val_accuracy:.0%}** on validation, "
                f"{run.outcome.train_accuracy:.0%} on training."
            )
        elif not runs.finished:
            runs.show_status()
        else:
            st.empty()
        if run.history:
            show_run_chart(run, "accuracy", height=240)

    runs.live(draw, every=0.3)


def _shown(value: object) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else str(value).removesuffix(".0")
