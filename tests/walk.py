"""Getting about in a browser."""

from playwright.sync_api import expect


def go_to(page, place, tab=None):
    page.get_by_test_id("stHeader").get_by_role("link", name=place).click()
    if tab:
        page.get_by_role("tab", name=tab).click()


def take(page, lesson):
    """Predict at once, and wait until every picture and result of the lesson is on the page."""
    page.get_by_role("heading", name=f"{lesson.number}. {lesson.title}").wait_for(timeout=120_000)
    page.get_by_test_id("stRadio").get_by_text(lesson.options[0], exact=True).click(timeout=120_000)
    findings = page.locator("[class*=st-key-finding-]")
    expect(findings).to_have_count(2 + len(lesson.controls), timeout=180_000)
    page.get_by_text("Further reading").wait_for()
