"""The picture on a lesson's card. None is a chart, since twelve charts would slow the overview."""

from html import escape

import streamlit as st
from PIL import Image, ImageDraw

from components.charts.chart import built_once
from components.charts.curve_specs import GREEN, PURPLE
from components.course.charts import FAMILIAR, tinted_regions
from components.course.figures import sheet_address
from components.widgets.diagram import diagram_html
from components.widgets.previews import address
from models.lessons.figures import Figure, Images, Network, Plane, Strips
from models.lessons.parts import Lesson

_WIDTH, _HEIGHT = 840, 276  # three times the size on the page, which smooths the edges


def show_cover(lesson: Lesson) -> None:
    st.html(f'<div class="lesson-cover">{cover_html(lesson)}</div>')


@built_once
def cover_html(lesson: Lesson) -> str:
    figure = lesson.cover_figure()
    if isinstance(figure, Network):
        return diagram_html(figure.plan, "cover")
    return f'<img alt="{escape(figure.title)}" src="{_source(figure)}">'


def _source(figure: Figure) -> str:
    match figure:
        case Images():
            return sheet_address(figure)
        case Plane():
            return address(_plane(figure))
        case Strips():
            return address(_strips(figure))
    raise TypeError(f"{type(figure).__name__} cannot be a cover")


def _plane(figure: Plane) -> Image.Image:
    image = tinted_regions(figure).resize((_WIDTH, _HEIGHT))
    pen = ImageDraw.Draw(image)
    for (x, y), label in zip(figure.points, figure.labels, strict=True):
        centre = (1 + x) / 2 * _WIDTH, (1 - y) / 2 * _HEIGHT
        if label:
            pen.regular_polygon((*centre, 13), 3, fill=GREEN)
        else:
            pen.circle(centre, 9, PURPLE)
    return image


def _strips(figure: Strips) -> Image.Image:
    image = Image.new("RGBA", (_WIDTH, _HEIGHT))
    pen, height = ImageDraw.Draw(image), _HEIGHT / len(figure.rows)
    for row, stretches in enumerate(figure.rows.values()):
        left, whole = 0.0, sum(length for _, length in stretches)
        for use, length in stretches:
            right = left + length / whole * _WIDTH
            box = left + 3, row * height + 3, right - 3, (row + 1) * height - 3
            pen.rounded_rectangle(box, 6, FAMILIAR[use][0])
            left = right
    return image
