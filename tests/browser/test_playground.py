import re

from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from models.config.scene import SWITCHES
from tests.walk import go_to

SMALL = "/?v=1&dataset=digits&train_size=100&val_size=100&width=4&learning_rate=0.005"
OVER = re.compile("Trained on|Cached")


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


def test_the_opening_scene_fits_a_laptop_overfits_and_can_be_replayed(visit):
    page = visit()
    expect(page.get_by_text(OVER)).to_be_visible()
    wait_for_points(page, lambda count: count == 60)
    expect(page.get_by_text("Overfitting", exact=True)).to_be_visible()
    charts, preview = page.get_by_test_id("stVegaLiteChart"), page.get_by_alt_text("Training images as")
    for part in (
        charts.first,
        charts.nth(1),
        preview,
        *(page.get_by_text(s, exact=True).first for s in SWITCHES),
    ):
        expect(part).to_be_in_viewport(ratio=0.99)

    expect(page.get_by_text("Test accuracy")).to_have_count(0)
    page.get_by_role("button", name="Unseal the test score").click()
    expect(page.get_by_text(re.compile(r"Test accuracy.*1 peek"))).to_be_visible()

    page.reload()
    expect(page.get_by_text("Cached")).to_be_visible()
    page.get_by_role("button", name="Replay").click()
    expect(page.get_by_text("Replay of a finished run")).to_be_visible()
    wait_for_points(page, lambda count: count == 60)
    page.get_by_role("button", name="Retrain live").click()
    expect(page.get_by_text("Trained on CPU")).to_be_visible()


def test_toggling_mid_run_and_dragging_end_on_the_last_choice(visit):
    page = visit(SMALL + "&epochs=200")
    wait_for_points(page, lambda count: count > 1)
    flip(page, "Batch norm")
    flip(page, "L2 regularisation")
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
    wait_for_points(page, lambda count: count == 200)
    expect(page).to_have_url(re.compile(f"dropout={rate}&batch_norm=1&l2=0.003"))

    page.get_by_role("button", name="Pin as baseline").click()
    expect(page.get_by_text("This run is the baseline")).to_be_visible()


def test_clicks_made_before_the_servers_answers_arrive_undo_nothing(server, new_page):
    """Each of these clicks carries the widgets and the address from before the first."""
    page, held, stalled = new_page("about:blank"), [], False

    def connect(tab):
        tab.connect_to_server().on_message(lambda data: (held.append if stalled else tab.send)(data))

    def next_address():
        for _ in range(60):
            page.wait_for_timeout(1000)
            heard = [ForwardMsg.FromString(data).page_info_changed.query_string for data in held]
            if any(heard):
                held.clear()
                return next(filter(None, heard))
        raise AssertionError("no address came")

    page.route_web_socket("**/stream", connect)
    page.goto(server.url + SMALL + "&epochs=2")
    expect(page.get_by_text(OVER)).to_be_visible()
    stalled = True
    page.get_by_role("slider", name="Dropout").press("ArrowRight")
    assert "dropout=0.05" in next_address()
    flip(page, "Batch norm")
    assert "dropout=0.05&batch_norm=1" in next_address()
    flip(page, "Show what Keras would print")
    assert "dropout=0.05&batch_norm=1" in next_address()


def test_back_undoes_a_choice_at_once_and_keeps_the_pin(visit):
    page = visit(SMALL + "&epochs=2")
    flip(page, "Batch norm")
    expect(page.get_by_text("Against the baseline: batch norm on")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("switch", name="**Batch norm**")).not_to_be_checked()
    page.go_forward()
    expect(page.get_by_role("switch", name="**Batch norm**")).to_be_checked()

    page.get_by_role("button", name="Pin as baseline").click()
    expect(page.get_by_text("This run is the baseline")).to_be_visible()
    flip(page, "Dropout")
    expect(page).to_have_url(re.compile("baseline.dropout=0"))
    page.reload()
    expect(page.get_by_text("Against the baseline: dropout 0 → 0.5.")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("This run is the baseline")).to_be_visible()
    expect(page.get_by_role("switch", name="**Batch norm**")).to_be_checked()


def test_one_click_is_one_step_of_the_history(visit):
    page = visit("/studio" + SMALL[1:] + "&epochs=2&rotation=5.0")
    button = page.get_by_role("button", name="Open in the playground")
    expect(button).to_be_visible()
    studio, steps = page.url, page.evaluate("history.length")
    button.click()
    expect(page.get_by_text("Against the baseline: rotation")).to_be_visible()
    go_to(page, "Experiment", "Take it home")
    expect(page).to_have_url(re.compile(r"/export\?v=1.*baseline"))
    assert page.evaluate("history.length") == steps + 2
    page.evaluate("history.go(-2)")
    expect(button).to_be_visible()
    expect(page).to_have_url(studio)


def test_a_baseline_that_is_too_long_to_train_unasked_is_offered(visit):
    page = visit(SMALL + "&epochs=2&baseline.epochs=2000&baseline.copies=10&baseline.dense_width=4096")
    expect(page.get_by_text("There is no finished baseline")).to_be_visible()
    page.get_by_role("button", name="Train the baseline").click()
    expect(page.get_by_text(re.compile("Training the baseline: epoch [1-9]"))).to_be_visible()
    page.get_by_role("button", name="Stop the baseline").click()
    expect(page.get_by_text("The baseline stopped at epoch")).to_be_visible()
    expect(page.get_by_text("Against the baseline")).to_have_count(0)


def test_a_long_run_asks_first_survives_leaving_and_stops_in_both_tabs(visit):
    link = SMALL + "&epochs=2000&copies=10&depth=1&dense_width=1024"
    page = visit(link)
    expect(page.get_by_text("This will take about")).to_be_visible()
    assert points(page) == 0
    page.get_by_role("button", name=re.compile("Train$")).click()
    wait_for_points(page, lambda count: count > 2)

    go_to(page, "Preview", "Data sets")
    expect(page.get_by_role("heading", name="Data sets", exact=True)).to_be_visible()
    page.go_back()
    wait_for_points(page, lambda count: count > 2)
    before = points(page)
    page.reload()
    wait_for_points(page, lambda count: count > 0)
    assert points(page) >= before

    second = visit(link)
    wait_for_points(second, lambda count: count >= before)
    second.get_by_role("button", name="Stop").click()
    for tab in (page, second):
        expect(tab.get_by_text("Stopped. These curves are unfinished.")).to_be_visible()
    page.reload()
    expect(page.get_by_text("This will take about")).to_be_visible()


def test_two_tabs_train_different_things(visit):
    tabs = [visit(f"{SMALL}&epochs={epochs}") for epochs in (30, 40)]
    for tab, epochs in zip(tabs, (30, 40), strict=True):
        wait_for_points(tab, epochs.__eq__)
        expect(tab.get_by_text(OVER)).to_be_visible()


def test_a_bad_link_gives_a_message_and_a_working_page(visit):
    page = visit("/?v=1&dropout=![x](http://127.0.0.1:1/x)")
    expect(page.get_by_text(re.compile(r"That link could not be opened.*!\[x\]"))).to_be_visible()
    wait_for_points(page, lambda count: count == 60)


def test_every_setting_is_on_request_and_an_impossible_network_is_explained(visit):
    page = visit(SMALL + "&epochs=2")
    page.get_by_text("All settings").click()
    for group, label in (
        ("Remedies", "Early-stopping patience"),
        ("Training", "Optimiser"),
        ("Network", "Depth"),
    ):
        page.get_by_role("tab", name=group).click()
        expect(page.get_by_text(label, exact=True)).to_be_visible()
    expect(page.get_by_text("27,354 parameters")).to_be_visible()
    page.get_by_label("Depth", exact=True).fill("5")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The image has shrunk to 1×1")).to_be_visible()
