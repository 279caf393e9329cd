"""Buttons that save histories as CSV and charts as PNG and SVG. Each file is made when it is asked for.

Draw them in the live panel that shows the runs, and a click then saves what was on screen.
"""

import re
from collections.abc import Callable, Sequence

import streamlit as st

from components.charts.chart import Chart
from components.charts.overlay import run_charts
from models.compare.repeats import Lines, Repeats
from models.compare.report import report
from models.compare.tables import Rows, histories_csv
from models.results import Run

_TYPES = {"csv": "text/csv", "html": "text/html", "png": "image/png", "svg": "image/svg+xml"}


def offer_run(run: Run, name: str = "run") -> None:
    """One run's history and its two charts. No test score is in them."""
    line = Repeats((run,))
    _offer_files(name, {name: line}, run_charts(line))


def offer_comparison(
    title: str,
    finding: str,
    note: str,
    lines: Lines,
    rows: Rows,
    samples: Sequence[str],
    chart: Chart,
    chart_of: Callable[[str], Chart],
) -> None:
    """`rows` is the table as the page shows it, so a test score that is hidden there is not in the report."""

    def html() -> str:
        figures = {each.alt: each.svg() for each in map(chart_of, ("accuracy", "loss"))}
        return report(title, finding, note, lines, rows, figures, samples)

    with st.popover("Download", icon=":material/download:"):
        _offer_files(title, lines, [chart], html)


def _offer_files(
    name: str, lines: Lines, charts: Sequence[Chart], html: Callable[[], str] | None = None
) -> None:
    empty = not any(run.history for line in lines.values() for run in line.runs)

    def offer(label: str, about: str, kind: str, make: Callable[[], str | bytes]) -> None:
        file_name = re.sub(r"\W+", "-", f"{name[:40]} {about}".lower()).strip("-") + f".{kind}"
        st.download_button(
            label,
            make,
            file_name,
            _TYPES[kind],
            on_click="ignore",
            icon=":material/download:",
            disabled=empty,
        )

    with st.container(horizontal=True):
        if html:
            offer("Report (HTML)", "report", "html", html)
        offer("History (CSV)", "history", "csv", lambda: histories_csv(lines))
    for chart in charts:
        title = chart.title.partition(" (")[0]
        with st.container(horizontal=True):
            offer(f"{title} (PNG)", title, "png", chart.png)
            offer(f"{title} (SVG)", title, "svg", chart.svg)
