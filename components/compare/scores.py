"""Final scores: each with its margin, or as a grid for a sweep of two settings."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import altair as alt
import pyarrow as pa

from components.charts.chart import HEIGHT, UNWRAP, Chart, inert, rows_with, spec_of, top_legend, wrapped
from components.charts.curve_specs import BLUE, GREY, ORANGE
from models.compare.findings import rankable
from models.compare.repeats import METRICS, Lines, Repeats, show_estimate
from models.compare.sweep import Sweep
from models.stats import Estimate

Scale = tuple[str, tuple[str, ...]]  # an axis's title and labels
_TEXT = dict.fromkeys(("name", "second", "kind", "text", "note", "result"), pa.string())
_NUMBERS = ("rank", "score", "training", "low", "high", "reference", "edge", "shade")
_SCHEMA = pa.schema(_TEXT | dict.fromkeys(_NUMBERS, pa.float64()))
_KINDS = {
    "Validation": (ORANGE, "circle"),
    "Training": (BLUE, "square"),
    "Too close to call": (GREY, "diamond"),
}
_TIPS = [alt.Tooltip("result:N", title="Score")]


def scores_chart(
    lines: Lines, reference: str, measure: str, parts: Sequence[str], sweep: Sweep | None = None
) -> Chart:
    """A row for each line, or a sweep's values from left to right.

    A bar is the margin of the difference from the reference, since lines share their seeds and images:
    their own margins would overlap where the difference is clear.
    """
    metric, against = f"{parts[0]}_{measure}", lines[reference]
    kind = "Training" if parts[0] == "train" else "Validation"
    labels, across = {name: name for name in lines}, ""
    if sweep and sweep.axes[0].numeric:
        across = sweep.axes[0].setting.label
        named = {cell.values[0]: cell.name for cell in sweep.cells}
        labels = {named[value]: label for value, label in sweep.axes[0].labels.items()}
    rows: list[dict[str, Any]] = []
    for rank, (name, label) in enumerate(labels.items()):
        line = lines[name]
        row: dict[str, Any] = {"name": wrapped(label), "rank": rank, "kind": kind} | _score(line, metric)
        if "score" in row and len(parts) > 1:
            row["training"] = _score(line, f"train_{measure}")["score"]
        if name == reference and rankable(lines):
            row["reference"] = row.get("score")
        elif line.complete and against.complete:
            difference = line.minus(against, metric)
            if difference and math.isfinite(difference.margin):
                row |= {"low": row["score"] - difference.margin, "high": row["score"] + difference.margin}
                row["kind"] = "Too close to call" if difference.within_noise else kind
        rows.append(row)

    # The axis ends on round figures, so that it seldom moves while scores come in.
    step = 0.05 if measure == "accuracy" else 0.5
    drawn = [row[column] for row in rows for column in ("score", "training") if column in row] or [0, 1]
    edges = [{"edge": step * math.floor(min(drawn) / step)}, {"edge": step * math.ceil(max(drawn) / step)}]
    title = METRICS[metric] if len(parts) == 1 else measure.capitalize()
    kinds = (kind, "Training") if len(parts) > 1 else (kind,)
    height = HEIGHT if across else max(HEIGHT, 90 + len(rows) * max(_room(row["name"]) for row in rows))
    note = ""
    if any("low" in row for row in rows):
        note = f"The dashed line is “{reference}”, and a bar is the 95% margin of the difference from it."
    spec = _scores_spec(title, measure == "accuracy", kinds, across)
    table = pa.Table.from_pylist(rows + edges, _SCHEMA)
    return Chart(title, f"{title} of each run, with margins", spec, table, note=note, height=height)


def grid_chart(sweep: Sweep, lines: Lines, metric: str) -> Chart:
    rows: list[dict[str, Any]] = []
    for cell in sweep.cells:
        labels = (inert(axis.labels[value]) for axis, value in zip(sweep.axes, cell.values, strict=True))
        rows.append(dict(zip(("name", "second"), labels, strict=True)) | _score(lines[cell.name], metric))
    scored = [row for row in rows if "score" in row]
    scores = [row["score"] for row in scored]
    for row in scored:
        share = (row["score"] - min(scores)) / (max(scores) - min(scores) or 1)
        row["shade"] = 1 - share if metric.endswith("loss") else share
    across, down = ((axis.setting.label, tuple(map(inert, axis.labels.values()))) for axis in sweep.axes)
    title, table = METRICS[metric], pa.Table.from_pylist(rows, _SCHEMA)
    return Chart(title, f"{title} by {across[0]} and {down[0]}", _grid_spec(title, across, down), table)


def _score(line: Repeats, metric: str) -> dict[str, Any]:
    """The mean, or a note on why there is none."""
    found = line.estimate(metric)
    row = {"result": inert(f"{show_estimate(found, metric)} {line.status}")}
    if line.failed:
        return row | {"note": "Impossible" if line.status.startswith("Impossible") else "Failed"}
    if line.diverged or not found:
        return row | {"note": line.status}
    return row | {"score": found.mean, "text": show_estimate(Estimate(found.mean, 0), metric)}


def _room(label: str) -> int:
    return 24 + 14 * label.count("\n")


@lru_cache(maxsize=64)
def _scores_spec(title: str, percent: bool, kinds: tuple[str, ...], across: str) -> dict[str, Any]:
    """With the name of a setting `across` it, the scores go upwards and are joined."""
    along, value = ("x", "y") if across else ("y", "x")
    labels = {"labelAngle": 0, "labelOverlap": bool(across), "labelFlush": False, "labelFontSize": 13}
    axis = labels | {"labelExpr": UNWRAP, "labelLimit": 0, "grid": True}
    order = {"field": "rank", "op": "min"}
    place = {along: {"field": "name", "type": "ordinal", "title": across, "sort": order, "axis": axis}}

    def at(column: str) -> dict[str, Any]:
        axis = {"format": ".1~%" if percent else "~g", "tickCount": 5, "grid": True}
        scale = {"zero": False, "nice": False, "padding": 12}
        return {
            value: {"field": column, "type": "quantitative", "title": title, "scale": scale, "axis": axis}
        }

    colours, shapes = zip(*_KINDS.values(), strict=True)
    legend = top_legend(values=[*kinds, "Too close to call"])
    colour = alt.Color("kind:N", scale=alt.Scale(domain=list(_KINDS), range=colours), legend=legend)
    shape = alt.Shape("kind:N", scale=alt.Scale(domain=list(_KINDS), range=shapes), legend=legend)
    named, scored, training = rows_with("name"), rows_with("score"), rows_with("training")
    joined = [
        named.mark_line(color=ORANGE if kinds[0] == "Validation" else BLUE).encode(**place, **at("score")),
        named.mark_line(color=BLUE, strokeDash=[6, 3]).encode(**place, **at("training")),
    ]
    return spec_of(
        rows_with("edge").mark_point(opacity=0).encode(**at("edge")),
        rows_with("reference").mark_rule(color=GREY, strokeDash=[4, 4]).encode(**at("reference")),
        *(joined if across else []),
        rows_with("low")
        .mark_rule(strokeWidth=2.5)
        .encode(colour, **place, **at("low"), **{f"{value}2": "high"}),
        training.mark_square(color=BLUE, size=70, opacity=1).encode(**place, **at("training")),
        scored.mark_point(filled=True, size=130, opacity=1).encode(
            colour, shape, **place, **at("score"), tooltip=_TIPS
        ),
        rows_with("note")
        .mark_text(color=GREY, fontSize=13, angle=270 if across else 0)
        .encode(**place, text="note:N", tooltip=_TIPS),
    )


@lru_cache(maxsize=32)
def _grid_spec(title: str, across: Scale, down: Scale) -> dict[str, Any]:
    x = alt.X("name:O", title=across[0], scale=alt.Scale(domain=across[1]), axis=alt.Axis(labelAngle=0))
    y = alt.Y(
        "second:O", title=down[0], scale=alt.Scale(domain=down[1][::-1]), axis=alt.Axis(labelFlush=False)
    )
    shade = alt.Color("shade:Q", scale=alt.Scale(domain=[0, 1], range=["#e3eefa", "#17498c"]), legend=None)
    ink = alt.when(alt.datum.shade > 0.55).then(alt.value("white")).otherwise(alt.value("#14171f"))
    size: dict[str, Any] = {
        "fontSize": alt.ExprRef(f"min(13, width / {len(across[1])} / 5, height / {len(down[1])})")
    }
    cell: dict[str, Any] = {"width": alt.RelativeBandSize(0.97), "height": alt.RelativeBandSize(0.95)}
    spec = spec_of(
        alt.Chart().mark_rect(color=GREY, opacity=0.12, **cell).encode(x, y, tooltip=_TIPS),
        rows_with("shade").mark_rect(**cell).encode(x, y, shade, tooltip=_TIPS),
        rows_with("shade").mark_text(**size).encode(x, y, text="text:N", color=ink),
        rows_with("note").mark_text(color=GREY, **size).encode(x, y, text="note:N", tooltip=_TIPS),
    )
    return spec | {"title": {"text": f"{title} (bluer is better)", "fontSize": 13, "anchor": "start"}}
