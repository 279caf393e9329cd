"""The CIFAR-10 recipes, trained at one size and compared."""

from functools import partial

import streamlit as st

from components.charts.overlay import overlay_charts
from components.compare.results import show_results
from components.session.address import Choices
from components.session.runs import Runs
from components.widgets.choices import choose_one
from components.widgets.controls import bound
from models.compare.findings import summary
from models.compare.repeats import queued, to_train, updated
from models.config.recipes import LADDER
from models.data.recipe_sizes import rung, to_fit

LADDER_CHOICES = {"ladder_size": "500", "ladder_epochs": "10", "rungs": ",".join(LADDER)}
_SIZES = (200, 500, 1000, 2000, 5000, 10_000, 50_000)
_EPOCHS = (2, 5, 10, 20, 40, 80)


def show_ladder(choices: Choices, dataset: str) -> None:
    """`choices` has those of `LADDER_CHOICES`."""
    chosen = choices.some_of("rungs", LADDER)
    with st.container(horizontal=True, gap="medium"):
        slider = partial(choose_one, st.select_slider, format_func="{:,}".format, width=220)
        size = slider("Training images", choices, "ladder_size", _SIZES)
        epochs = slider("Epochs, at most", choices, "ladder_epochs", _EPOCHS)
        bound(
            st.pills,
            "Rungs",
            chosen,
            choices.setter("rungs"),
            "rungs",
            options=LADDER,
            selection_mode="multi",
        )
    if not chosen:
        st.info("Choose at least one rung.")
        return
    rungs = {name: queued([to_fit(rung(name, dataset, size, epochs))]) for name in LADDER if name in chosen}
    experiments = to_train(rungs)
    runs = Runs("ladder", experiments, background=True, ask=True)

    def draw() -> None:
        runs.show_status()
        if any(run.history for run in runs.runs):
            lines = updated(rungs, runs.run)
            show_results("Ladder", lines, overlay_charts(lines), summary(lines), keyed=True)

    runs.live(draw, every=1)
    st.caption(
        f"One seed each, on the same {experiments[0].train_size:,} training images. Rungs differ in several "
        "settings at once, so no one remedy can take the credit. The order at a small size need not be the "
        "order at full size: the two heads use plain SGD, which takes thousands of steps to get going."
    )
