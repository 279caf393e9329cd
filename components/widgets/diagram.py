"""The network, drawn. It is HTML, so that it wraps on a phone and takes the theme's colours.

It knows no kind of layer: maps are drawn as a stack of sheets, and units as a column of dots.
"""

import math
from html import escape
from pathlib import Path
from typing import Literal

import streamlit as st

from components.widgets.previews import address, enlarged
from models.network.blocks import Block, blocks, in_words
from models.plan import Plan
from models.words import count

Form = Literal["full", "large", "thumbnail", "cover"]  # the last two have no words

_STYLE = (Path(__file__).parents[1] / "assets/diagram.css").read_text("utf-8")
_MOST_SHEETS, _MOST_DOTS = 9, 10


def show_network(plan: Plan) -> None:
    """The diagram, with the same layers as a table on request."""
    with st.container(gap="xxsmall"):
        show_diagram(plan)
        with st.container(horizontal=True, vertical_alignment="center"):
            total = count(plan.parameters, "parameter")
            st.caption(f"**{total}.** Each bar is a layer’s share of them.", width="content")
            with st.popover("As a table", icon=":material/table_rows:", type="tertiary"):
                st.table(_rows(plan), border="horizontal")


def show_diagram(plan: Plan, *, large: bool = False) -> None:
    st.html(diagram_html(plan, "large" if large else "full"))


def show_network_thumbnail(plan: Plan) -> None:
    """One row with no words, for a card."""
    st.html(diagram_html(plan, "thumbnail"))


def diagram_html(plan: Plan, form: Form = "full") -> str:
    drawn = blocks(plan.layers)
    longest = max(side for block in drawn for side in block.layer.shape[:-1])
    glyphs = [_picture(plan, longest), *(_glyph(block, longest) for block in drawn[1:])]
    cells = []
    for block, glyph in zip(drawn, glyphs, strict=True):
        acting = " ".join(f"with-{key}" for key, _ in block.remedies)
        weighted = "weighted" if block.layer.parameters else ""
        gates = "".join(f'<i class="gate {key}"></i>' for layer in block.layers[1:] for key in layer.remedies)
        words = _words(block, plan.parameters) if form in ("full", "large") else ""
        cells.append(
            f'<div class="block {weighted} {acting}" title="{escape(block.layer.label)}">'
            f'<div class="glyph">{glyph}<div class="gates">{gates}</div></div>{words}</div>'
        )
    return (
        f'<style>{_STYLE}</style><div class="network {form}" role="img" '
        f'aria-label="{escape(in_words(plan.layers))}">{"".join(cells)}</div>'
    )


def _picture(plan: Plan, longest: int) -> str:
    """The input is the first training image."""
    image = enlarged(plan.split.train.take(slice(1))[0], 32)
    image.thumbnail((64, 64))
    return f'<img class="sheet" alt="" src="{address(image)}" style="{_size(plan.layers[0].shape, longest)}">'


def _glyph(block: Block, longest: int) -> str:
    """One more sheet or dot stands for twice as many. A few units get a dot each."""
    shape = block.layer.shape
    doublings = round(math.log2(shape[-1]))
    if len(shape) == 1:
        dots = shape[0] if shape[0] <= 5 else min(_MOST_DOTS, max(5, doublings + 1))
        return f'<div class="units">{"<i></i>" * dots}</div>'
    sheets = min(_MOST_SHEETS, max(min(shape[-1], 2), doublings))
    places = [(sheets - 1) / 2 - index for index in range(sheets)]
    return "".join(
        f'<i class="sheet" style="{_size(shape, longest)};--place:{each:g}"></i>' for each in places
    )


def _size(shape: tuple[int, ...], longest: int) -> str:
    return f"--height:{shape[0] / longest:.2f};--width:{shape[1] / longest:.2f}"


def _words(block: Block, total: int) -> str:
    bar = ""
    if block.parameters:
        share = f"{block.parameters / total:.1%}"
        bar = f'<div class="bar"><i style="width:{share}"></i></div><span>{block.parameters:,}</span>'
    chips = "".join(f'<span class="chip {key}">{escape(words)}</span>' for key, words in block.remedies)
    return (
        f"<b>{escape(block.layer.short_label)}</b><span>{block.shape_text}</span>"
        f'<div class="parameters">{bar}</div><div class="chips">{chips}</div>'
    )


def _rows(plan: Plan) -> list[dict[str, str]]:
    return [
        {
            "Layer": layer.label,
            "Output shape": " × ".join(map(str, layer.shape)),
            "Parameters": f"{layer.parameters:,}",
        }
        for layer in plan.layers
    ]
