"""Any number of named runs in one pair of charts, with a table of what differs and how each did.

A name maps to a `Run`, or to its repeats over seeds or folds. Inside `Runs.live`, they grow.
"""

from collections.abc import Sequence
from urllib.parse import quote

import pyarrow as pa
import streamlit as st

from components.charts.chart import Chart, inert
from components.charts.overlay import overlay_charts, style
from components.text import plain
from components.widgets.sealed import kept_sealed, unsealed
from models.compare.repeats import Named, as_repeats
from models.compare.tables import Rows, comparison_rows
from models.words import count

_ROOM_FOR_STATUS, _MOST_REASONS = 50, 5  # a longer status is cut short in its cell, so it is repeated below


def show_overlay(named: Named, parts: Sequence[str] = ("val",)) -> None:
    """`parts` holds "val", "train" or both."""
    show_charts(overlay_charts(as_repeats(named), parts))


def show_charts(charts: Sequence[Chart]) -> None:
    for column, chart in zip(st.columns(len(charts)), charts, strict=True):
        with column:
            chart.show()


def show_comparison(named: Named, reference: str = "") -> None:
    """Differences are from `reference`, or else from the first run."""
    rows = comparison_rows(as_repeats(named), reference, unsealed())
    show_rows(rows, "The results of each run, and the settings in which they differ", keyed=True)


def show_rows(rows: Rows, alt: str, *, keyed: bool = False) -> None:
    """`keyed` starts each row with a sample of its line."""
    columns = {"Line": [line_sample(index) for index in range(len(rows))]} if keyed else {}
    columns |= {heading: [inert(row[heading]) for row in rows] for heading in rows[0]}
    # Left to itself, the table keeps the widths of the first rows that it showed.
    letters = {heading: max(len(heading), *map(len, columns[heading])) for heading in rows[0]}
    widths = {
        heading: st.column_config.Column(width=min(340, 20 + round(6.2 * n)))
        for heading, n in letters.items()
    }
    st.dataframe(
        pa.table(columns),
        hide_index=True,
        height="content" if len(rows) <= 12 else 400,
        row_height=30,
        column_config=widths | {"Line": st.column_config.ImageColumn(width=52)},
        alt=alt,
    )
    reasons = dict.fromkeys(row["Status"] for row in rows if len(row.get("Status", "")) > _ROOM_FOR_STATUS)
    if reasons:
        st.caption("  \n".join(map(plain, list(reasons)[:_MOST_REASONS])))


def unseal_button(named: Named) -> None:
    """Adds the test scores to the table. Each line counts as one peek."""
    lines = [line for line in as_repeats(named).values() if line.complete and not kept_sealed(line.runs[0])]
    sealed = {line.key for line in lines} - unsealed()
    st.button(
        "Unseal the test scores" + f" ({count(len(unsealed()), 'peek')} so far)" * bool(unsealed()),
        icon=":material/lock:" if sealed or not unsealed() else ":material/lock_open:",
        help="Choose on validation first. Picking the best of several test scores flatters it.",
        disabled=not sealed,
        on_click=unsealed().update,
        args=(sealed,),
    )


def line_sample(index: int) -> str:
    """The address of a small picture of that line's colour and dash."""
    colour, dash = style(index)
    dashes = " ".join(map(str, dash))
    return "data:image/svg+xml," + quote(
        '<svg xmlns="http://www.w3.org/2000/svg" width="36" height="24">'
        f'<path d="M0 12H36" stroke="{colour}" stroke-width="3" stroke-dasharray="{dashes}"/>'
        "</svg>"
    )
