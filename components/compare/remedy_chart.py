"""What each remedy is worth, beside twice the data."""

from functools import cache
from typing import Any

import altair as alt
import pyarrow as pa

from components.charts.chart import Chart, rows_with, spec_of, top_legend
from components.charts.curve_specs import BLUE, GREY, ORANGE
from models.compare.remedies import DOUBLED, PLAIN
from models.compare.repeats import Lines, show_difference

_TITLE = "Gain in validation accuracy (points)"
_TEXT = dict.fromkeys(("name", "kind", "note", "result"), pa.string())
_SCHEMA = pa.schema(_TEXT | dict.fromkeys(("rank", "gain", "low", "high", "doubled", "edge"), pa.float64()))
_CLEAR, _CLOSE = "Clear", "Too close to call"
_KINDS = {_CLEAR: ORANGE, _CLOSE: GREY, DOUBLED: BLUE}


def remedy_chart(lines: Lines) -> Chart:
    """`lines` are in the order in which to draw them."""
    rows: list[dict[str, Any]] = []
    for name in (name for name in lines if name != PLAIN):
        line, gain = lines[name], lines[name].minus(lines[PLAIN])
        row = {"name": name, "rank": len(rows), "result": show_difference(gain)}
        if gain and not line.diverged:
            row["gain"] = 100 * gain.mean
            row["kind"] = _CLOSE if gain.within_noise else _CLEAR
            if name == DOUBLED:
                row |= {"kind": DOUBLED, "doubled": row["gain"]}
            if line.complete and gain.count > 1:
                row |= {"low": 100 * (gain.mean - gain.margin), "high": 100 * (gain.mean + gain.margin)}
        else:
            row["note"] = line.status
        rows.append(row)
    table = pa.Table.from_pylist([*rows, {"edge": -2}, {"edge": 6}], _SCHEMA)
    return Chart(_TITLE, "Each remedy’s gain over no remedy, with its 95% interval", _spec(), table)


@cache
def _spec() -> dict[str, Any]:
    def x(column: str) -> alt.X:
        return alt.X(f"{column}:Q", title=_TITLE, axis=alt.Axis(grid=True, tickCount=6))

    order = alt.EncodingSortField("rank", op="min")
    y = alt.Y(
        "name:N", title=None, sort=order, axis=alt.Axis(labelLimit=170, labelFontSize=13, labelFlush=False)
    )
    legend = top_legend(values=[_CLEAR, _CLOSE])
    colour = alt.Color(
        "kind:N", scale=alt.Scale(domain=list(_KINDS), range=[*_KINDS.values()]), legend=legend
    )
    shapes = alt.Scale(domain=list(_KINDS), range=["circle", "diamond", "square"])
    tips = [alt.Tooltip("name:N", title="Remedy"), alt.Tooltip("result:N", title="Gain")]
    zero = {"x": alt.datum(0)}
    return spec_of(
        rows_with("edge").mark_point(opacity=0).encode(x("edge")),
        rows_with("edge").mark_rule(color=GREY).encode(**zero),
        rows_with("doubled").mark_rule(color=BLUE, strokeDash=[6, 3]).encode(x("doubled")),
        rows_with("low").mark_rule(strokeWidth=2.5).encode(x("low"), y, colour, x2="high:Q"),
        rows_with("gain")
        .mark_point(filled=True, size=150, opacity=1)
        .encode(x("gain"), y, colour, alt.Shape("kind:N", scale=shapes, legend=legend), tooltip=tips),
        rows_with("note")
        .mark_text(align="left", dx=8, color=GREY, limit=240)
        .encode(y, text="note:N", **zero),
    )
