"""A comparison on the page: its charts, finding, table and downloads. Call these inside `Runs.live`."""

from collections.abc import Sequence

import pyarrow as pa
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components.charts.chart import Chart, inert
from components.charts.overlay import line_sample
from components.compare.downloads import offer_comparison
from components.session.state import open_in_playground
from components.text import plain
from components.widgets.sealed import kept_sealed, unsealed
from models.compare.findings import method
from models.compare.repeats import Lines
from models.compare.tables import Rows, comparison_rows
from models.config.experiment import Experiment
from models.words import count

_ROOM_FOR_STATUS, _MOST_REASONS = 50, 5  # a longer status is cut short in its cell, so it is repeated below


def show_results(
    title: str,
    lines: Lines,
    charts: Sequence[Chart],
    finding: str,
    reference: str = "",
    *,
    keyed: bool = False,
) -> DeltaGenerator:
    """Gives the row of buttons, for more. Differences are from `reference`, or else from the first line.

    `keyed` is for charts with a curve for each line: the table is then their key, with the settings too.
    """
    left, right = st.columns(2, vertical_alignment="center")
    for column, chart in zip((left, right), charts, strict=False):
        with column:
            chart.show()
    place = right if len(charts) == 1 else st.container()
    place.markdown(plain(finding))
    rows = comparison_rows(lines, reference, unsealed(), settings=keyed)
    _show_rows(rows, keyed)
    note = method(lines, bands=any(chart.banded for chart in charts))
    st.caption(note)
    with (buttons := st.container(horizontal=True, vertical_alignment="center")):
        offer_comparison(title, finding, note, lines, rows, charts, keyed=keyed)
    return buttons


def offer_to_open(name: str, experiment: Experiment, baseline: Experiment) -> None:
    if st.button(f"Open “{plain(name)}” in the playground", "open-best", icon=":material/tune:"):
        open_in_playground(experiment, baseline)


def _show_rows(rows: Rows, keyed: bool) -> None:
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
        alt="The results of each run",
    )
    reasons = dict.fromkeys(row["Status"] for row in rows if len(row.get("Status", "")) > _ROOM_FOR_STATUS)
    if reasons:
        st.caption("  \n".join(map(plain, list(reasons)[:_MOST_REASONS])))


def unseal_button(lines: Lines) -> None:
    """Adds the test scores to the table. Each line counts as one peek."""
    scored = [line for line in lines.values() if line.complete and not kept_sealed(line.runs[0])]
    sealed = {line.key for line in scored} - unsealed()
    so_far = f" ({count(len(unsealed()), 'peek')} so far)" if unsealed() else ""
    st.button(
        f"Unseal the test scores{so_far}",
        icon=":material/lock:" if sealed or not unsealed() else ":material/lock_open:",
        help="Choose on validation first. Picking the best of several test scores flatters it.",
        disabled=not sealed,
        on_click=unsealed().update,
        args=(sealed,),
    )
