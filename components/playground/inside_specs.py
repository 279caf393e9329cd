"""The Altair specifications of the inside views' charts. Each is built once, without its data."""

from functools import lru_cache
from typing import Any, Literal

import altair as alt

from components.charts.chart import rows_with, spec_of
from components.charts.curve_specs import BLUE, GREY, ORANGE

Spec = dict[str, Any]
_STYLES: tuple[Any, ...] = ((ORANGE, [1, 0]), (BLUE, [6, 3]), ("#2a9d8f", [2, 2]), ("#9a62d6", [8, 3, 2, 3]))
_WHOLE = alt.Scale(domain=[0, 1])
_PERCENT = alt.Axis(format=".0%", tickCount=5)
_SETS = ("Validation", "Training")


@lru_cache(maxsize=32)
def histogram_spec(names: tuple[str, ...]) -> Spec:
    """Rows have `series`, `weight` and `share`."""
    x = alt.X("weight:Q", title="Weight").axis(format="~g", tickCount=4).scale(nice=False)
    y = alt.Y("share:Q", title="Share (square-root scale)").scale(type="sqrt")
    return _steps(x, y.axis(format="~%", values=[0, 0.01, 0.05, 0.1, 0.25, 0.5, 1]), names, "step")


@lru_cache(maxsize=8)
def memorisation_spec(names: tuple[str, ...]) -> Spec:
    """Rows have `series`, `epoch` and `share`, or else `marked` (an epoch) and its `note`."""
    lines = (
        rows_with("series")
        .mark_line(strokeWidth=2.2)
        .encode(
            alt.X("epoch:Q", title="Epoch", axis=alt.Axis(tickMinStep=1), scale=alt.Scale(nice=False)),
            alt.Y("share:Q", title="Share of those images", scale=_WHOLE, axis=_PERCENT),
            *_styles(names, columns=1),
            tooltip=["series:N", "epoch:Q", alt.Tooltip("share:Q", format=".0%")],
        )
    )
    marker = rows_with("marked").encode(x="marked:Q")
    note = marker.mark_text(align=alt.expr("datum.late ? 'right' : 'left'"), y=-8, color=GREY, fontSize=12)
    return spec_of(lines, marker.mark_rule(color=GREY), note.encode(text="note:N"))


@lru_cache(maxsize=2)
def confusion_spec(short_names: bool) -> Spec:
    """Rows have `label`, `answer`, `count`, `right`, and `shade` from 0 to 1."""
    down = alt.Axis(labelLimit=110, labelOverlap=False)
    across = alt.Axis(labelLimit=110, labelOverlap=False, labelAngle=0 if short_names else -45)
    cells = alt.Chart().encode(
        alt.X("answer:N", title="The network’s answer", sort=None, axis=across),
        alt.Y("label:N", title="True class", sort=None, axis=down),
        tooltip=["label:N", "answer:N", "count:Q"],
    )
    return spec_of(
        cells.mark_rect().encode(
            color=alt.when("datum.right").then(alt.value(BLUE)).otherwise(alt.value(ORANGE)),
            opacity=alt.Opacity("shade:Q", scale=alt.Scale(domain=[0, 1], range=[0.03, 0.7]), legend=None),
        ),
        cells.transform_filter("datum.count > 0")
        .mark_text(color=alt.expr("luminance(background) > 0.3 ? '#222' : '#eee'"))
        .encode(text="count:Q"),
    )


@lru_cache(maxsize=1)
def confidence_spec() -> Spec:
    """Rows have `series`, `edge` (where a band of confidence starts) and `share`."""
    x = alt.X("edge:Q", title="Confidence in its answer", scale=_WHOLE, axis=_PERCENT)
    y = alt.Y("share:Q", title="Share of the images", scale=_WHOLE, axis=_PERCENT)
    return _steps(x, y, _SETS, "step-after")


@lru_cache(maxsize=1)
def calibration_spec() -> Spec:
    """Rows have `series`, `confidence`, `accuracy` and `images`."""
    chart = alt.Chart().encode(
        alt.X("confidence:Q", title="Confidence in its answer", scale=_WHOLE, axis=_PERCENT),
        alt.Y("accuracy:Q", title="How often it is right", scale=_WHOLE, axis=_PERCENT),
    )
    colour, dash = _styles(_SETS)
    numbers = [alt.Tooltip(f"{name}:Q", format=".1%") for name in ("confidence", "accuracy")]
    return spec_of(
        alt.Chart(alt.sequence(0, 2, as_="confidence"))
        .transform_calculate(accuracy="datum.confidence")
        .mark_line(color=GREY, strokeWidth=1)
        .encode(x="confidence:Q", y="accuracy:Q"),
        chart.mark_line().encode(colour, dash),
        chart.mark_circle(opacity=0.8).encode(
            colour,
            alt.Size("images:Q", legend=None, scale=alt.Scale(range=[20, 400])),
            tooltip=["series:N", *numbers, "images:Q"],
        ),
    )


def _steps(x: alt.X, y: alt.Y, names: tuple[str, ...], interpolate: Literal["step", "step-after"]) -> Spec:
    chart, (colour, dash) = alt.Chart().encode(x, y.stack(None)), _styles(names)
    area = chart.mark_area(interpolate=interpolate, opacity=0.15).encode(colour)
    return spec_of(area, chart.mark_line(interpolate=interpolate).encode(colour, dash))


def _styles(names: tuple[str, ...], columns: int = 2) -> tuple[alt.Color, alt.StrokeDash]:
    """A colour and a dash for each series, in one legend."""
    legend = alt.Legend(
        title=None,
        orient="top",
        columns=columns,
        labelLimit=420,
        symbolType="stroke",
        symbolSize=300,
        symbolStrokeWidth=2.5,
        symbolOpacity=1,
    )
    shown = legend if len(names) > 1 else None
    colours, dashes = (alt.Scale(domain=list(names), range=list(each)) for each in zip(*_STYLES, strict=True))
    return (
        alt.Color("series:N", scale=colours, legend=shown),
        alt.StrokeDash("series:N", scale=dashes, legend=shown),
    )
