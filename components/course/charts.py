"""The Altair chart of each kind of figure."""

import math
from collections.abc import Iterable, Mapping
from functools import singledispatch
from typing import Any

import altair as alt
import numpy as np
from PIL import Image

from components.charts.chart import line_legend, top_legend
from components.charts.curve_specs import BLUE, GREEN, GREY, ORANGE, PURPLE
from components.widgets.previews import address
from models.lessons.figures import Bars, Dots, Figure, Histogram, Lines, Plane, Strips, Units

Chart = alt.Chart | alt.LayerChart | alt.FacetChart
RED = "#d6405c"
FAMILIAR = {"Training": (BLUE, [6, 3]), "Validation": (ORANGE, [1, 0]), "Test": (GREEN, [1, 0])}
FAMILIAR["New points"] = FAMILIAR["Validation"]
_OTHERS = ((PURPLE, [2, 2]), (GREEN, [1, 0]), (GREY, [8, 3, 2, 3]), (RED, [6, 3]))
_BINS = 61


@singledispatch
def chart(figure: Figure, size: float) -> Chart:
    """`size` scales the marks and their labels."""
    raise TypeError(f"{type(figure).__name__} is not a chart")


@chart.register
def _lines(figure: Lines, size: float) -> Chart:
    rows = [
        {"series": name, "x": x, "y": y} for name, points in figure.series.items() for x, y in points.items()
    ]
    places = sorted({x for points in figure.series.values() for x in points})
    names, others = list(figure.series), iter(_OTHERS)
    colours, dashes = zip(*(FAMILIAR.get(name) or next(others) for name in names), strict=True)
    few, percent = len(places) < 9, figure.top == 1
    legend = line_legend(labelLimit=300, symbolOpacity=1, columns=2)
    x = alt.X(
        "x:Q",
        title=figure.x,
        scale=alt.Scale(type="log" if figure.log_x else "linear", nice=False, zero=False),
        axis=alt.Axis(values=places if few else alt.Undefined, format=",d", tickMinStep=1, tickCount=8),
    )
    y = alt.Y(
        "y:Q",
        title=figure.y,
        scale=alt.Scale(domain=[figure.bottom, figure.top], nice=False)
        if figure.top
        else alt.Scale(zero=True),
        axis=alt.Axis(format=".0%" if percent else "~g", tickCount=5),
    )
    base = _rows(rows).encode(
        x, y, alt.Color("series:N", scale=alt.Scale(domain=names, range=colours), legend=legend)
    )
    dash = alt.StrokeDash("series:N", scale=alt.Scale(domain=names, range=dashes), legend=legend)
    tip = [
        alt.Tooltip("x:Q", title=figure.x),
        alt.Tooltip("y:Q", title=figure.y, format=".1%" if percent else ".3~g"),
    ]
    dots = base.mark_circle(size=45 * size, opacity=1 if few else 0.001, clip=not few)
    return alt.layer(
        base.mark_line(strokeWidth=2.2 * size, clip=True).encode(dash),
        dots.encode(alt.Color("series:N", legend=legend), tooltip=tip),
        *_marks(figure.marks, size, low=percent),
    )


@chart.register
def _bars(figure: Bars, size: float) -> Chart:
    rows = [
        {"name": name, "x": value, "text": format(value, figure.format).replace("-", "−")}
        | {"colour": ORANGE if name == figure.chosen else BLUE}
        for name, value in figure.values.items()
    ]
    values = [0, *figure.values.values()]
    ends = [min(values) * 1.1, figure.top or max(values) * 1.25]
    axis = alt.Axis(format=".0%" if "%" in figure.format else ",~r", tickCount=4)
    x = alt.X("x:Q", title=figure.x, scale=alt.Scale(domain=ends, nice=False), axis=axis)
    base = _rows(rows).encode(_names())
    labels = base.transform_calculate(x="max(0, datum.x)")
    return alt.layer(
        base.mark_bar().encode(x, alt.Color("colour:N", scale=None)),
        labels.mark_text(align="left", dx=4, color=GREY, fontSize=13 * size).encode(x, text="text:N"),
    )


@chart.register
def _dots(figure: Dots, size: float) -> Chart:
    rows = [
        {"name": name, "x": value, "offset": (index * 0.618 + 0.5) % 1}
        for name, values in figure.rows.items()
        for index, value in enumerate(values)
    ]
    x = alt.X("x:Q", title=figure.x, scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format=".0%", tickCount=5))
    offset = alt.YOffset("offset:Q", scale=alt.Scale(domain=[-0.6, 1.6]))
    dots = _rows(rows).mark_circle(size=70 * size, color=ORANGE, opacity=0.7)
    tip = alt.Tooltip("x:Q", title=figure.x, format=".1%")
    return alt.layer(dots.encode(x, _names(), offset, tip), *_marks(figure.marks, size))


@chart.register
def _histogram(figure: Histogram, size: float) -> Chart:
    reach = figure.reach
    counts, edges = np.histogram(figure.values.clip(-reach, reach), _BINS, (-reach, reach))
    rows = [
        {"x": edges[i], "end": edges[i + 1], "y": int(n), "floor": 0.5} for i, n in enumerate(counts) if n
    ]
    powers = [10**power for power in range(math.ceil(math.log10(figure.values.size)) + 1)]
    return (
        _rows(rows)
        .mark_rect(color=BLUE)
        .encode(
            alt.X("x:Q", title=figure.x, scale=alt.Scale(domain=[-reach, reach], nice=False)),
            alt.Y(
                "y:Q",
                title="How many (log scale)",
                scale=alt.Scale(type="log", domain=[0.5, figure.values.size], nice=False),
                axis=alt.Axis(values=powers, format=",d"),
            ),
            x2="end:Q",
            y2="floor:Q",
        )
    )


@chart.register
def _strips(figure: Strips, size: float) -> Chart:
    rows = []
    for name, stretches in figure.rows.items():
        start = 0.0
        for use, length in stretches:
            rows.append({"name": name, "use": use, "x": start, "end": (start := start + length)})
    uses = list(dict.fromkeys(str(row["use"]) for row in rows))
    colours = alt.Scale(domain=uses, range=[FAMILIAR[use][0] for use in uses])
    base = _rows(rows).encode(_names())
    return alt.layer(
        base.mark_bar(stroke="white", strokeWidth=1).encode(
            alt.X("x:Q", title=figure.x, axis=alt.Axis(tickCount=5)),
            alt.Color("use:N", scale=colours, legend=top_legend(labelLimit=300)),
            x2="end:Q",
        ),
        base.transform_calculate(
            x="(datum.x + datum.end) / 2",
            text="datum.use == 'Training' ? '' : datum.use == 'Test' ? 'Test' : 'Val.'",
        )
        .mark_text(color="white", fontSize=12 * size)
        .encode(x="x:Q", text="text:N"),
    )


@chart.register
def _units(figure: Units, size: float) -> Chart:
    rows = [
        {"name": name, "unit": unit, "output": float(np.nan_to_num(output)), "dropped": math.isnan(output)}
        for name, outputs in figure.rows.items()
        for unit, output in enumerate(outputs, 1)
    ]
    base = _rows(rows).encode(
        alt.X("unit:O", title="Unit", axis=alt.Axis(labelAngle=0, labelOverlap=True)), _names()
    )
    area = alt.Size("output:Q", scale=alt.Scale(range=[12, 300 * size]), legend=None)
    return alt.layer(
        base.transform_filter("!datum.dropped").mark_circle(color=BLUE, opacity=1).encode(area),
        base.transform_filter("datum.dropped").mark_text(text="×", color=RED, fontSize=20 * size),
    )


@chart.register
def _plane(figure: Plane, size: float) -> Chart:
    missed = np.zeros(len(figure.points), bool) if figure.missed is None else figure.missed
    rows = [
        {"x": x, "y": y, "shape": "triangle-up" if label else "circle", "missed": bool(wrong)}
        | {"colour": GREEN if label else PURPLE}
        for (x, y), label, wrong in zip(figure.points, figure.labels, missed, strict=True)
    ]
    scale = alt.Scale(domain=[-1.03, 1.03], nice=False)
    place = alt.X("x:Q", scale=scale, axis=None), alt.Y("y:Q", scale=scale, axis=None)
    backdrop = _rows([{"x": -1, "y": -1, "end": 1, "url": address(tinted_regions(figure))}])
    points = _rows(rows).encode(*place)
    return alt.layer(
        backdrop.mark_image(aspect=False).encode(*place, x2="end:Q", y2="end:Q", url="url:N"),
        points.mark_point(filled=True, size=60 * size, opacity=1).encode(
            alt.Shape("shape:N", scale=None), alt.Color("colour:N", scale=None)
        ),
        points.transform_filter("datum.missed").mark_point(
            color=RED, size=230 * size, strokeWidth=1.5, opacity=1
        ),
    )


def tinted_regions(figure: Plane) -> Image.Image:
    """Each side tinted by the share of models that chose it, with every model's boundary as a line."""
    regions = np.array(figure.regions)
    share = regions.mean(0)[..., None]
    tints = np.array([[*bytes.fromhex(colour[1:]), 45] for colour in (PURPLE, GREEN)])
    pixels = (1 - share) * tints[0] + share * tints[1]
    edges = (regions[:, 1:, 1:] != regions[:, :-1, 1:]) | (regions[:, 1:, 1:] != regions[:, 1:, :-1])
    edge = edges.any(0)
    pixels[1:, 1:][edge] = pixels[:-1, :-1][edge] = [*bytes.fromhex(GREY[1:]), 255]
    return Image.fromarray(pixels.astype("uint8"))


def _rows(rows: Iterable[Mapping[str, Any]]) -> alt.Chart:
    return alt.Chart({"values": list(rows)})


def _names() -> alt.Y:
    return alt.Y("name:N", title=None, sort=None, axis=alt.Axis(labelLimit=300, labelOverlap=False))


def _marks(marks: Mapping[str, float], size: float, low: bool = False) -> list[Chart]:
    """Labelled vertical rules. The labels go at the top, or `low` where curves hug the top."""
    layers: list[Chart] = []
    for index, (label, place) in enumerate(marks.items()):
        mark = _rows([{"x": place}]).encode(x="x:Q")
        far, inset = "scale('x', datum.x) > width * 0.6", (10 + 16 * index) * size
        layers += [
            mark.mark_rule(color=GREY, strokeDash=[3, 3], strokeWidth=1.5 * size),
            mark.mark_text(
                text=label,
                align=alt.expr(f"{far} ? 'right' : 'left'"),
                dx=alt.expr(f"{far} ? -5 : 5"),
                y=alt.expr(f"height - {inset}") if low else inset,
                color=GREY,
                fontSize=13 * size,
            ),
        ]
    return layers
