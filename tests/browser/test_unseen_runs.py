import re

from playwright.sync_api import expect

from tests.walk import go_to

LONG = "/?v=1&dataset=digits&train_size=100&val_size=100&epochs=2000&copies=10&dense_width=1024&seed=9"


def test_start_over_ends_a_run_that_another_page_also_waited_for(visit):
    page = visit(LONG)
    stop = page.get_by_role("button", name=re.compile("Stop$"))
    page.get_by_role("button", name=re.compile("Train$")).click()
    expect(stop).to_be_visible()
    go_to(page, "Experiment", "Look inside")
    expect(page.get_by_role("heading", name="Look inside")).to_be_visible()
    expect(stop).to_be_visible()
    page.go_back()
    page.get_by_role("button", name="Start over").click()
    expect(page).not_to_have_url(re.compile("epochs=2000"))
    expect(page.get_by_text("of 2000")).to_have_count(0)
    # A run that is still under way is joined without asking.
    expect(visit(LONG).get_by_text("This will take about")).to_be_visible()
