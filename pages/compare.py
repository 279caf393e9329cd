"""Kept runs, a sweep, the remedies or the recipes' ladder, in one chart and one table."""

import streamlit as st

from components.compare.kept_list import show_kept, warn_of_damage
from components.compare.results import choose_chart, show_results
from components.compare.run_choice import compare_kept, include_newly_kept
from components.compare.trials import compare_ladder, compare_remedies, compare_sweep
from components.fix.download import offer_download
from components.session import state
from components.session.address import follow_address
from components.session.runs import Runs
from components.session.visitor import current_visitor
from components.text import show_error
from components.widgets.all_settings import show_all_settings
from components.widgets.choices import choose_one
from models.config.recipes import CIFAR
from models.errors import InputError
from models.storage import kept

LABELS = {"kept": "Kept runs", "sweep": "Sweep", "remedies": "Remedies", "ladder": "Recipes"}
COMPARE = {
    "kept": compare_kept,
    "sweep": compare_sweep,
    "remedies": compare_remedies,
    "ladder": compare_ladder,
}

mine = kept.owned_by(current_visitor().id)
include_newly_kept(mine)
# The defaults are empty, so that the address names only what was chosen.
choices = follow_address(
    "compare", what="", chart="", measure="", curves="", runs="", reference="", repeat="", times="",
    vary="", values="", vary2="", values2="", seeds="", rungs="", images="", most_epochs="",
)  # fmt: skip

with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    st.title("Compare", anchor=False, width="content")
    what = choose_one(
        st.segmented_control, "What to compare", choices, "what", list(LABELS),
        format_func=LABELS.get, required=True, label_visibility="collapsed",
    )  # fmt: skip
warn_of_damage(mine)

with st.container(horizontal=True, vertical_alignment="bottom"):
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    options = st.popover("Options", icon=":material/settings:")
try:
    with controls:
        comparison = COMPARE[what](choices, options)
except InputError as error:
    Runs(what, [], background=True)
    show_error(error)
else:
    chart = choose_chart(comparison, choices, options)
    comparison.runs.live(lambda: show_results(comparison, chart))

if what == "kept":
    listing = st.expander(
        f"Kept runs ({len(mine)})", icon=":material/bookmarks:", key="kept", on_change="rerun"
    )
    if listing.open:
        with listing:
            show_kept(mine)
elif what == "ladder":
    offer_download(CIFAR, on_ready=state.move_to)
else:
    show_all_settings(state.current_experiment(), "compare-base")
