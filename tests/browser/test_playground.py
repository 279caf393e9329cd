import re
from functools import partial

import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from models.config.scene import SWITCHES
from tests.walk import go_to

SMALL = "/?v=1&dataset=digits&train_size=100&val_size=100&width=4&learning_rate=0.005"
OVER = re.compile("Trained on|Cached")


@pytest.fixture
def visit(visit):
    """Moving photos cost a browser without a GPU most of a core."""
    return partial(visit, reduced_motion="reduce")


def flip(page, name):
    page.get_by_text(name, exact=True).first.click()


def points(page):
    """How many epochs the loss chart's validation line has."""
    lines = page.get_by_test_id("stVegaLiteChart").first.locator('.mark-line path[stroke="#e0701aff"]')
    return max(
        (path.count("L") + 1 for path in lines.evaluate_all("ls => ls.map(l => l.getAttribute('d'))")),
        default=0,
    )


def wait_for_points(page, enough):
    for _ in range(900):
        if enough(points(page)):
            return
        page.wait_for_timeout(100)
    raise AssertionError(f"the chart has {points(page)} points")


def press(page, name):
    page.get_by_test_id("stMain").get_by_role("button", name=name).click()


def test_the_opening_scene_says_and_shows_that_it_overfits_on_a_laptop_and_a_phone(server, visit):
    page = visit()
    actions, headline = page.get_by_role("button", name="Start over"), page.get_by_role("heading", level=1)
    wait_for_points(page, lambda count: count > 0)
    while_training = actions.bounding_box()
    expect(headline).to_contain_text(re.compile(r"300 photos of 5 kinds of flower.* 100% .*but only [45]\d%"))
    wait_for_points(page, lambda count: count == 60)
    expect(page.get_by_role("button", name="Add dropout")).to_be_visible()
    assert actions.bounding_box() == while_training
    assert headline.evaluate("h => h.clientHeight < 3 * parseFloat(getComputedStyle(h).fontSize)")

    switches = [page.get_by_text(name, exact=True).first for name in SWITCHES]
    picture, previews = page.locator(".picture"), page.get_by_role("group", name="Training images as")
    charts, verdict = page.get_by_test_id("stVegaLiteChart"), page.get_by_text("Overfitting", exact=True)
    for part in (*switches, picture, charts.first, charts.nth(1), previews, verdict, actions):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert len({switch.bounding_box()["y"] for switch in switches}) == 1
    expect(previews).to_contain_text("sunflower")
    expect(page.locator(".curve-legend span")).to_have_text(["Training", "Validation"])

    expect(page.get_by_text("Test accuracy")).to_have_count(0)
    press(page, "Reveal the test score")
    expect(page.get_by_text(re.compile(r"Test accuracy.*1 revealed"))).to_be_visible()
    page.set_viewport_size({"width": 390, "height": 844})
    page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")
    for part in (headline, *switches, picture):
        expect(part).to_be_in_viewport(ratio=0.99)

    page.goto(server.url + "/?v=1&dropout=![x](http://127.0.0.1:1/x)")
    expect(page.get_by_text(re.compile(r"That link could not be opened.*!\[x\]"))).to_be_visible()
    expect(page.get_by_text("Cached")).to_be_visible()
    press(page, "take the course")
    expect(page).to_have_url(re.compile("/learn"))


def test_toggling_mid_run_and_dragging_end_on_the_last_choice(visit):
    page = visit(SMALL + "&epochs=100")
    wait_for_points(page, lambda count: count > 1)
    flip(page, "Batch norm")
    flip(page, "L2 regularisation")
    press(page, "Strengths")
    slider = page.get_by_role("slider", name="Dropout")
    for _ in range(6):
        slider.press("ArrowRight")
        page.wait_for_timeout(120)
    box = page.get_by_test_id("stSlider").first.bounding_box()
    for share in (0.9, 0.2, 0.7, 0.4):
        page.mouse.click(box["x"] + share * box["width"], box["y"] + 0.6 * box["height"])
    rate = slider.input_value()
    expect(page.get_by_text(f"dropout 0 → {rate}, batch norm on, L2 0 → 0.003")).to_be_visible()
    expect(page.get_by_text(OVER)).to_be_visible()
    wait_for_points(page, lambda count: count == 100)
    expect(page).to_have_url(re.compile(f"dropout={rate}&batch_norm=1&l2=0.003"))
    expect(page.locator(".curve-legend span")).to_have_text(["Training", "Validation", "Baseline"])

    page.keyboard.press("Escape")
    press(page, "Replay")
    expect(page.get_by_text("Replay of a finished run")).to_be_visible()
    press(page, re.compile("Stop$"))
    wait_for_points(page, lambda count: count == 100)


def test_clicks_made_before_the_servers_answers_arrive_undo_nothing(server, new_page):
    """Each of these clicks carries the widgets and the address from before the first."""
    page, held, stalled = new_page("about:blank"), [], False

    def connect(tab):
        tab.connect_to_server().on_message(lambda data: (held.append if stalled else tab.send)(data))

    def next_address():
        for _ in range(300):
            page.wait_for_timeout(200)
            heard = [ForwardMsg.FromString(data).page_info_changed.query_string for data in held]
            if any(heard):
                held.clear()
                return next(filter(None, heard))
        raise AssertionError("no address came")

    page.route_web_socket("**/stream", connect)
    page.goto(server.url + SMALL + "&epochs=2")
    expect(page.get_by_text(OVER)).to_be_visible()
    page.get_by_text("Advanced").click()
    expect(page.get_by_text("Label noise")).to_be_visible()
    press(page, "Strengths")
    stalled = True
    page.get_by_role("slider", name="Dropout").press("ArrowRight")
    assert "dropout=0.05" in next_address()
    page.keyboard.press("Escape")
    flip(page, "Batch norm")
    assert "dropout=0.05&batch_norm=1" in next_address()
    flip(page, "Show what Keras would print")
    assert "dropout=0.05&batch_norm=1" in next_address()


def test_each_click_is_one_step_that_back_undoes_and_the_pin_stays(visit):
    page = visit("/augment" + SMALL[1:] + "&epochs=2&rotation=5.0")
    button = page.get_by_role("button", name="Open in the playground")
    expect(button).to_be_visible()
    augment, steps = page.url, page.evaluate("history.length")
    button.click()
    expect(page.get_by_text("Against the baseline: rotation")).to_be_visible()
    page.get_by_role("tab", name="Take it home").click()
    expect(page).to_have_url(re.compile(r"/\?v=1.*baseline.*tab=export"))
    assert page.evaluate("history.length") == steps + 2
    page.evaluate("history.go(-2)")
    expect(button).to_be_visible()
    expect(page).to_have_url(augment)

    button.click()
    batch_norm = page.get_by_role("switch", name="Batch norm")
    flip(page, "Batch norm")
    expect(page.get_by_text("Against the baseline: batch norm on")).to_be_visible()
    page.go_back()
    expect(batch_norm).not_to_be_checked()
    page.go_forward()
    expect(batch_norm).to_be_checked()

    press(page, "Pin as baseline")
    expect(page.get_by_text("This run is the baseline")).to_be_visible()
    flip(page, "Dropout")
    expect(page).to_have_url(re.compile("baseline.dropout=0"))
    page.reload()
    expect(page.get_by_text("Against the baseline: dropout 0 → 0.5.")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("This run is the baseline")).to_be_visible()
    expect(batch_norm).to_be_checked()


def test_a_long_baseline_is_offered_and_every_setting_and_recipe_is_on_request(visit):
    page = visit(SMALL + "&epochs=2&baseline.epochs=2000&baseline.copies=10&baseline.dense_width=4096")
    expect(page.get_by_text("There is no finished baseline")).to_be_visible()
    press(page, "Train the baseline")
    expect(page.get_by_text(re.compile("Training the baseline: epoch [1-9]"))).to_be_visible()
    press(page, "Stop the baseline")
    expect(page.get_by_text("The baseline stopped at epoch")).to_be_visible()
    expect(page.get_by_text("Against the baseline")).to_have_count(0)

    expect(page.get_by_text("27,354 parameters")).to_be_visible()
    page.get_by_text("Advanced").click()
    for group, label in (
        ("Remedies", "Early-stopping patience"),
        ("Training", "Optimiser"),
        ("Network", "Depth"),
    ):
        page.get_by_role("tab", name=group, exact=True).click()
        expect(page.get_by_text(label, exact=True)).to_be_visible()
    page.get_by_label("Depth", exact=True).fill("5")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The image has shrunk to 1×1")).to_be_visible()

    page.get_by_role("combobox", name="Network").click()
    page.get_by_role("option", name="Big head").click()
    expect(page).to_have_url(re.compile("dataset=digits.*optimizer=sgd.*epochs=35"))
    press(page, re.compile("^About"))
    expect(page.get_by_text("631,658 on CIFAR-10")).to_be_visible()
    expect(page.get_by_text("about 95% on training")).to_be_visible()
    expect(page.get_by_role("button", name="Download CIFAR-10")).to_be_visible()
    flip(page, "Full size")
    expect(page).to_have_url(re.compile("epochs=80"))
    expect(page.get_by_role("switch", name="Full size")).to_be_checked()
    expect(page.get_by_text("This will take about")).to_be_visible()


def test_a_long_run_asks_first_survives_leaving_and_is_shared_by_two_tabs(server, visit):
    link, train = SMALL + "&epochs=2000&copies=10&depth=1&dense_width=1024", re.compile("Train$")
    page = visit(link)
    expect(page.get_by_text("This will take about")).to_be_visible()
    assert points(page) == 0
    press(page, train)
    wait_for_points(page, lambda count: count > 2)

    go_to(page, "Fix my model")
    expect(page.get_by_role("tab", name="Your photos")).to_be_visible()
    page.go_back()
    wait_for_points(page, lambda count: count > 2)
    before = points(page)

    second = visit(SMALL + "&epochs=3")  # meanwhile, another tab trains something else
    expect(second.get_by_text(OVER)).to_be_visible()
    wait_for_points(second, lambda count: count == 3)
    second.goto(server.url + link)  # a run that is under way is joined without asking
    wait_for_points(second, lambda count: count >= before)
    press(second, "Stop")
    for tab in (page, second):
        expect(tab.get_by_text("Stopped. These curves are unfinished.")).to_be_visible()
    second.close()

    press(page, "Train again")
    page.get_by_role("tab", name="Look inside").click()
    expect(page.get_by_text("Training on CPU")).to_be_visible()
    page.get_by_role("button", name="Start over").click()
    expect(page.get_by_text("150 images")).to_be_visible()
    page.goto(server.url + link)  # nothing trains on unseen
    expect(page.get_by_text("This will take about")).to_be_visible()
