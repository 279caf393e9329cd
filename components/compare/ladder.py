"""The CIFAR-10 recipes, trained at one size and compared."""

import streamlit as st

from components.compare.overlay import show_comparison, show_overlay
from components.session.runs import Runs
from models.config.recipes import LADDER
from models.data.recipe_sizes import rung, to_fit

_SIZES = (200, 500, 1000, 2000, 5000, 10_000, 50_000)
_EPOCHS = (2, 5, 10, 20, 40, 80)


def show_ladder(dataset: str) -> None:
    kept: dict = {"persist_state": "session"}
    with st.container(horizontal=True, gap="medium"):
        size = st.select_slider(
            "Training images", _SIZES, 500, "{:,}".format, "ladder-size", width=220, **kept
        )
        epochs = st.select_slider("Epochs, at most", _EPOCHS, 10, key="ladder-epochs", width=220, **kept)
        chosen = st.pills("Rungs", LADDER, selection_mode="multi", default=LADDER, key="ladder-rungs", **kept)
    if not (names := [name for name in LADDER if name in chosen]):
        st.info("Choose at least one rung.")
        return
    experiments = [to_fit(rung(name, dataset, size, epochs)) for name in names]
    runs = Runs("ladder", experiments, background=True, ask=True)

    def draw() -> None:
        runs.show_status()
        named = dict(zip(names, runs.runs, strict=True))
        if any(run.history for run in named.values()):
            show_overlay(named)
            show_comparison(named)

    runs.live(draw, every=1)
    st.caption(
        f"One seed each, on the same {experiments[0].train_size:,} training images. Rungs differ in several "
        "settings at once, so no one remedy can take the credit. The order at a small size need not be the "
        "order at full size: the two heads use plain SGD, which takes thousands of steps to get going."
    )
