"""The Altair specification of a learning-curve chart.

Everything that varies, the axes' ends and the markers too, travels in the data. So each specification is
built once, and the browser updates the chart in place, without flicker.
"""

from collections.abc import Iterable
from typing import Any

import altair as alt

from components.charts.chart import built_once, hover_over, line_legend, rows_with, spec_of

BLUE, ORANGE, GREY = "#3b82d6", "#e0701a", "#7d8290"  # legible on the light theme and on the dark
PURPLE, GREEN = "#9a62d6", "#2a9d8f"

# Column → name in the legend, colour, dash and opacity.
SERIES = {
    "train": ("Training", BLUE, [6, 3], 1.0),
    "val": ("Validation", ORANGE, [1, 0], 1.0),
    "base_train": ("Baseline training", BLUE, [6, 3], 0.3),
    "base_val": ("Baseline validation", ORANGE, [1, 0], 0.35),
    "printed_train": ("Keras’s training", PURPLE, [2, 2], 1.0),
    "printed_val": ("Keras’s validation", GREEN, [8, 3, 2, 3], 1.0),
}
LEGEND_NAMES = {column: look[0] for column, look in SERIES.items()} | {"base_val": "Baseline"}
_AS_SVG = {"embedOptions": {"renderer": "svg"}}  # the live picture reads the epoch from the hovered mark


@built_once
def curve_spec(
    title: str, percent: bool, columns: tuple[str, ...], large: bool, with_legend: bool
) -> dict[str, Any]:
    """Rows have `epoch` and either the `columns`, a marker (`best`, `span_end`) or an axis's `edge`."""
    size, number = (1.6 if large else 1), ".1%" if percent else ".3f"
    names, colours, dashes, opacities = zip(*(SERIES[column] for column in columns), strict=True)
    x = alt.X(
        "epoch:Q",
        title="Epoch",
        scale=alt.Scale(nice=False, zero=False),
        axis=alt.Axis(tickMinStep=1, tickCount=6, format=",d"),
    )

    def y(column: str) -> alt.Y:
        axis = alt.Axis(format=".0%" if percent else ",~r", tickCount=4, minExtent=34 * size)
        return alt.Y(f"{column}:Q", title=title, axis=axis, scale=alt.Scale(nice=False, zero=False))

    def style(values: tuple[Any, ...]) -> alt.Scale:
        return alt.Scale(domain=list(columns), range=list(values))

    legend = None
    if with_legend:
        legend = line_legend(labelExpr=f"{LEGEND_NAMES}[datum.label]", values=in_legend(columns), columns=3)
    faded = tuple(
        f"{colour}{round(255 * opacity):02x}" for colour, opacity in zip(colours, opacities, strict=True)
    )
    long = (
        alt.Chart()
        .transform_fold(list(reversed(columns)), as_=["series", "value"])
        .transform_filter("isValid(datum.value)")
    )
    colour = alt.Color("series:N", scale=style(faded), legend=legend)
    span, best = rows_with("span_end"), rows_with("best")
    hover = hover_over("epoch")
    tips = (
        f"isValid(datum.{column}) ? {{'{name}': format(datum.{column}, '{number}')}} : {{}}"
        for column, name in zip(columns, names, strict=True)
    )
    layers = [
        rows_with("edge").mark_point(opacity=0).encode(x, y("edge")),
        span.mark_rect(color=GREY, opacity=0.1).encode(x, x2="span_end:Q"),
        span.mark_text(align="right", baseline="top", dx=-4, y=4, color=GREY, fontSize=12 * size).encode(
            x="span_end:Q", text="label:N"
        ),
        rows_with("train", "val").mark_area(color=ORANGE, opacity=0.13).encode(x, y("train"), y2="val:Q"),
        long.mark_line(strokeWidth=2.2 * size).encode(
            x, y("value"), colour, alt.StrokeDash("series:N", scale=style(dashes), legend=legend)
        ),
        *(
            rows_with(column, "newest")
            .mark_circle(color=SERIES[column][1], size=35 * size, opacity=1)
            .encode(x, y(column))
            for column in ("train", "val")
        ),
        best.mark_point(color=ORANGE, size=110 * size, strokeWidth=2, opacity=1).encode(x, y("best")),
        best.mark_rule(color=GREY).encode(x, y("best"), y2="label_y:Q"),
        best.mark_text(
            align=alt.expr("datum.late ? 'right' : 'left'"),
            dx=alt.expr("datum.late ? -4 : 4"),
            color=GREY,
            fontSize=12 * size,
        ).encode(x, y("label_y"), text="note:N"),
        rows_with("hoverable")
        .transform_calculate(tip=f"merge({{Epoch: datum.epoch}}, {', '.join(tips)})")
        .mark_rule(color=GREY, strokeWidth=7)
        .encode(
            x,
            opacity=alt.when(hover).then(alt.value(0.25)).otherwise(alt.value(0.001)),
            tooltip="tip:N",
        )
        .add_params(hover),
    ]
    return spec_of(*layers) | {"config": text_sizes(size), "usermeta": _AS_SVG}


def in_legend(columns: Iterable[str]) -> list[str]:
    return [column for column in columns if column != "base_train"]  # one entry explains "faint"


def text_sizes(size: float) -> dict[str, Any]:
    return {
        "axis": {
            "labelFontSize": 12 * size,
            "titleFontSize": 13 * size,
            "titlePadding": 6,
            "labelPadding": 5,
        },
        "legend": {"labelFontSize": 13 * size, "labelLimit": 300, "padding": 0},
    }
