"""A lesson is done at its end, and reopens where it was. Lesson 1 needs no worker."""

import shutil

import pytest
from streamlit.testing.v1 import AppTest

from models.home import HOST
from models.lessons.course import LESSONS
from models.lessons.progress import Bookmark, lessons_done, load_bookmark, mark_done, save_bookmark
from tests.server import ROOT


def opened():
    """A new session, as after a reload."""
    page = AppTest.from_file(ROOT / "app.py", default_timeout=60).switch_page("pages/learn.py")
    page.query_params["lesson"] = "1"
    assert not page.run().exception
    return page


def press(page, label):
    assert not next(each for each in page.button if each.label.startswith(label)).click().run().exception


def is_revealed(page):
    return "Take away" in [each.value for each in page.header]


def test_a_lesson_is_done_at_its_end_and_not_before():
    page = opened()
    assert not is_revealed(page) and not [each for each in page.button if "Done" in each.label]
    press(page, "Just show me")
    assert is_revealed(opened()) and not lessons_done(HOST)
    press(page, "Done")
    assert lessons_done(HOST) == {1}


def test_a_lesson_reopens_where_it_was_until_it_is_started_again():
    page, answer = opened(), LESSONS[1].options[2]
    page.radio[0].set_value(answer).run()
    page.select_slider[0].set_value("15").run()
    press(page, "Try another seed")

    page = opened()
    assert (page.radio[0].value, page.select_slider[0].value) == (answer, "15")
    assert any("one seed (1)" in each.value for each in page.caption)
    press(page, "Start the lesson again")
    for each in (page, opened()):
        assert each.radio[0].value is None and not is_revealed(each)


def test_a_lesson_that_was_done_in_the_release_opens_in_full(home):
    shutil.copytree(ROOT / "tests/released/store", home)
    assert is_revealed(opened())
    assert lessons_done(HOST) == {1, 8}


def test_a_lesson_goes_on_when_the_store_cannot_be_written(home):
    (home / "v1").mkdir(parents=True)
    (home / "v1/progress").touch()
    page = opened()
    press(page, "Just show me")
    assert is_revealed(page)


@pytest.mark.parametrize(
    "text", ['{"reve', "[]", '{"seed": -1}', '{"positions": 3}', '{"prediction": "An answer that has gone"}']
)
def test_a_damaged_bookmark_opens_at_the_question(home, text):
    save_bookmark(HOST, 1, Bookmark(revealed=True))
    next(home.rglob("*.json")).write_text(text)
    assert load_bookmark(HOST, 1) == Bookmark()


def test_progress_belongs_to_its_owner():
    mark_done("../guest", 4)
    save_bookmark("../guest", 4, Bookmark(seed=3))
    assert (lessons_done("../guest"), load_bookmark("../guest", 4).seed) == ({4}, 3)
    assert (lessons_done(HOST), load_bookmark(HOST, 4)) == (set(), Bookmark())
