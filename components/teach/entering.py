"""A player's side of the challenge: a name, a few settings, and the run that they give."""

from typing import Any

import streamlit as st

from components.charts.curves import show_run_chart
from components.server.services import runner
from components.session.refresh import has_drifted, live_interval
from components.teach import referee
from components.teach.presence import attempt
from components.text import plain, show_error
from models.config.experiment import SETTINGS
from models.errors import InputError
from models.room import challenge
from models.room.challenge import CHOICES, LONGEST_NAME, START, Attempt, Round
from models.words import mid_sentence

_REFRESH_SECONDS = 0.3


def show_entry_form(now: Round, player: str) -> None:
    if player not in now.names:
        _ask_name(player)
        return
    last = now.attempts.get(player)
    _ask_settings(now, player, last)
    if last and last.waiting:
        _show_training(now, player, last)
    elif last and last.problem:
        show_problem(now, player)
    elif last and (entry := now.entry(player, last.choices)):
        run = runner().cached(now.experiment(last.choices))
        on_training = f", {run.outcome.train_accuracy:.0%} on training" if run else ""
        st.success(f"Entered: **{entry.validation:.0%}** on validation{on_training}.")
        if run:
            show_run_chart(run, "accuracy", height=240)


def show_problem(now: Round, player: str) -> None:
    """Why their last run was not entered, if it was not."""
    if (last := now.attempts.get(player)) and last.problem:
        st.warning(plain(last.problem), icon=":material/block:")


def settings_in_words(choices: dict[str, Any]) -> str:
    return ", ".join(f"{mid_sentence(_label(name))} **{_shown(value)}**" for name, value in choices.items())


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


def _ask_settings(now: Round, player: str, last: Attempt | None) -> None:
    """Each attempt has widgets of its own, which open at the last one's settings."""
    number = now.next_attempt(player)
    key = f"challenge-{now.number}-{number}"
    opening = {name: getattr(START, name, options[0]) for name, options in CHOICES.items()}
    if last:
        opening = last.choices

    def submit() -> None:
        choices = {name: st.session_state.get(f"{key}-{name}", value) for name, value in opening.items()}
        challenge.submit(now.number, player, number, choices)
        referee.catch_up()

    with st.form("challenge"):
        grid = st.grid(2, min_column_width=130)
        for name, options in CHOICES.items():
            help = SETTINGS[name].help if name in SETTINGS else None
            grid.select_slider(_label(name), options, opening[name], _shown, key=f"{key}-{name}", help=help)
        st.form_submit_button(
            f"Train and enter as {plain(now.names[player])}",
            key=key,
            on_click=attempt,
            args=(submit,),
            type="primary",
            disabled=player in now.waiting,
            width="stretch",
        )


def _show_training(now: Round, player: str, last: Attempt) -> None:
    experiment, interval = now.experiment(last.choices), live_interval(_REFRESH_SECONDS)
    which = player, last.number, experiment
    was_active = referee.run_of(*which).active

    @st.fragment(run_every=interval)
    def panel() -> None:
        run = referee.run_of(*which)
        if run.active != was_active or has_drifted(interval, _REFRESH_SECONDS):
            st.rerun()
        if run.state == "queued":
            words = f"Waiting for a worker: number {max(1, runner().place(experiment))} in the queue"
        else:
            words = f"Training: epoch {len(run.history)} of {experiment.epochs}"
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(min(1.0, run.progress), words)
            if st.button("Stop", f"challenge-stop-{last.number}", icon=":material/stop:", size="small"):
                attempt(referee.stop, *which)
                st.rerun()
        st.caption("It is entered when it finishes, even if you leave this page.")
        if run.history:
            show_run_chart(run, "accuracy", height=240)

    panel()


def _label(name: str) -> str:
    return SETTINGS[name].label if name in SETTINGS else name.title()


def _shown(value: object) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else str(value).removesuffix(".0")
