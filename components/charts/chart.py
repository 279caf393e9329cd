"""A chart as a value, which can go on the page or into a file."""

import re
import textwrap
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import altair as alt
import pyarrow as pa
import streamlit as st

from models.compare.tables import defused

HEIGHT = 340
UNWRAP = r"split(datum.label, '\n')"  # the `labelExpr` of an axis or legend of `wrapped` names
# Vega looks names up in plain JavaScript objects, which all have these already.
_INHERITED = re.compile(
    r"constructor|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|to(Locale)?String|valueOf|__\w+__"
)


@dataclass(frozen=True)
class Chart:
    title: str
    alt: str
    spec: dict[str, Any]  # without data, so that the browser updates the chart in place
    rows: pa.Table
    file_spec: Callable[[], dict[str, Any]] | None = None  # where a file needs more than the page
    note: str = ""  # how to read it
    height: int = HEIGHT

    def show(self) -> None:
        st.vega_lite_chart(self.rows, self.spec, height=self.height, alt=self.alt)

    def svg(self) -> str:
        import vl_convert  # it holds a JavaScript engine, which most visits never need

        look = {"view": {"stroke": None}, "axis": {"gridColor": "#e8e8ec", "titleFontSize": 12}}
        size = {"width": 600, "height": self.height - 60, "autosize": "pad", "padding": 12}
        spec = {"config": look} | (self.file_spec() if self.file_spec else self.spec)
        spec |= size | {"data": {"values": self.rows.to_pylist()}}
        return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])

    def png(self) -> bytes:
        import vl_convert

        return vl_convert.svg_to_png(self.svg(), scale=2)


def built_once[T](build: Callable[..., T]) -> Callable[..., T]:
    """A cache that a whole room can ask at the same moment: one visitor builds, and the rest wait."""
    cached, lock = lru_cache(maxsize=256)(build), threading.Lock()

    def get(*arguments: Hashable) -> T:
        with lock:
            return cached(*arguments)

    return get


def spec_of(*layers: alt.Chart) -> dict[str, Any]:
    spec = described_whole(alt.layer(*layers, data=alt.NamedData("rows")))
    return {name: part for name, part in spec.items() if name not in ("data", "config")}


def described_whole(chart: alt.TopLevelMixin) -> dict[str, Any]:
    """Its specification. A screen reader gets the chart's one description, and none for each mark."""
    spec = chart.to_dict(validate=False)
    for layer in spec.get("layer", [spec]):
        layer["mark"]["aria"] = False
    return spec


def rows_with(*fields: str) -> alt.Chart:
    return alt.Chart().transform_filter(" && ".join(f"isValid(datum.{field})" for field in fields))


def top_legend(offset: int = 6, **options: Any) -> alt.Legend:
    return alt.Legend(title=None, orient="top", offset=offset, **options)


def line_legend(symbol_size: int = 300, **options: Any) -> alt.Legend:
    """Its symbols are strokes, long enough to show a dash."""
    return top_legend(symbolType="stroke", symbolSize=symbol_size, symbolStrokeWidth=2.5, **options)


def hover_over(key: str) -> alt.Parameter:
    return alt.selection_point(name="hover", fields=[key], on="pointerover", clear="pointerout", empty=False)


def wrapped(name: str) -> str:
    """In short lines. A legend that cut names short would make long ones look alike."""
    return inert(textwrap.fill(name, 28, drop_whitespace=False))


def inert(text: str) -> str:
    """Text, invisibly guarded so that it is no formula in a table's CSV and no property in Vega."""
    if _INHERITED.fullmatch(text):
        return "\u2060" + text
    return defused(text, "\u2060")
