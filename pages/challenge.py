"""Everyone tunes on one small validation set, and then the presenter unseals the test set."""

import streamlit as st

from components.course.views import say
from components.server.sharing import is_shared
from components.session.visitor import current_visitor
from components.teach import board
from components.teach.entering import show_entry_form
from components.teach.presence import attempt, interval, rerun_on_change
from components.text import plain
from models.room import challenge
from models.room.challenge import START, Round

RULES = (
    f"Everyone trains on the same {START.train_size} pictures of clothes. Tune the network to score as high "
    f"as you can on {START.val_size} validation images. Your best try counts. The test set stays sealed."
)

visitor, now = current_visitor(), challenge.current()
on_stage = visitor.is_host and is_shared()


def phase(of: Round | None) -> tuple[int, bool, bool, bool] | None:
    return (of.number, of.sealed, bool(of.entries), visitor.id in of.names) if of else None


def show_presenter_buttons(now: Round) -> None:
    if now.sealed:
        with st.popover(
            "Unseal the test set", type="primary", icon=":material/lock_open:", disabled=not now.entries
        ):
            st.markdown("This ends the round: nobody can enter afterwards.")
            st.button("Unseal", type="primary", on_click=attempt, args=(challenge.unseal,))
    with st.popover("New round", icon=":material/restart_alt:", key=f"new-round-{now.number}"):
        st.markdown("This draws new images and deletes the leaderboard.")
        st.button("Start a new round", type="primary", on_click=attempt, args=(challenge.start_round,))
    if on_stage:
        with st.popover("Players", icon=":material/group:"):
            names = now.names
            player = st.selectbox("Player", names, None, names.__getitem__)
            label = f"Remove {plain(names[player])} and their entries" if player else "Remove"
            st.button(label, disabled=not player, on_click=attempt, args=(challenge.remove_player, player))


@st.fragment(run_every=(1 if visitor.is_host else interval(3)) if now and now.sealed else None)
def show_leaderboard() -> None:
    latest = challenge.current()
    if not latest or phase(latest) != phase(now):
        st.rerun()
    if not latest.entries:
        st.info("No entries yet. The leaderboard fills as runs finish.", icon=":material/hourglass:")
    elif on_stage:
        board.show_large_board(latest)
    else:
        board.show_table(latest, visitor.id)
    st.caption(f"Round {latest.number}. Entries: {len(latest.entries)}. Players: {len(latest.standings())}.")


heading = st.container(horizontal=True, vertical_alignment="center")
heading.title("The challenge", anchor=False)
if not now:
    say(RULES, on_stage)
    if visitor.is_host:
        st.button("Start a round", type="primary", on_click=attempt, args=(challenge.start_round,))
    else:
        st.info("The presenter has not started the challenge yet.", icon=":material/hourglass:")
        rerun_on_change(lambda: phase(challenge.current()), None)
    st.stop()
if visitor.is_host:
    with heading:
        show_presenter_buttons(now)

if now.sealed or not now.entries:
    own, shared = st.columns([1, 2] if on_stage else 2, gap="large")
    with own:
        if now.sealed:
            say(RULES, on_stage)
            with st.expander("Take part yourself") if on_stage else st.container():
                show_entry_form(now, visitor.id)
else:
    shared, own = st.columns([2, 1] if on_stage else 2, gap="large")
    with own:
        board.show_test_result(now, large=on_stage)
with shared:
    show_leaderboard()
if now and not now.sealed:
    if on_stage and now.entries:
        with st.expander("The whole leaderboard"):
            board.show_table(now, visitor.id, most=None)
    rerun_on_change(lambda: phase(challenge.current()), phase(now))
