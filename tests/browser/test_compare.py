import csv
import re
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.slow_network import lagging

TINY = "?v=1&dataset=digits&train_size=40&val_size=100&depth=0&dense_width=16&learning_rate=0.01&epochs=4"
LADDER = "rungs=plain,early-stop&images=200&most_epochs=2"
TRAIN = re.compile("Train$")
NAME = "=1+1 <b>*mine*</b>"


def open_downloads(page):
    page.get_by_test_id("stPopoverButton").filter(has_text="Download").click()


def press(page, name):
    page.get_by_role("button", name=name).first.click(timeout=90_000)


@pytest.fixture
def slow_url(server):
    with lagging(server, 0.3) as url:
        yield url


def saved(page, name):
    with page.expect_download(timeout=60_000) as download:
        press(page, name)
    return Path(download.value.path())


def downloaded(page, name):
    return saved(page, name).read_text("utf-8-sig")


def open_the_best_and_go_back(page):
    address, entries = page.url, page.evaluate("history.length")
    press(page, re.compile("Open .* in the playground"))
    expect(page.get_by_role("button", name="Keep")).to_be_enabled()
    assert page.evaluate("history.length") == entries + 1
    page.go_back()
    expect(page.get_by_role("button", name="in the playground")).to_be_visible()
    assert page.url == address


def test_a_kept_run_is_compared_over_seeds_and_taken_home(visit):
    page = visit(f"/{TINY}")
    press(page, "Keep")
    page.get_by_label("Name", exact=True).fill(NAME)
    press(page, "Keep it")
    expect(page.get_by_role("button", name="Kept")).to_be_visible()

    page.goto(page.url.partition("?")[0] + "compare?repeat=Over+seeds&times=2", wait_until="commit")
    press(page, "Clear all")
    expect(page.locator("svg.marks")).to_have_count(0)
    page.get_by_role("combobox", name="Runs").click()
    page.get_by_role("option", name=NAME).click()
    page.keyboard.press("Escape")
    expect(page.get_by_text(f"“{NAME}”, ")).to_contain_text("on 2 seeds")
    expect(page.locator(".mark-area.role-mark path")).to_have_count(1)
    open_downloads(page)
    rows = list(csv.DictReader(downloaded(page, "History (CSV)").splitlines()))
    assert [(row["run"], row["seed"]) for row in rows] == [(f"'{NAME}", seed) for seed in "00001111"]
    report = downloaded(page, "Report (HTML)")
    assert "&lt;b&gt;*mine*" in report and "Test accuracy" not in report
    page.keyboard.press("Escape")
    press(page, "Reveal the test scores")
    expect(page.get_by_role("button", name="1 revealed so far")).to_be_visible()


def test_a_sweep_the_remedies_and_the_ladder_train_when_asked_and_survive_reload_and_back(visit):
    page = visit(f"/compare{TINY}&what=sweep&vary=train_size&seeds=2&{LADDER}")
    page.get_by_label("Values of training images", exact=True).fill("40, 80, 99999")
    page.keyboard.press("Enter")
    expect(page.get_by_text("4 runs of the playground")).to_be_visible()
    press(page, TRAIN)
    finding = page.get_by_text("Highest validation accuracy:")
    text = finding.inner_text(timeout=60_000)
    page.reload()
    expect(page.get_by_text("Cached: trained earlier")).to_be_visible()
    expect(finding).to_have_text(text)
    expect(page.locator("svg.marks text", has_text="Impossible")).to_have_count(1)

    page.get_by_role("radio", name="Remedies").click()
    expect(page.get_by_text("Make a guess")).to_be_visible()
    press(page, TRAIN)
    ranking = page.get_by_text("Twice the data gives")
    ranked = ranking.inner_text(timeout=120_000)
    open_the_best_and_go_back(page)
    expect(ranking).to_have_text(ranked)
    expect(page.get_by_text("Test accuracy")).to_have_count(0)
    press(page, "the test score")
    expect(page.get_by_text("so far")).to_contain_text("Test accuracy")

    page.get_by_role("radio", name="Recipes").click()
    expect(page.get_by_text("the same 200 training images")).to_be_visible()
    press(page, TRAIN)
    expect(page.get_by_role("button", name="Replay")).to_be_visible()
    page.get_by_role("radio", name="Curves").click()
    expect(page.locator(".mark-line.role-mark path")).to_have_count(2)
    for _ in range(3):
        page.go_back()
    expect(finding).to_have_text(text)


def test_lagging_downloads_during_training_hold_the_runs_as_far_as_they_have_come(slow_url, new_page):
    endless = TINY.replace("epochs=4", "epochs=2000")
    page = new_page(f"{slow_url}/compare{endless}&what=sweep&vary=dropout&values=0.1,0.3&seeds=20")
    press(page, TRAIN)
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    open_downloads(page)
    first = len(downloaded(page, "History (CSV)").splitlines())
    assert "<svg" in downloaded(page, "Report (HTML)")
    with Image.open(saved(page, "(PNG)")) as chart:
        assert chart.format == "PNG" and chart.entropy() > 0
    assert 1 < first < len(downloaded(page, "History (CSV)").splitlines())
    page.keyboard.press("Escape")
    press(page, "Stop")
