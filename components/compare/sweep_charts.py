"""A sweep as curves, for one setting, or as heat maps, for two."""

import math
from functools import lru_cache
from typing import Any

import altair as alt
import pyarrow as pa

from components.charts.chart import Chart, inert, rows_with, spec_of, top_legend
from components.charts.curve_specs import BLUE, GREY, ORANGE
from models.compare.repeats import METRICS, Lines, Repeats, show_estimate
from models.compare.sweep import Axis, Cell, Sweep
from models.stats import Estimate

Scale = tuple[str, tuple[str, ...]]  # an axis's title and labels
_TEXT = dict.fromkeys(("x", "y", "text", "note", "result"), pa.string())
_SCHEMA = pa.schema(_TEXT | dict.fromkeys(("val", "train", "low", "high", "edge", "shade"), pa.float64()))


def sweep_charts(sweep: Sweep, lines: Lines) -> list[Chart]:
    scales = [_scale(axis) for axis in sweep.axes]
    across = " and ".join(axis.setting.label for axis in sweep.axes)
    charts = []
    for measure in ("loss", "accuracy"):
        rows = [_row(sweep, cell, lines[cell.name], measure) for cell in sweep.cells]
        means = [row["val"] for row in rows if "val" in row]
        if len(scales) == 1:
            title = measure.capitalize()
            lowest = min((min(row["low"], row["train"]) for row in rows if "val" in row), default=0)
            edges = (0, 1) if measure == "loss" else (min(0.8, math.floor(10 * lowest) / 10), 1)
            rows += [{"edge": edge} for edge in edges]
            spec = _curve_spec(title, scales[0], sweep.axes[0].numeric)
        else:
            title = METRICS[f"val_{measure}"]
            for row in (row for row in rows if "val" in row):
                share = (row["val"] - min(means)) / (max(means) - min(means) or 1)
                row["shade"] = 1 - share if measure == "loss" else share
            spec = _heat_spec(title, *scales)
        table = pa.Table.from_pylist(rows, _SCHEMA)
        charts.append(Chart(title, f"{title} by {across}", spec, table, banded=len(scales) == 1))
    return charts


def _scale(axis: Axis) -> Scale:
    return axis.setting.label, tuple(map(inert, axis.labels.values()))


def _row(sweep: Sweep, cell: Cell, line: Repeats, measure: str) -> dict[str, Any]:
    labels = (inert(axis.labels[value]) for axis, value in zip(sweep.axes, cell.values, strict=True))
    row: dict[str, Any] = dict(zip("xy", labels, strict=False))
    metric = f"val_{measure}"
    val, train = line.estimate(metric), line.estimate(f"train_{measure}")
    row["result"] = inert(" ".join([show_estimate(val, metric), line.status]))
    if cell.obstacle:
        row["note"] = "impossible"
    elif line.failed:
        row["note"] = "failed"
    elif line.diverged:
        row["note"] = line.status.lower()
    elif val and train:
        values = line.values(metric)
        row |= {"val": val.mean, "train": train.mean, "low": min(values), "high": max(values)}
        row["text"] = show_estimate(Estimate(val.mean, 0, 1), metric)
    return row


@lru_cache(maxsize=32)
def _curve_spec(title: str, across: Scale, numeric: bool) -> dict[str, Any]:
    axis = alt.Axis(labelAngle=0, labelOverlap=True, grid=True)
    x = alt.X("x:O", title=across[0], scale=alt.Scale(type="point", domain=list(across[1])), axis=axis)

    def y(column: str) -> alt.Y:
        axis = alt.Axis(format=".0%" if title == "Accuracy" else "~g", tickCount=5)
        return alt.Y(f"{column}:Q", title=title, scale=alt.Scale(zero=False), axis=axis)

    def style(*values: Any) -> alt.Scale:
        return alt.Scale(domain=["train", "val"], range=list(values))

    names = "{train: 'Training', val: 'Validation'}[datum.label]"
    legend = top_legend(labelExpr=names)
    colour = alt.Color("set:N", scale=style(BLUE, ORANGE), legend=legend)
    both = rows_with("x").transform_fold(["train", "val"], as_=["set", "value"])
    dash = alt.ExprRef("datum.set == 'train' ? [6, 3] : [1, 0]")
    shape = alt.Shape("set:N", scale=style("square", "circle"), legend=legend)
    if numeric:
        spread = rows_with("x").mark_area(color=ORANGE, opacity=0.15)
        lines = [both.mark_line(strokeWidth=2.2, strokeDash=dash).encode(x, y("value"), colour)]
    else:
        spread, lines = rows_with("x").mark_rule(color=ORANGE, opacity=0.25, strokeWidth=12), []
    tips = [alt.Tooltip("x:N", title=across[0]), alt.Tooltip("result:N", title="Validation")]
    return spec_of(
        rows_with("edge").mark_point(opacity=0).encode(y("edge")),
        spread.encode(x, y("low"), y2="high:Q"),
        *lines,
        both.mark_point(filled=True, size=70, opacity=1).encode(x, y("value"), colour, shape, tooltip=tips),
        rows_with("note")
        .mark_text(angle=270, color=GREY, fontSize=13, dy=-9)
        .encode(x, text="note:N", tooltip=tips),
    )


@lru_cache(maxsize=32)
def _heat_spec(title: str, across: Scale, down: Scale) -> dict[str, Any]:
    x = alt.X("x:O", title=across[0], scale=alt.Scale(domain=list(across[1])), axis=alt.Axis(labelAngle=0))
    y = alt.Y(
        "y:O", title=down[0], scale=alt.Scale(domain=list(reversed(down[1]))), axis=alt.Axis(labelFlush=False)
    )
    tips = [alt.Tooltip("x:N", title=across[0]), alt.Tooltip("y:N", title=down[0])]
    tips.append(alt.Tooltip("result:N", title=title))
    shade = alt.Color("shade:Q", scale=alt.Scale(domain=[0, 1], range=["#e3eefa", "#17498c"]), legend=None)
    ink = alt.when(alt.datum.shade > 0.55).then(alt.value("white")).otherwise(alt.value("#14171f"))
    size: dict[str, Any] = {
        "fontSize": alt.ExprRef(f"min(13, width / {len(across[1])} / 3.6, height / {len(down[1])})")
    }
    cell: dict[str, Any] = {"width": alt.RelativeBandSize(0.97), "height": alt.RelativeBandSize(0.95)}
    spec = spec_of(
        alt.Chart().mark_rect(color=GREY, opacity=0.12, **cell).encode(x, y, tooltip=tips),
        rows_with("shade").mark_rect(**cell).encode(x, y, shade, tooltip=tips),
        rows_with("shade").mark_text(**size).encode(x, y, text="text:N", color=ink),
        rows_with("note").mark_text(color=GREY, **size).encode(x, y, text="note:N", tooltip=tips),
    )
    return spec | {"title": {"text": f"{title} (bluer is better)", "fontSize": 13, "anchor": "start"}}
