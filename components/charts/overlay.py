"""Learning curves of several runs in one chart."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any
from urllib.parse import quote

import altair as alt
import numpy as np
import pyarrow as pa

from components.charts.chart import (
    HEIGHT,
    UNWRAP,
    Chart,
    hover_over,
    line_legend,
    rows_with,
    spec_of,
    wrapped,
)
from components.charts.curve_specs import BLUE, GREEN, GREY, ORANGE, PURPLE
from models.compare.repeats import METRICS, Lines, Repeats

Style = tuple[str, tuple[int, ...]]
_COLOURS = (ORANGE, BLUE, GREEN, "#d6457f", PURPLE, "#a8931a", GREY, "#1fa8c9", "#a5684a", "#5fa83a")
_DASHES = ((1, 0), (7, 3), (2, 2), (9, 3, 2, 3), (13, 4), (4, 4), (7, 2, 2, 2, 2, 2))
MOST_LINES = len(_COLOURS) * len(_DASHES)  # before a style repeats
_MOST_POINTS = 200  # on one line


def style(index: int) -> Style:
    return _COLOURS[index % len(_COLOURS)], _DASHES[index % len(_DASHES)]


def line_sample(index: int) -> str:
    """The address of a small picture of that line's colour and dash."""
    colour, dash = style(index)
    dashes = " ".join(map(str, dash))
    return "data:image/svg+xml," + quote(
        '<svg xmlns="http://www.w3.org/2000/svg" width="36" height="24">'
        f'<path d="M0 12H36" stroke="{colour}" stroke-width="3" stroke-dasharray="{dashes}"/>'
        "</svg>"
    )


def overlay_chart(lines: Lines, measure: str, parts: Sequence[str] = ("val",)) -> Chart:
    """`parts` holds "val", "train" or both; the second is drawn faintly."""
    title = METRICS[f"{parts[0]}_{measure}"]
    if len(parts) > 1:
        title += " (training is faint)"
    curves = [
        (wrapped(name), line, f"{part}_{measure}", part != parts[0])
        for part in parts
        for name, line in lines.items()
    ]
    return _chart(title, curves)


def run_charts(line: Repeats) -> list[Chart]:
    """Training against validation, for a line by itself."""
    return [
        _chart(
            m.capitalize(), [("Validation", line, f"val_{m}", False), ("Training", line, f"train_{m}", False)]
        )
        for m in ("loss", "accuracy")
    ]


def _chart(title: str, curves: list[tuple[str, Repeats, str, bool]]) -> Chart:
    percent = curves[0][2].endswith("accuracy")
    values = [line.curves(metric) for _, line, metric, _ in curves]
    # A diverged run leaves the chart, where it would flatten every other line.
    finished = [v for v, (_, line, _, _) in zip(values, curves, strict=True) if line.scored]
    ceiling = max([20.0, *(float(v.max()) for v in finished)])
    last = max(line.experiment.epochs for _, line, _, _ in curves)
    rows: dict[str, list[Any]] = {"epoch": [0, last], "edge": [0.0, 1.0 if percent else 2.5]}
    rows |= {name: [None, None] for name in ("name", "faint", "mean", "low", "high")}
    for (name, _, _, faint), each in zip(curves, values, strict=True):
        drawn = np.flatnonzero((each <= ceiling).all(0))
        drawn = drawn[np.linspace(0, len(drawn) - 1, min(len(drawn), _MOST_POINTS)).round().astype(int)]
        each, nothing = each[:, drawn], [None] * len(drawn)
        banded = len(each) > 1 and not faint
        rows["epoch"] += (drawn + 1).tolist()
        rows["edge"] += nothing
        rows["name"] += [name] * len(drawn)
        rows["faint"] += [faint] * len(drawn)
        rows["mean"] += each.mean(0).tolist()
        rows["low"] += each.min(0).tolist() if banded else nothing
        rows["high"] += each.max(0).tolist() if banded else nothing
    kinds = {"name": pa.string(), "faint": pa.bool_()}
    table = pa.table({name: pa.array(cells, kinds.get(name, pa.float64())) for name, cells in rows.items()})
    names = tuple(dict.fromkeys(name for name, *_ in curves))
    # A long legend would crowd out the curves on the page, where the table has the same key.
    legend_lines = sum(1 + name.count("\n") for name in names)
    legend_fits = legend_lines <= 18
    spec = partial(_spec, title, percent, names)
    description = f"{title} by epoch, in {len(names)} lines"
    note = "A band runs from the lowest repeat to the highest." if any(len(v) > 1 for v in values) else ""
    height = HEIGHT + 8 * legend_lines if legend_fits else HEIGHT
    return Chart(title, description, spec(legend_fits), table, partial(spec, True), note, height)


@lru_cache(maxsize=64)
def _spec(title: str, percent: bool, names: tuple[str, ...], with_legend: bool) -> dict[str, Any]:
    colours, dashes = zip(*map(style, range(len(names))), strict=True)
    label_width = 7 * max(len(part) for name in names for part in name.splitlines())
    legend = line_legend(
        columns=alt.ExprRef(f"max(1, floor(((containerSize()[0] || 680) - 50) / {label_width + 45}))"),
        labelExpr=UNWRAP,
        labelLimit=0,
        symbol_size=500,
        symbolOpacity=1,
        symbolLimit=0,
    )
    shown = legend if with_legend else None
    colour = alt.Color("name:N", scale=alt.Scale(domain=list(names), range=list(colours)), legend=shown)
    x = alt.X(
        "epoch:Q", title="Epoch", scale=alt.Scale(nice=False), axis=alt.Axis(tickMinStep=1, format=",d")
    )

    def y(column: str) -> alt.Y:
        return alt.Y(
            f"{column}:Q", title=title, axis=alt.Axis(format=".0%" if percent else "~g", tickCount=5)
        )

    hover = hover_over("name")
    return spec_of(
        rows_with("edge").mark_point(opacity=0).encode(x, y("edge")),
        rows_with("low").mark_area(opacity=0.15).encode(x, y("low"), colour, y2="high:Q"),
        rows_with("mean")
        .mark_line(opacity=alt.ExprRef("datum.faint ? 0.35 : 1"))
        .encode(
            x,
            y("mean"),
            colour,
            alt.StrokeDash("name:N", scale=alt.Scale(domain=list(names), range=list(dashes)), legend=shown),
            detail="faint:N",
            strokeWidth=alt.when(hover)
            .then(alt.value(4.5))
            .otherwise(alt.value(2.2 if len(names) <= 12 else 1.4)),
            tooltip=alt.Tooltip("name:N", title="Run"),
        )
        .add_params(hover),
    )
