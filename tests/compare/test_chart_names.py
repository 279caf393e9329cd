import altair as alt
import pyarrow as pa
import pytest

from components.charts.chart import Chart, inert, spec_of


@pytest.mark.parametrize("name", ["constructor", "__proto__", "toString", "a.b[0]", 'it\'s "x" \\'])
def test_a_line_of_any_name_is_drawn_in_its_colour(name):
    colour = alt.Color("name:N", scale=alt.Scale(domain=[inert(name)], range=["#123456"]), legend=None)
    spec = spec_of(alt.Chart().mark_line().encode(x="x:Q", y="y:Q", color=colour))
    rows = pa.table({"x": [0, 1], "y": [0, 1], "name": [inert(name)] * 2})
    assert 'stroke="#123456"' in Chart("", "", spec, rows).svg()
