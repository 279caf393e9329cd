"""Overlay runs, once each or repeated over seeds or folds."""

import streamlit as st

from components.charts.overlay import overlay_charts
from components.compare.downloads import offer_comparison
from components.compare.kept_list import show_kept, warn_of_damage
from components.compare.overlay import show_comparison, show_overlay, unseal_button
from components.compare.run_choice import choose_runs
from components.session.runs import Runs
from components.session.visitor import current_visitor
from components.text import plain, show_error
from components.widgets.sealed import unsealed
from models.compare.findings import method, summary
from models.compare.repeats import MOST_REPEATS, Repeats, repeated
from models.compare.tables import comparison_rows
from models.errors import InputError
from models.storage import kept

CURVES = {"Validation": ("val",), "Training": ("train",), "Both": ("val", "train")}
HOW = {"Once": "", "Over seeds": "seed", "Over folds": "fold"}
KEPT_CHOICE: dict = {"persist_state": "session", "bind": "query-params"}

mine = kept.owned_by(current_visitor().id)

st.title("Compare runs")
warn_of_damage(mine)
chosen = choose_runs(mine)
with st.container(horizontal=True, vertical_alignment="bottom"):
    how = st.segmented_control(
        "Train each", HOW, default="Once", required=True, key="repeat", **KEPT_CHOICE,
        help="A seed draws other images and starting weights. Folds cut the training images into parts, "
        "and validate on each in turn.",
    )  # fmt: skip
    times = 1
    if HOW[how]:
        times = st.number_input("How many", 2, MOST_REPEATS, 5, key="times", width=130, **KEPT_CHOICE)
    curves = st.segmented_control(
        "Curves", CURVES, default="Validation", required=True, key="curves", **KEPT_CHOICE
    )
    reference = st.selectbox("Differences from", chosen, width=240) or ""
    if not mine:
        st.caption("Nothing is kept yet. Press **Keep** in the playground to add your own runs.", width=280)

try:
    wanted = repeated(chosen, HOW[how], times, reference)
except InputError as error:
    wanted = {}
    show_error(error)
missing = [run.experiment for group in zip(*wanted.values(), strict=True) for run in group if run.active]
runs = Runs("compare", list(dict.fromkeys(missing)), background=True)


def results() -> dict[str, Repeats]:
    return {
        name: Repeats(tuple(runs.run(run.experiment) if run.active else run for run in group))
        for name, group in wanted.items()
    }


def draw() -> None:
    lines = results()
    show_overlay(lines, CURVES[curves])
    with st.container(gap="xsmall"):
        if missing:
            runs.show_status()
        st.markdown(plain(summary(lines)))
    show_comparison(lines, reference)
    st.caption(method(lines, bands=True))


if wanted:
    runs.live(draw, every=0.4)
    lines = results()
    with st.container(horizontal=True, vertical_alignment="center"):
        unseal_button(lines)
        rows, charts = comparison_rows(lines, reference, unsealed()), overlay_charts(lines, CURVES[curves])
        offer_comparison("Comparison", summary(lines), lines, rows, charts, keyed=True)

listing = st.expander(f"Kept runs ({len(mine)})", icon=":material/bookmarks:", key="kept", on_change="rerun")
if listing.open:
    with listing:
        show_kept(mine)
