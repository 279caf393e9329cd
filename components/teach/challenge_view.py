"""The challenge as the presenter or a guest sees it."""

import streamlit as st

from components.course.views import say
from components.server.sharing import is_shared
from components.session.visitor import Visitor, current_visitor
from components.teach import board, referee
from components.teach.entering import settings_in_words, show_entry_form, show_problem
from components.teach.presence import attempt, interval, rerun_on_change
from components.text import plain, show_error
from models.errors import InputError
from models.home import HOST
from models.room import challenge
from models.room.challenge import NOT_STARTED, REMOVED, START, Round
from models.room.store import Damaged
from models.words import count

RULES = (
    f"Everyone trains on the same {START.train_size} pictures of clothes. Tune the network to score as high "
    f"as you can on {START.val_size} validation images. Your best try counts. Test scores stay hidden."
)


def show_challenge() -> None:
    """With its title. It reruns the page when the round changes."""
    visitor = current_visitor()
    heading = st.container(horizontal=True, vertical_alignment="center")
    heading.subheader("The challenge", anchor=False)
    if isinstance(_look(), Round):
        attempt(referee.catch_up)
    if not isinstance(now := _look(), Round):
        _show_no_round(now, visitor)
    else:
        if visitor.is_host:
            with heading:
                _show_presenter_buttons(now)
        _show_round(now, visitor)
        if now.hidden:
            return  # the live leaderboard looks out for changes
    rerun_on_change(lambda: _phase(_look(), visitor), _phase(now, visitor))


def _look() -> Round | InputError | None:
    try:
        return challenge.current()
    except InputError as error:
        return error


def _phase(now: Round | InputError | None, visitor: Visitor) -> tuple[object, ...]:
    """All that this visitor's page is drawn from, apart from the live leaderboard."""
    if not isinstance(now, Round):
        return (str(now),)
    own = visitor.id in now.names, visitor.id in now.removed, now.attempts.get(visitor.id)
    everyone = (now.names, now.removed, len(now.waiting)) if visitor.is_host else ()
    return now.number, now.hidden, bool(now.entries) if now.hidden else len(now.entries), own, everyone


def _on_stage(visitor: Visitor) -> bool:
    return visitor.is_host and is_shared()


def _show_no_round(problem: InputError | None, visitor: Visitor) -> None:
    if problem:
        show_error(problem)
    else:
        say(RULES, _on_stage(visitor))
    if visitor.is_host and (not problem or isinstance(problem, Damaged)):
        st.button("Start a round", type="primary", on_click=attempt, args=(challenge.start_round, 0))
    elif not problem:
        st.info(NOT_STARTED, icon=":material/hourglass:")


def _show_round(now: Round, visitor: Visitor) -> None:
    on_stage = _on_stage(visitor)
    with st.container():
        if visitor.id in now.removed:
            st.warning(REMOVED, icon=":material/person_off:")
        elif not now.hidden:
            show_problem(now, visitor.id)
    if now.hidden:
        own, shared = st.columns([1, 2] if on_stage else 2, gap="large")
        with own:
            say(RULES, on_stage)
            if visitor.id not in now.removed:
                with st.expander("Take part yourself") if on_stage else st.container():
                    show_entry_form(now, visitor.id)
    else:
        shared, own = st.columns([3, 2] if on_stage else 2, gap="large")
        if now.entries:
            with own:
                board.show_test_result(now, large=on_stage)
    with shared:
        _show_leaderboard(now, visitor)
        if not now.hidden:
            _show_best_settings(now, visitor)


def _show_leaderboard(drawn: Round, visitor: Visitor) -> None:
    @st.fragment(run_every=(1 if visitor.is_host else interval(2)) if drawn.hidden else None)
    def leaderboard() -> None:
        now = _look()
        if not isinstance(now, Round) or _phase(now, visitor) != _phase(drawn, visitor):
            st.rerun()
        if not now.entries:
            st.info("No entries yet. The leaderboard fills as runs finish.", icon=":material/hourglass:")
        elif _on_stage(visitor):
            board.show_large_board(now)
        else:
            board.show_table(now, visitor.id)
        st.caption(f"Round {now.number}. Entries: {len(now.entries)}. Players: {len(now.standings())}.")

    leaderboard()


def _show_best_settings(now: Round, visitor: Visitor) -> None:
    for each in now.standings():
        if each.place == 1:
            st.markdown(
                f"**{plain(each.name)}** won on validation with {settings_in_words(each.entry.choices)}."
            )
        elif each.entry.owner == visitor.id:
            st.markdown(f"Your best had {settings_in_words(each.entry.choices)}.")


def _show_presenter_buttons(now: Round) -> None:
    if now.hidden:
        with st.popover(
            "Reveal the test scores", type="primary", icon=":material/visibility:", disabled=not now.entries
        ):
            unfinished = (
                f" {count(len(now.waiting), 'unfinished run')} will not count." if now.waiting else ""
            )
            st.markdown(f"This ends the round: nobody can enter afterwards.{unfinished}")
            reveal = challenge.reveal, now.number
            st.button("Reveal", f"reveal-{now.number}", type="primary", on_click=attempt, args=reveal)
    elif is_shared() and now.entries:
        with st.popover("The whole leaderboard", icon=":material/leaderboard:"):
            board.show_table(now, HOST, most=None)
    with st.popover("New round", icon=":material/restart_alt:", key=f"new-round-{now.number}"):
        st.markdown("This draws new images and deletes the leaderboard.")
        command = challenge.start_round, now.number
        st.button("Start a new round", f"after-{now.number}", type="primary", on_click=attempt, args=command)
    if is_shared():
        with st.popover("Players", icon=":material/group:", key="players"):
            _show_players(now)


def _show_players(now: Round) -> None:
    names = {owner: plain(name) for owner, name in now.names.items()}
    if names:
        key = f"player-{len(now.removed)}"
        player = st.pills(count(len(names), "player"), names, format_func=names.__getitem__, key=key)
        st.button(
            f"Remove {names[player]} and their entries" if player else "Remove",
            f"remove-{player}",
            disabled=not player,
            on_click=attempt,
            args=(challenge.remove_player, player),
        )
    else:
        st.markdown("Nobody is taking part yet.")
    for owner, name in now.removed.items():
        command = challenge.let_back_in, owner
        st.button(
            f"Let {plain(name)} back in", f"back-{owner}", type="tertiary", on_click=attempt, args=command
        )
