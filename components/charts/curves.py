"""Learning curves on the page."""

import itertools
import math
from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import streamlit as st

from components.charts.curve_specs import LEGEND_NAMES, SERIES, curve_spec, in_legend
from models.diagnosis.diagnosis import diagnose_run
from models.diagnosis.verdicts import Evidence
from models.results import Run

Series = Mapping[int, float]  # epoch → value; epochs may be missing
_AXIS_ENDS = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)
# Heights for the best epoch's label on a loss chart and on an accuracy chart, where curves seldom are.
# The top of a loss chart belongs to the evidence's label.
_LOSS_LABEL_HEIGHTS, _ACCURACY_LABEL_HEIGHTS = (0.75, 0.6, 0.12), (0.35, 0.1, 0.88)


def show_chart(
    title: str,
    series: Mapping[str, Series],
    *,
    epochs: int,
    percent: bool = False,
    at_least: float = 0.0,
    fitted: bool = False,
    best: int | None = None,
    best_label: str = "best",
    evidence: Evidence | None = None,
    height: int = 300,
    large: bool = False,
    legend: bool = True,
) -> None:
    """`series` has "train", "val" and any others of `curve_specs.SERIES`. The y axis reaches `at_least`, and
    grows in a few large steps. One of percentages starts at 0, unless it is `fitted` to the curves."""
    series = {name: {e: v for e, v in points.items() if math.isfinite(v)} for name, points in series.items()}
    values = [value for points in series.values() for value in points.values()]
    top = 1.0 if percent else _axis_end(max([at_least, *values]))
    bottom = _percent_start(values) if percent and fitted else min([0, *values])
    drawn = sorted({epoch for points in series.values() for epoch in points})
    extra: list[dict[str, float | str]] = [
        {"epoch": 0, "edge": bottom},
        {"epoch": max([epochs, *drawn[-1:]]), "edge": top},
    ]
    if best in series["val"]:
        late = best > epochs / 2
        first = best - epochs / 3 if late else best  # the label is about a third of the chart wide
        beneath = [v for each in series.values() for e, v in each.items() if 0 <= e - first <= epochs / 3]
        shares = _ACCURACY_LABEL_HEIGHTS if percent else _LOSS_LABEL_HEIGHTS
        heights = [bottom + (top - bottom) * share for share in shares]
        label_y = _clear_height(heights, beneath, (top - bottom) / 15)
        marker = {"epoch": best, "best": series["val"][best], "label_y": label_y, "late": late}
        extra.append({**marker, "note": f"{best_label}: epoch {best:,}"})
    if evidence and evidence.last > evidence.first:
        extra.append({"epoch": evidence.first, "span_end": evidence.last, "label": evidence.label})
    newest = max(series["train"], default=0)
    columns = {name: [points.get(epoch) for epoch in drawn] for name, points in series.items()}
    columns |= {
        "epoch": [*drawn],
        "hoverable": [1] * len(drawn),
        "newest": [1 if epoch == newest else None for epoch in drawn],
    }
    table = {}
    for name in (*columns, "edge", "best", "label_y", "late", "span_end", "note", "label"):
        cells = [*columns.get(name, [None] * len(drawn)), *(row.get(name) for row in extra)]
        table[name] = pa.array(cells, pa.string()) if name in ("note", "label") else np.array(cells, float)
    spec = curve_spec(title, percent, tuple(series), large, legend)
    alt = f"{title} by epoch, for training and for validation"
    st.vega_lite_chart(pa.table(table), spec, height=height, alt=alt)


def show_run_chart(
    run: Run,
    metric: str,
    baseline: Run | None = None,
    *,
    printed: bool = False,
    height: int = 300,
    large: bool = False,
    legend: bool = True,
) -> None:
    """`metric` is "loss" or "accuracy". `printed` adds the curves that Keras's `fit` would have printed."""
    if legend and baseline and not baseline.history:
        baseline = None
    show_chart(
        "Loss (lower is better)" if metric == "loss" else "Accuracy",
        _series(run, metric, baseline, printed),
        epochs=run.experiment.epochs,
        percent=metric == "accuracy",
        fitted=True,
        best=run.best.epoch if run.best and len(run.history) > 2 else None,
        best_label="lowest loss",
        evidence=diagnose_run(run).evidence if metric == "loss" and run.history and not run.active else None,
        height=height,
        large=large,
        legend=legend,
    )


def show_curves(run: Run, baseline: Run | None = None, *, height: int = 300, large: bool = False) -> None:
    """Loss and accuracy side by side."""
    for column, metric in zip(st.columns(2), ("loss", "accuracy"), strict=True):
        with column:
            show_run_chart(run, metric, baseline, height=height, large=large)


def show_legend(run: Run, baseline: Run, *, printed: bool) -> None:
    """For charts that have none of their own, which the browser can keep as a baseline comes and goes."""
    entries = ""
    for column in in_legend(_series(run, "loss", baseline if baseline.history else None, printed)):
        _, colour, dash, opacity = SERIES[column]
        ends = itertools.accumulate(dash)
        stops = ", ".join(f"{'#0000' if i % 2 else colour} 0 {end}px" for i, end in enumerate(ends))
        stroke = f"background: repeating-linear-gradient(90deg, {stops}); opacity: {opacity}"
        entries += f'<span><i style="{stroke}"></i>{LEGEND_NAMES[column]}</span>'
    st.html(f'<div class="curve-legend">{entries}</div>')


def _series(run: Run, metric: str, baseline: Run | None, printed: bool) -> dict[str, Series]:
    sources: list[tuple[str, Run, str]] = [("train", run, "train"), ("val", run, "val")]
    if baseline:
        sources += [("base_train", baseline, "train"), ("base_val", baseline, "val")]
    if printed:
        sources.append(("printed_train", run, "keras"))
    if printed and metric == "loss":
        sources.append(("printed_val", run, "keras_val"))
    return {
        name: {e.epoch: getattr(e, f"{kind}_{metric}") for e in each.history} for name, each, kind in sources
    }


def _clear_height(heights: list[float], taken: list[float], room: float) -> float:
    """The first height with `room` around it, or else the one with the most."""
    return max(heights, key=lambda height: min([room, *(abs(height - value) for value in taken)]))


def _percent_start(values: list[float]) -> float:
    """The multiple of 20% at or below them all."""
    return min(4, math.floor(5 * min(values, default=0))) / 5


def _axis_end(highest: float) -> float:
    scale = 10.0 ** math.floor(math.log10(highest)) if highest > 0 else 1
    return next((end * scale for end in _AXIS_ENDS if end * scale >= highest), highest)
