import re
import shutil

import pytest
from playwright.sync_api import expect

from models.lessons.course import LESSONS
from tests.tab import Tab
from tests.visits import complete
from tests.walk import take


@pytest.fixture(autouse=True)
def a_new_learner(server):
    shutil.rmtree(server.home / "v1/progress", ignore_errors=True)


class PatientTab(Tab):
    """It seldom redraws, which leaves the cores to the training."""

    async def _tick(self, fragment, seconds):
        await super()._tick(fragment, 1.5)

    def count(self, *kinds):
        return sum(len(self.widgets(kind)) for kind in kinds)


async def take_without_a_browser(tab, lesson):
    assert tab.widgets("heading")[0].body == f"{lesson.number}\\. {lesson.title}"
    assert "This is one seed" not in tab.text
    await tab.use("button", "Just show me", until="This is one seed")
    await tab.until(lambda: tab.count("progress") == 1 and not tab._timers)  # only the course's own bar
    assert re.search(r"What happened: \*\*.+\*\*\n\n.*(\d%|points)", tab.text)
    assert all(control.title in tab.text for control in lesson.controls)
    assert tab.count("vega_lite_chart", "imgs")
    assert not tab.count("alert", "exception")
    assert not {"Train", "Train again", "Try again"} & {button.label for button in tab.widgets("button")}


def test_every_lesson_trains_its_runs_and_leads_to_the_next(server):
    async def walk():
        async with PatientTab(server.url, patience=240) as tab:
            await tab.open("learn", until="Start with lesson 1")
            await tab.use("button", "Start with lesson 1", until="Just show me")
            for lesson in LESSONS.values():
                await take_without_a_browser(tab, lesson)
                await tab.use("button", "Done", until=f"\n{lesson.number} of {len(LESSONS)} lessons done")

    complete(walk())


def test_a_learner_goes_from_a_card_through_a_lesson_to_the_playground(visit):
    page = visit("/learn?lesson=**99**")
    expect(page.get_by_test_id("stAlert")).to_contain_text("There is no lesson '**99**'")
    expect(page.locator(".lesson-cover").get_by_role("img")).to_have_count(len(LESSONS))
    page.locator(".st-key-lesson-card-3").click(position={"x": 50, "y": 30})  # on its picture

    take(page, LESSONS[3])
    expect(page.locator(".st-key-lesson-result")).to_contain_text(re.compile(r"Not this time.*\d%", re.S))
    expect(page.locator(".st-key-finding-lesson-picture .marks")).to_be_visible()
    page.get_by_role("button", name="Done").click()
    expect(page).to_have_url(re.compile(r"/learn\?lesson=4$"))
    expect(page.get_by_role("heading", name="4. Memorising")).to_be_in_viewport()

    page.get_by_role("button", name="Just show me").click()
    finding = page.locator(".st-key-finding-lesson-control-0")
    expect(finding).to_contain_text(re.compile(r"of the \d\d wrong labels"))
    page.get_by_role("radio", name="90%", exact=True).click()
    expect(finding).to_contain_text(re.compile(r"of the 2\d\d wrong labels"))
    page.get_by_role("button", name="Try another seed").click()
    expect(page.get_by_text("This is one seed (1)")).to_be_visible()
    page.reload()
    expect(finding).to_contain_text(re.compile(r"of the 2\d\d wrong labels"))
    expect(page.get_by_text("This is one seed (1)")).to_be_visible()
    expect(page.get_by_text(f"1 of {len(LESSONS)} lessons done")).to_be_visible()
    page.get_by_role("button", name="Open in playground").click()
    expect(page).to_have_url(re.compile(r"label_noise=1.*seed=1"))
