"""What a data set holds: samples, class balance, its split, and what its import found."""

import math

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st

from components.charts.chart import inert
from components.charts.curve_specs import BLUE, GREY, ORANGE
from components.text import plain
from components.widgets.previews import address, mosaic
from models.data.collection import Report
from models.data.dataset import PART_NAMES, TEST, TRAIN, VALIDATION, Dataset

_CLASSES_PER_PAGE = 12
_SAMPLES = 12
_CHARTED_CLASSES = 40
_LISTED_GROUPS = 200
_PART_COLOURS = [BLUE, ORANGE, GREY]
_UNBALANCED = 1.5  # the largest class's size, in multiples of the smallest's


def show_samples(dataset: Dataset) -> None:
    """A row for each class. Test images stay unseen."""
    state = st.session_state
    rows = st.container(gap="xsmall")
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Shuffle", icon=":material/shuffle:"):
            state["sample_seed"] = state.get("sample_seed", 0) + 1
        pages = math.ceil(len(dataset.classes) / _CLASSES_PER_PAGE)
        page = st.pagination(pages, key=f"class-page-{dataset.digest}") if pages > 1 else 1
    rng = np.random.default_rng(state.get("sample_seed", 0))
    grid = rows.grid(2, min_column_width=300, gap="small")
    for label in range(len(dataset.classes))[(page - 1) * _CLASSES_PER_PAGE : page * _CLASSES_PER_PAGE]:
        own = np.flatnonzero((dataset.labels == label) & (dataset.parts == TRAIN))
        count = _SAMPLES if len(dataset.classes) <= 4 else _SAMPLES // 2 + 2
        columns = _SAMPLES // 3 if len(dataset.classes) <= 4 else count
        sheet = mosaic(dataset.images[rng.permutation(own)[:count]], columns, side=96)
        with grid.cell(), st.container(gap="xxsmall"):
            st.markdown(plain(dataset.classes[label]))
            st.image(address(sheet), width="stretch", alt=plain(f"Samples of {dataset.classes[label]}"))


def show_balance(dataset: Dataset, report: Report | None) -> None:
    counts = np.zeros((len(dataset.classes), len(PART_NAMES)), int)
    np.add.at(counts, (dataset.labels, dataset.parts), 1)
    sizes, totals = counts.sum(axis=1), counts.sum(axis=0)
    shares = (
        f"**{total:,}** {part} ({total / totals.sum():.0%})"
        for part, total in zip(PART_NAMES, totals, strict=True)
        if total
    )
    st.markdown(" · ".join(shares))
    if not totals[VALIDATION]:
        st.caption("Each experiment sets its validation images aside from the training images.")
    elif report and report.split_given:
        st.caption("Your own split is kept. Whatever it lacked was drawn from training.")
    elif report:
        st.caption("Each class was split 70/10/20 at random.")
    if sizes.max() >= _UNBALANCED * sizes.min():
        largest = counts[:, TRAIN].argmax()
        st.warning(
            f"The classes are uneven. Always answering “{plain(dataset.classes[largest])}” would be right "
            f"for {sizes[largest] / sizes.sum():.0%} of these images, so compare accuracy with that.",
            icon=":material/balance:",
        )
    table = pd.DataFrame(counts, columns=PART_NAMES).assign(Class=[inert(name) for name in dataset.classes])
    if len(table) > _CHARTED_CLASSES:
        st.dataframe(table[["Class", *PART_NAMES]], hide_index=True, alt="Images in each class and split")
        return
    bars = table.melt("Class", var_name="Split", value_name="Images").query("Images > 0")
    bars["order"] = bars["Split"].map(PART_NAMES.index)
    present = [part for part in (TRAIN, VALIDATION, TEST) if totals[part]]
    scale = alt.Scale(domain=[PART_NAMES[n] for n in present], range=[_PART_COLOURS[n] for n in present])
    chart = (
        alt.Chart(bars, height=alt.Step(26))
        .mark_bar(stroke="white", strokeWidth=1)
        .encode(
            x=alt.X("Images:Q", axis=alt.Axis(tickMinStep=1, tickCount=6)),
            y=alt.Y("Class:N", sort=None),
            color=alt.Color("Split:N", scale=scale, legend=alt.Legend(orient="top", title=None)),
            order="order:Q",
            tooltip=["Class:N", "Split:N", "Images:Q"],
        )
    )
    st.altair_chart(chart, alt="Images in each class, divided into training, validation and test")


def show_skipped(report: Report) -> None:
    if not report.skipped:
        st.caption("Every picture could be used. Files that are not pictures are ignored.")
        return
    rows = [{"File": inert(file), "Why": reason} for file, reason in report.skipped]
    st.dataframe(rows, hide_index=True, alt="Skipped files")


def show_duplicates(dataset: Dataset, report: Report) -> None:
    if not report.duplicates:
        st.caption("No copies were found. Cropped and mirrored versions are not looked for.")
        return
    st.markdown(
        "These pictures are the same, or nearly so. Each group is kept within one split, because a copy of "
        "a training picture would flatter the validation or test score."
        + (f" Copies moved out of the split you gave them: {report.moved:,}." if report.moved else "")
    )
    rows = []
    for group in report.duplicates[:_LISTED_GROUPS]:
        indices, files = (list(column) for column in zip(*group, strict=True))
        classes = [dataset.classes[label] for label in np.unique(dataset.labels[indices])]
        rows.append(
            {
                "Picture": address(mosaic(dataset.images[indices[:2]], 2, side=32)),
                "Copies": len(group),
                "Kept in": PART_NAMES[dataset.parts[indices[0]]],
                "Class": inert(classes[0]) if len(classes) == 1 else "Conflicting: " + ", ".join(classes[:5]),
                "Files": inert(", ".join(files[:20])),
            }
        )
    columns = {"Picture": st.column_config.ImageColumn()}
    st.dataframe(rows, hide_index=True, column_config=columns, alt="Groups of duplicates")
    if len(report.duplicates) > len(rows):
        st.caption(f"The first {len(rows)} of {len(report.duplicates):,} groups.")
