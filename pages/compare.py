"""Overlay runs, once each or repeated over seeds or folds."""

import streamlit as st

from components.charts.overlay import overlay_charts
from components.compare.kept_list import show_kept, warn_of_damage
from components.compare.results import show_results, unseal_button
from components.compare.run_choice import choose_reference, choose_runs, include_newly_kept, offered_runs
from components.compare.trial_controls import repeats_control
from components.session.address import follow_address
from components.session.runs import Runs
from components.session.visitor import current_visitor
from components.text import show_error
from components.widgets.choices import choose_one
from models.compare.findings import summary
from models.compare.repeats import repeated, to_train, updated
from models.errors import InputError
from models.storage import kept

CURVES = {"Validation": ("val",), "Training": ("train",), "Both": ("val", "train")}
UNITS = {"Once": "", "Over seeds": "seed", "Over folds": "fold"}

mine = kept.owned_by(current_visitor().id)
include_newly_kept(mine)
choices = follow_address("compare", runs="", reference="", repeat="Once", times="5", curves="Validation")

st.title("Compare runs")
warn_of_damage(mine)
offered = offered_runs(mine)
chosen = choose_runs(choices, offered)
with st.container(horizontal=True, vertical_alignment="bottom"):
    repeat = choose_one(
        st.segmented_control, "Train each", choices, "repeat", list(UNITS), required=True,
        help="A seed draws other images and starting weights. Folds cut the training images into parts, "
        "and validate on each in turn.",
    )  # fmt: skip
    times = repeats_control("How many", choices, "times", least=2) if UNITS[repeat] else 1
    curves = choose_one(st.segmented_control, "Curves", choices, "curves", list(CURVES), required=True)
    reference = choose_reference(choices, {key: offered[key][0] for key in chosen}) if chosen else ""
    if not mine:
        st.caption("Nothing is kept yet. Press **Keep** in the playground to add your own runs.", width=280)

try:
    wanted = repeated(dict(offered[key] for key in chosen), UNITS[repeat], times, reference)
except InputError as error:
    wanted = {}
    show_error(error)
runs = Runs("compare", to_train(wanted), background=True)


def draw() -> None:
    lines = updated(wanted, runs.run)
    runs.show_status()
    charts = overlay_charts(lines, CURVES[curves])
    with show_results("Comparison", lines, charts, summary(lines), reference, keyed=True):
        unseal_button(lines)


if wanted:
    runs.live(draw, every=0.4)

listing = st.expander(f"Kept runs ({len(mine)})", icon=":material/bookmarks:", key="kept", on_change="rerun")
if listing.open:
    with listing:
        show_kept(mine)
