"""The curves of a history that a visitor brought."""

import streamlit as st

from components.charts.curves import show_chart
from models.diagnosis.history import History, Series, measured
from models.diagnosis.sketch import loss_range, thinned
from models.diagnosis.verdicts import Evidence
from models.words import figure


def show_history(history: History, evidence: Evidence) -> None:
    best, (_, top) = history.best_epoch, loss_range(history)
    losses = _drawn(history.loss, history.val_loss, best)
    charts = st.columns(2 if history.accuracy else 1)
    if any(loss > top for points in losses.values() for loss in points.values()) and st.toggle(
        f"Draw losses above {figure(top)} as {figure(top)}, to keep the rest readable", value=True
    ):
        losses = {name: {e: min(loss, top) for e, loss in points.items()} for name, points in losses.items()}
    with charts[0]:
        show_chart("Loss", losses, epochs=history.epochs, best=best, evidence=evidence)
    if history.accuracy:
        with charts[1]:
            shares = _drawn(history.accuracy, history.val_accuracy, best)
            show_chart(
                "Accuracy", shares, epochs=history.epochs, percent=True, best=best, best_label="lowest loss"
            )


def _drawn(train: Series, val: Series, best: int | None) -> dict[str, dict[int, float]]:
    """Both curves at the same epochs, so that the gap between them can be shaded."""
    curves = {"train": measured(train), "val": measured(val)}
    kept = {best, *thinned(curves["train"]), *thinned(curves["val"])}
    return {name: {e: v for e, v in points.items() if e in kept} for name, points in curves.items()}
