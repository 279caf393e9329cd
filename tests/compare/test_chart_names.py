from xml.etree import ElementTree

import altair as alt
import pyarrow as pa
import pytest

from components.charts.chart import Chart, inert, spec_of
from components.charts.overlay import overlay_chart
from models.compare.repeats import repeated
from tests.made_up_runs import made_up


@pytest.mark.parametrize("name", ["constructor", "__proto__", "toString", "a.b[0]", 'it\'s "x" \\'])
def test_a_line_of_any_name_is_drawn_in_its_colour(name):
    colour = alt.Color("name:N", scale=alt.Scale(domain=[inert(name)], range=["#123456"]), legend=None)
    spec = spec_of(alt.Chart().mark_line().encode(x="x:Q", y="y:Q", color=colour))
    rows = pa.table({"x": [0, 1], "y": [0, 1], "name": [inert(name)] * 2})
    assert 'stroke="#123456"' in Chart("", "", spec, rows).svg()


def test_the_legend_shows_long_names_whole():
    names = [f"Flowers, dropout 0.5, batch norm on, L2 regularisation 0.003, {n} images" for n in (300, 1200)]
    svg = overlay_chart(repeated(dict.fromkeys(names, made_up())), "loss").svg()
    letters = "".join(ElementTree.fromstring(svg).itertext()).replace(" ", "")
    assert all(name.replace(" ", "") in letters for name in names)
