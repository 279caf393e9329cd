"""The challenge's leaderboard, and what the test set says of it."""

from functools import cache
from typing import Any

import altair as alt
import pyarrow as pa
import streamlit as st

from components.charts.chart import spec_of
from components.charts.curve_specs import BLUE, ORANGE
from components.course.views import say
from components.text import plain
from models.room.challenge import COMPARABLE, Drop, Round, Standing

TOP = 10


def show_table(now: Round, viewer: str, most: int | None = TOP) -> None:
    """The leaders and the viewer: by validation, or by test once that is revealed."""
    standings = sorted(now.standings(), key=lambda each: each.place if now.hidden else each.test_place)
    rows = []
    for index, each in enumerate(standings):
        if index < (most or len(standings)) or each.entry.owner == viewer:
            name = f"{plain(each.name)} **(you)**" if each.entry.owner == viewer else plain(each.name)
            row = {"Place": str(each.place), "Name": name, "Validation": f"{each.entry.validation:.0%}"}
            if now.hidden:
                rows.append(row | {"Tries": str(each.tries)})
            else:
                rows.append(
                    row | {"Place": f"{each.test_place} {_moved(each)}", "Test": f"{each.entry.test:.1%}"}
                )
    st.html("<style>.st-key-leaderboard td:nth-child(2) * { overflow-wrap: anywhere }</style>")
    with st.container(key="leaderboard"):
        st.table(rows, border="horizontal", hide_index=True, alt="The leaderboard")


def show_large_board(now: Round) -> None:
    """For a projector: the leaders, and then a line from each to their place on the test set."""
    standings = now.standings()
    on_test = standings if now.hidden else sorted(standings, key=lambda each: each.test_place)
    rows = []
    for row, each in enumerate(standings):
        new_row, entry = on_test.index(each), each.entry
        right = f"{each.tries} {'try' if each.tries == 1 else 'tries'}" if now.hidden else f"{entry.test:.1%}"
        if min(row, new_row) < TOP:
            rows.append(
                {
                    "row": min(row, TOP),
                    "new_row": min(new_row, TOP),
                    "left_name": f"{each.place}. {each.name}" if row < TOP else "",
                    "left": f"{entry.validation:.0%}" if row < TOP else "…",
                    "right_name": each.name if new_row < TOP and not now.hidden else "",
                    "right": right if new_row < TOP else "…",
                    "colour": ORANGE if each.place == 1 else BLUE,
                }
            )
    spec = _spec(now.hidden, st.context.theme.type == "dark")
    alt_text = (
        f"The leaders by validation accuracy{'' if now.hidden else ', and their places on the test set'}"
    )
    st.container(key="board").vega_lite_chart(pa.Table.from_pylist(rows), spec, height=380, alt=alt_text)


def show_test_result(now: Round, *, large: bool) -> None:
    standings = now.standings()
    leaders = [each.entry for each in standings if each.place == 1]
    won = now.drop(leaders)
    who = "The winner" if len(leaders) == 1 else f"The {len(leaders)} joint winners"
    say(
        f"{who} scored **{won.validation:.0%}** on validation and **{won.test:.1%}** on the test set.\n\n"
        f"{_sets(won)}\n\n{_choosing(won, len(now.entries))}",
        large,
    )
    if len(now.entries) == 1:
        return
    everyone, near = now.drop([each.entry for each in standings]), len(now.comparable())
    gap = "the gap of the one entry" if near == 1 else f"the mean gap of the {near} entries"
    st.caption(
        f"Over every player’s best entry, choosing added {100 * everyone.choosing:+z.1f} points. "
        f"The sets’ difference is {gap} within "
        f"{100 * COMPARABLE:.0f} points of the best test score, winning or not. Later entries were steered "
        "by validation too, so it holds some overfitting itself. This is one round: another will differ."
    )


def _sets(drop: Drop) -> str:
    if abs(drop.sets) < 0.0005:
        return "A typical entry scored the same on both sets."
    higher, kind = ("higher", "easier") if drop.sets > 0 else ("lower", "harder")
    points = f"**{100 * abs(drop.sets):.1f} points**"
    return f"A typical entry scored {points} {higher} on validation, whose images are {kind}."


def _choosing(drop: Drop, entries: int) -> str:
    if entries == 1:
        return "With one entry nothing was chosen, so choosing added nothing."
    added, points = f"Choosing the best of {entries} entries added", f"{100 * drop.choosing:z.1f} points"
    if drop.choosing < 0.0005:
        return f"{added} nothing to that this time ({points})."
    return (
        f"{added} :orange[**{points}**] that the test set does not confirm. By that much, the room "
        "overfitted the validation set."
    )


def _moved(standing: Standing) -> str:
    up = standing.place - standing.test_place
    if up > 0:
        return f":green[▲{up}]"
    return f":red[▼{-up}]" if up < 0 else ""


@cache
def _spec(hidden: bool, dark: bool) -> dict[str, Any]:
    def at(share: float, less: int = 0) -> dict[str, str]:
        return {"expr": f"width * {share} - {less}"}

    def y(field: str) -> alt.Y:
        return alt.Y(f"{field}:Q", scale=alt.Scale(domain=[TOP + 0.4, -1.5], nice=False), axis=None)

    left, right = (0.62, 0.68) if hidden else (0.44, 0.54)
    ink: dict[str, Any] = {"fontSize": 24, "color": "#fafafa" if dark else "#31333f"}
    # Names are marks of their own, so that a long one is shortened and the score beside it is not.
    names = [
        alt.Chart()
        .mark_text(x=at(left), dx=-80, align="right", limit=at(left, less=85), **ink)
        .encode(y("row"), text="left_name:N"),
        alt.Chart()
        .mark_text(x=at(right), dx=95, align="left", limit=at(1 - right, less=100), **ink)
        .encode(y("new_row"), text="right_name:N"),
    ]
    heading = alt.Chart().transform_sample(1).transform_calculate(row="-1.1")
    layers = [
        *names,
        alt.Chart().mark_text(x=at(left), dx=-10, align="right", **ink).encode(y("row"), text="left:N"),
        alt.Chart().mark_text(x=at(right), dx=10, align="left", **ink).encode(y("new_row"), text="right:N"),
        heading.mark_text(x=at(left), dx=-10, align="right", text="Validation", **ink).encode(y("row")),
    ]
    if not hidden:
        lines = (
            alt.Chart()
            .mark_rule(strokeWidth=3.5, strokeCap="round")
            .encode(x=alt.value(at(left)), x2=alt.value(at(right)))
        )
        layers += [
            lines.encode(y("row"), alt.Y2("new_row:Q"), alt.Color("colour:N", scale=None)),
            heading.mark_text(x=at(right), dx=10, align="left", text="Test", **ink).encode(y("row")),
        ]
    return spec_of(*layers)
