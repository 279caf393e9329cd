"""A comparison on the page: its chart, finding, table and downloads."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

import pyarrow as pa
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components.charts.chart import Chart, inert
from components.charts.overlay import MOST_LINES, line_sample, overlay_chart
from components.compare.downloads import offer_comparison
from components.compare.scores import grid_chart, scores_chart
from components.session.address import Choices
from components.session.runs import Runs
from components.session.state import open_in_playground
from components.text import plain
from components.widgets.choices import choose_one
from components.widgets.sealed import kept_sealed, show_sealed_score, unsealed
from models.compare.findings import best_of, method, summary
from models.compare.repeats import Lines, Repeats
from models.compare.sweep import Sweep
from models.compare.tables import Rows, comparison_rows
from models.config.experiment import Experiment
from models.config.setting import Value

_PARTS = {"Validation": ("val",), "Training": ("train",), "Both": ("val", "train")}
_ROOM_FOR_STATUS, _MOST_REASONS = 50, 5  # a longer status is cut short in its cell, so it is repeated below


@dataclass(frozen=True)
class Comparison:
    title: str
    about: str
    runs: Runs
    lines: Callable[[], Lines]  # as far as they have come
    finding: Callable[[Lines], str] = summary
    # The one line that can be opened and tested. None where the visitor chose the runs, and may test all.
    best: Callable[[Lines], str] | None = best_of
    reference: str = ""  # what differences are taken from, if not the best
    baseline: Experiment | None = None  # what the best is opened beside
    restored: Mapping[str, Value] = field(default_factory=dict)  # the settings that it gets back then
    sweep: Sweep | None = None


@dataclass(frozen=True)
class ChartChoice:
    curves: bool  # or else the scores
    measure: str
    parts: tuple[str, ...]


def choose_chart(comparison: Comparison, choices: Choices, options: DeltaGenerator) -> ChartChoice:
    choose = partial(choose_one, st.segmented_control, required=True)
    unlabelled = partial(choose, label_visibility="collapsed")
    kinds = ["Curves", "Scores"] if len(comparison.lines()) <= MOST_LINES else ["Scores"]
    with st.container(horizontal=True):
        kind = unlabelled("Chart", choices, "chart", kinds, "Scores" if comparison.best else None)
        measure = unlabelled("Measure", choices, "measure", ["Accuracy", "Loss"])
    with options:
        parts = choose("Draw", choices, "curves", list(_PARTS), "Both" if comparison.sweep else None)
    return ChartChoice(kind == "Curves", measure.lower(), _PARTS[parts])


def show_results(comparison: Comparison, chosen: ChartChoice) -> None:
    """Call it inside `comparison.runs.live`."""
    lines = comparison.lines()
    if not lines:
        st.info("Choose something to compare.")
        return
    best = comparison.best(lines) if comparison.best else ""
    reference = comparison.reference or best or next(iter(lines))
    chart_of = partial(_chart, comparison.sweep, lines, reference, chosen)
    chart, finding = chart_of(chosen.measure), comparison.finding(lines)
    rows = comparison_rows(lines, reference, unsealed(), settings=not comparison.baseline)
    samples = [line_sample(index) for index in range(len(rows))] if chosen.curves else []
    note = f"{chart.note} {method(lines)}"

    comparison.runs.show_status()
    left, right = st.columns([3, 2], gap="medium")
    with left:
        chart.show()
    with right:
        st.markdown(plain(finding))
        st.caption(plain(comparison.about))
        with st.container(horizontal=True, vertical_alignment="center"):
            if not comparison.best:
                _reveal_button(lines)
            elif best:
                _offer_best(comparison, best, lines[best])
            offer_comparison(comparison.title, finding, note, lines, rows, samples, chart, chart_of)
    if any(run.history or run.message for line in lines.values() for run in line.runs):
        _show_rows(rows, samples)
        st.caption(plain(note))


def _chart(sweep: Sweep | None, lines: Lines, reference: str, chosen: ChartChoice, measure: str) -> Chart:
    if chosen.curves:
        return overlay_chart(lines, measure, chosen.parts)
    if sweep and len(sweep.axes) == 2:
        return grid_chart(sweep, lines, f"{chosen.parts[0]}_{measure}")
    return scores_chart(lines, reference, measure, chosen.parts, sweep)


def _offer_best(comparison: Comparison, name: str, line: Repeats) -> None:
    if st.button(f"Open “{plain(name)}” in the playground", "open-best", icon=":material/tune:"):
        open_in_playground(line.experiment.replace(**comparison.restored), comparison.baseline)
    if comparison.runs.finished:
        show_sealed_score(line.as_one_run())


def _reveal_button(lines: Lines) -> None:
    """Adds the test scores to the table. Each line counts as one look."""
    scored = [line for line in lines.values() if line.complete and not kept_sealed(line.runs[0])]
    hidden = {line.key for line in scored} - unsealed()
    st.button(
        "Reveal the test scores" + (f" ({len(unsealed())} revealed so far)" if unsealed() else ""),
        icon=":material/lock:" if hidden or not unsealed() else ":material/lock_open:",
        help="Choose on validation first. Picking the best of several test scores flatters it.",
        disabled=not hidden,
        on_click=unsealed().update,
        args=(hidden,),
    )


def _show_rows(rows: Rows, samples: list[str]) -> None:
    columns = {"Line": samples} if samples else {}
    columns |= {heading: [inert(row[heading]) for row in rows] for heading in rows[0]}
    # Left to itself, the table keeps the widths of the first rows that it showed.
    letters = {heading: max(len(heading), *map(len, columns[heading])) for heading in rows[0]}
    widths = {
        heading: st.column_config.Column(width=min(540 if heading == "Run" else 340, 24 + round(6.4 * n)))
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
