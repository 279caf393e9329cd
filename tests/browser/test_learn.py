import re
import shutil

import pytest
from playwright.sync_api import expect

from models.lessons.course import LESSONS
from tests.walk import take


@pytest.fixture(autouse=True)
def a_new_learner(server):
    shutil.rmtree(server.home / "v1/progress", ignore_errors=True)


def test_a_learner_walks_all_the_lessons(visit):
    page = visit("/learn")
    page.get_by_role("button", name="with lesson 1").click()
    for number, lesson in LESSONS.items():
        expect(page).to_have_url(re.compile(rf"/learn\?lesson={number}$"))
        expect(page.get_by_text("This is one seed")).to_have_count(0)
        expect(page.get_by_role("heading", name=f"{number}. {lesson.title}")).to_be_in_viewport()
        take(page, lesson)
        expect(page.locator(".st-key-lesson-result")).to_contain_text(re.compile(r"\d%|points"))
        expect(page.locator(".st-key-finding-lesson-picture").locator("img, .marks").first).to_be_visible()
        expect(page.get_by_test_id("stAlert").or_(page.get_by_test_id("stException"))).to_have_count(0)
        page.get_by_role("button", name="Done").click()
    expect(page.get_by_role("heading", name="The course")).to_be_visible()
    page.reload()
    expect(page.get_by_text(f"{len(LESSONS)} of {len(LESSONS)} lessons done")).to_be_visible()


def test_a_control_trains_its_run_and_the_lesson_opens_in_the_playground(visit):
    page = visit("/learn?lesson=4")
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
    page.get_by_role("button", name="Open in playground").click()
    expect(page).to_have_url(re.compile(r"label_noise=1.*seed=1"))


def test_a_bad_number_gets_a_message_and_the_overview(visit):
    page = visit("/learn?lesson=**99**")
    expect(page.get_by_test_id("stAlert")).to_contain_text("There is no lesson '**99**'")
    expect(page.get_by_role("link", name="8. Dropout")).to_be_visible()
