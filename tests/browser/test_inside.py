"""Look inside and Take it home, as a visitor meets them."""

import csv
import io
import json
import re
import zipfile
from pathlib import Path
from urllib.parse import quote

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from components.playground.inside import VIEWS
from tests.drawn import saved
from tests.tab import Tab
from tests.visits import complete

SMALL = "?v=1&dataset=digits&train_size=150&learning_rate=0.005&epochs=20&val_size=200&l2=0.003"
DIVERGING = "&baseline.learning_rate=1000000&baseline.optimizer=sgd"


def open_view(page, name):
    page.get_by_role("radio", name=name).click()


def downloaded(page, label):
    with page.expect_download(timeout=120_000) as download:
        page.get_by_role("button", name=label).click()
    return Path(download.value.path()).read_bytes()


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).click()


def look_at_the_answers_and_the_layers(page):
    expect(page.get_by_alt_text(re.compile(r"is \d, says \d"))).to_have_count(12)
    wrong = int(re.search(r"gets (\d+) of 200", page.get_by_text("validation images wrong").inner_text())[1])
    cells = (
        page.get_by_role("tabpanel").get_by_test_id("stVegaLiteChart").locator(".mark-text.role-mark text")
    )
    expect(cells.first).to_be_visible()
    assert sum(map(int, cells.all_text_contents())) == 200
    open_view(page, "Confidence")
    expect(page.get_by_text(f"where {1 - wrong / 200:.1%} are.")).to_be_visible()
    open_view(page, "Weights")
    expect(page.get_by_text("The baseline diverged, so its weights")).to_be_visible()
    expect(page.get_by_text("Within 0.001 of zero:")).to_have_count(4)

    open_view(page, "Filters and maps")
    maps = page.get_by_alt_text("Feature maps of conv2").first
    expect(maps).to_be_visible()
    first = maps.get_attribute("src")
    page.get_by_role("tabpanel").get_by_test_id("stNumberInputStepUp").click()
    expect(maps).not_to_have_attribute("src", first)


def try_a_picture(page):
    open_view(page, "Your picture")
    expect(page.get_by_text("and holds to it in")).to_have_count(1)
    expect(page.get_by_text("The baseline diverged, so its weights")).to_be_visible()
    choose(page, "Beside it", "The same, with augmentation")
    expect(page.get_by_text("and holds to it in")).to_have_count(2)
    field, paper = page.locator("input[type=file]"), Image.new("RGB", (300, 200), "ivory")
    field.set_input_files({"name": "notes.png", "mimeType": "image/png", "buffer": b"words"})
    expect(page.get_by_text("not a picture")).to_be_visible()
    ImageDraw.Draw(paper).ellipse((30, 40, 100, 130), outline="navy", width=6)
    field.set_input_files({"name": "zero.png", "mimeType": "image/png", "buffer": saved(paper)})
    expect(page.get_by_text("Match the data set")).to_be_visible()
    expect(page.get_by_text("Says 0,")).to_have_count(2)


def take_a_kept_run_home(page):
    name = "=1+1 *mine*"
    page.get_by_role("button", name="Keep").click()
    page.get_by_role("textbox", name="Name").fill(name)
    page.get_by_role("button", name="Keep it").click()
    expect(page.get_by_role("button", name="Kept")).to_be_visible()
    page.get_by_role("tab", name="Take it home").click()
    expect(page.get_by_text("from epoch 20")).to_be_visible()
    choose(page, re.compile(r"\bRun$"), f"Kept: {name}")
    expect(page).to_have_url(re.compile("run="))
    page.reload()
    expect(page.get_by_text("from epoch 20")).to_be_visible()
    assert b"L2(l2=0.003)" in downloaded(page, "train.py")
    config = json.loads(zipfile.ZipFile(io.BytesIO(downloaded(page, "model.keras"))).read("config.json"))
    assert {layer["module"] for layer in config["config"]["layers"]} == {"keras.layers"}
    rows = list(csv.DictReader(io.StringIO(downloaded(page, "History (CSV)").decode("utf-8-sig"))))
    assert [row["run"] for row in rows] == [f"'{name}"] * 20
    assert np.ptp(Image.open(io.BytesIO(downloaded(page, "Loss (PNG)")))) > 0


def test_every_view_and_file_of_a_run_whose_baseline_diverged(visit):
    page = visit("/inside" + SMALL + DIVERGING)
    look_at_the_answers_and_the_layers(page)
    try_a_picture(page)
    take_a_kept_run_home(page)

    page.get_by_role("tab", name="Look inside").click()
    expect(page.get_by_text("and holds to it in")).to_have_count(2)  # the view outlived the reload
    open_view(page, "Wrong labels")
    page.get_by_role("button", name="Redraw 30%").click()
    expect(page.get_by_alt_text(re.compile(r"is \d, told \d, from epoch")).first).to_be_visible()


def test_every_view_opens_on_colour_photos(server):
    run = "v=1&dataset=flowers&resolution=16&train_size=50&val_size=50&epochs=3&label_noise=0.3&width=4"
    endings = {"Your picture": "(?s)holds to it.*holds to it"}

    async def look():
        async with Tab(server.url) as tab:
            for view in VIEWS:
                await tab.open(
                    "", f"{run}&tab=inside&view={quote(view)}", until="The test images stay hidden"
                )
                await tab.until(endings.get(view, "weights of epoch 3"))
                assert not tab.widgets("alert"), tab.text

    complete(look())
