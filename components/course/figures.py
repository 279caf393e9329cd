"""A lesson's figures on the page."""

import math
from collections.abc import Sequence
from typing import Any

import streamlit as st
from PIL import Image, ImageDraw, ImageFont

from components.charts.chart import built_once, described_whole
from components.charts.curve_specs import GREY, text_sizes
from components.course.charts import chart
from components.widgets.diagram import show_diagram
from components.widgets.previews import address, enlarged
from models.lessons.figures import Bars, Dots, Figure, Images, Network, Strips, Units

_TILE, _GAP, _CAPTION = 112, 8, 36


def show_figures(figures: Sequence[Figure], *, large: bool = False, stacked: bool = False) -> None:
    if not figures:
        return
    cells = [st.container() for _ in figures] if stacked else st.columns(len(figures), gap="medium")
    for cell, figure in zip(cells, figures, strict=True):
        with cell, st.container(gap="xsmall"):
            st.markdown(f"## {figure.title}" if large else f"**{figure.title}**", anchors=False)
            if isinstance(figure, Images):
                st.image(
                    sheet_address(figure), width=(100 if large else 76) * figure.columns, alt=figure.title
                )
            elif isinstance(figure, Network):
                show_diagram(figure.plan, large=large)
            else:
                height = round(_height(figure) * (1.3 if large else 1))
                st.vega_lite_chart(spec=_spec(figure, large), height=height, alt=figure.title)


def _height(figure: Figure) -> int:
    if isinstance(figure, Bars):
        return 55 + 28 * len(figure.values)
    if isinstance(figure, Dots):
        return 55 + 56 * len(figure.rows)
    return 75 + 32 * len(figure.rows) if isinstance(figure, Strips | Units) else 270


@built_once
def _spec(figure: Figure, large: bool) -> dict[str, Any]:
    size = 1.5 if large else 1
    return described_whole(chart(figure, size)) | {"config": text_sizes(size)}


@built_once
def sheet_address(figure: Images) -> str:
    """One picture, so that the captions stay under their images on a narrow screen."""
    across, down = _TILE + _GAP, _TILE + (_CAPTION if figure.captions else _GAP)
    rows = math.ceil(len(figure.images) / figure.columns)
    sheet = Image.new("RGBA", (figure.columns * across, max(1, rows * down)))
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(26)
    for index, image in enumerate(figure.images):
        x, y = index % figure.columns * across, index // figure.columns * down
        sheet.paste(enlarged(image, _TILE).resize((_TILE, _TILE), Image.Resampling.NEAREST), (x, y))
        if figure.captions:
            pen.text((x + _TILE / 2, y + _TILE), figure.captions[index], GREY, font, "ma")
    return address(sheet)
