import csv
import io
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from PIL import Image

from components.charts.overlay import overlay_chart, run_charts
from components.compare.scores import scores_chart
from models.compare.findings import summary
from models.compare.repeats import Repeats, over_seeds, repeated
from models.compare.report import report
from models.compare.tables import comparison_rows, histories_csv
from tests.made_up_runs import SMALL, made_up

MARKUP = '<script>alert("é")</script><img src=x>'


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", 'a;=1+1, "b"', "Über, naïve"])
def test_no_cell_of_a_history_starts_a_formula(name):
    text = histories_csv(repeated({name: made_up()})).decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [float(row["val_loss"]) for row in rows] == [epoch.val_loss for epoch in made_up().history]
    assert rows[0]["run"].replace("'", "") == name and "test" not in text
    for divider in ",;":
        cells = [cell.lstrip() for row in csv.reader(io.StringIO(text), delimiter=divider) for cell in row]
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]


def test_the_history_marks_the_restored_epoch_which_the_table_reports():
    lines = repeated({"Stopped early": replace(made_up(), kept_epoch=2), "Whole": made_up()})
    rows = csv.DictReader(io.StringIO(histories_csv(lines).decode("utf-8-sig")))
    marked = [
        (row["epoch"], f"{float(row['val_accuracy']):.1%}") for row in rows if row["kept_weights"] == "1"
    ]
    assert marked == [("2", "40.0%"), ("4", "80.0%")]
    assert marked == [(row["At epoch"], row["Validation accuracy"]) for row in comparison_rows(lines)]


def test_the_table_has_only_the_settings_that_differ_and_only_revealed_test_scores():
    lines = repeated({"A": made_up(), "B": made_up(SMALL.replace(l2=0.01, width=8), 0.85)})
    rows = comparison_rows(lines)
    assert list(rows[1].items())[-3:] == [("At epoch", "4"), ("Width", "8"), ("L2", "0.01")]
    assert rows[1]["Accuracy difference"] == "+5.0 ± 2.2 points" and "Test accuracy" not in rows[0]
    assert [row["Test accuracy"] for row in comparison_rows(lines, "A", {lines["B"].key})] == ["", "43.2%"]


def test_a_line_is_the_mean_and_its_band_the_range():
    lines = repeated({"B": made_up(SMALL, None)})
    lines["A"] = Repeats(tuple(map(made_up, over_seeds(SMALL, 3), (0.6, 0.7, 0.95), strict=True)))
    loss, accuracy = (overlay_chart(lines, measure).rows.to_pylist() for measure in ("loss", "accuracy"))
    [last] = (row for row in accuracy if row["name"] == "A" and row["epoch"] == 4)
    assert (last["low"], last["mean"], last["high"]) == pytest.approx((0.6, 0.75, 0.95))
    assert [row["epoch"] for row in loss if row["name"] == "B"] == [1, 2, 3]


def test_charts_are_saved_as_png_and_svg():
    chart = run_charts(repeated({"A": made_up()})["A"])[0]
    picture = Image.open(io.BytesIO(chart.png())).convert("RGB")
    assert {(0x3B, 0x82, 0xD6), (0xE0, 0x70, 0x1A)} <= {colour for _, colour in picture.getcolors(10**6)}
    assert {"Training", "Validation", "Epoch", "Loss"} <= set(ElementTree.fromstring(chart.svg()).itertext())


def test_the_report_fetches_nothing_and_keeps_names_as_text():
    lines = repeated({MARKUP: made_up(), "B": made_up(SMALL.replace(dropout=0.5), 0.7)})
    figures = {
        "Curves": overlay_chart(lines, "loss").svg(),
        "Scores": scores_chart(lines, MARKUP, "accuracy", ["val"]).svg(),
    }
    html = report(MARKUP, summary(lines), MARKUP, lines, comparison_rows(lines), figures)
    tags, attributes, texts = [], set(), []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, pairs: (tags.append(tag), attributes.update(dict(pairs)))
    parser.handle_data = texts.append
    parser.feed(html)
    assert tags.count("svg") == 2 and not {"script", "img", "link"} & set(tags)
    assert not {"src", "href", "xlink:href"} & attributes
    assert texts.count(MARKUP) >= 3 and "43.2" not in " ".join(texts)
