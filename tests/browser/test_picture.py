"""The live picture: its geometry alone, and then on a real run."""

import numpy as np
import pytest
from playwright.sync_api import expect

from models.answers import unpacked
from models.config.experiment import Experiment
from models.data.split import split
from models.storage.run_file import read_figures
from tests.server import ROOT

ARRANGED = """([width, height, photos, labelWidths, answers]) => {
    const geometry = panelGeometry(width, height, photos, labelWidths, 18)
    return [geometry.side, geometry.trays, arrange(geometry, answers)]
}"""
TINY = Experiment(dataset="digits", train_size=60, val_size=50, epochs=5, learning_rate=0.005, seed=11)


@pytest.fixture(scope="module")
def arranged(browser):
    page = browser.new_page()
    page.add_script_tag(path=ROOT / "components/picture/layout.js")

    def arrange(size, classes, trays, sureness):
        answers = [{"tray": int(t), "sureness": float(s)} for t, s in zip(trays, sureness, strict=True)]
        side, found, places = page.evaluate(ARRANGED, [*size, [size[0] / 6] * classes, answers])
        return side, *(np.array([(each["x"], each["y"]) for each in points]) for points in (found, places))

    yield arrange
    page.close()


@pytest.mark.parametrize("size", [(170, 180, 20), (350, 290, 30), (520, 330, 40)])
def test_photos_stay_in_the_panel_and_hide_no_other_and_sure_ones_reach_their_tray(arranged, size):
    rng, (width, height, count) = np.random.default_rng(0), size
    for classes in range(2, 11):
        spread = rng.integers(classes, size=count), rng.random(count)
        even, all_alike = (np.arange(count) % classes, np.ones(count)), (np.zeros(count), np.ones(count))
        for answers in (spread, all_alike, (even[0], np.zeros(count)), even):
            side, trays, places = arranged(size, classes, *answers)
            assert (places >= side / 2 - 0.01).all() and (places + side / 2 <= (width + 1, height + 1)).all()
            apart = np.abs(places[:, None] - places).max(2) + side * np.eye(count)
            in_tray = np.abs(places[:, None] - trays).max(2) < side / 2
            assert all(tray == answers[0][photo] for photo, tray in np.argwhere(in_tray))
            assert apart.min() > 0.85 * side and side >= 12
        assert np.linalg.norm(places[:, None] - trays, axis=2).argmin(1).tolist() == even[0].tolist()


def test_scrubbing_hovering_clicking_and_comparing_follow_the_run(server, visit):
    query = "&".join(f"{name}={value}" for name, value in TINY.to_dict().items())
    page = visit(f"/?v=1&{query}&dropout=0.5&baseline.dropout=0", reduced_motion="reduce")
    picture, unseen = page.locator(".picture"), page.locator(".panel.val")
    expect(picture.locator(".changes")).to_be_visible()
    stored = {run.experiment: run for run in map(read_figures, server.home.glob("v1/cache/*.npz"))}
    run, baseline, labels = stored[TINY.replace(dropout=0.5)], stored[TINY], split(TINY).val.labels
    fixed = sum(now > before for now, before in zip(run.val_correct, baseline.val_correct, strict=True))
    expect(picture.locator(".changes .fixed")).to_have_text(f"▲ {fixed} fixed")

    def assert_shows(epoch):
        expect(picture).to_have_attribute("data-epoch", str(epoch))
        expect(unseen.locator(".accuracy")).to_have_text(f"{run.history[epoch - 1].val_accuracy:.0%}")
        wrong = unseen.locator(".photo").evaluate_all("all => all.map(each => each.matches('.wrong'))")
        answers = unpacked(run.answers[epoch - 1])[1, : len(wrong), 0]["label"]
        assert len(wrong) >= 20 and wrong == (answers != labels[: len(wrong)]).tolist()

    assert_shows(5)
    page.context.set_offline(True)
    picture.get_by_role("slider", name="Epoch").fill("2")
    assert_shows(2)
    page.context.set_offline(False)
    rules = page.locator(".st-key-live-curves .mark-rule").last.locator("line")
    rules.nth(2).dispatch_event("pointerover")
    assert_shows(3)

    unseen.locator(".photo").nth(1).click()
    card = page.get_by_role("dialog", name="One photo")
    expect(card).to_contain_text(f"Label: {labels[1]}. At epoch 2")
    expect(card.locator(".nearest img")).to_have_count(5)
    expect(card.locator(".bar")).to_have_count(5)
    expect(card.get_by_role("img", name="Where the network looked")).to_be_visible()
    page.keyboard.press("Escape")
    expect(card).to_be_hidden()
