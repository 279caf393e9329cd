from streamlit.testing.v1 import AppTest

from tests.histories import as_csv, as_keras_2, drawn
from tests.server import ROOT


def shown(page):
    assert not page.run().exception
    return next((each.value.partition("\\,")[0] for each in page.caption if "epochs" in each.value), None)


def test_the_latest_history_is_shown_and_emptying_one_input_leaves_the_other():
    page = AppTest.from_file(ROOT / "pages/fix.py", default_timeout=30)
    page.query_params["tab"] = "Your curves"
    page.run()
    file = "mine", as_csv(drawn("good-fit", 20)).encode()

    def paste(text):
        page.text_area[0].set_value(text)
        page.button[0].click()
        return shown(page)

    page.file_uploader[0].upload(*file)
    assert shown(page) == "mine"
    assert paste(as_keras_2(drawn("still-improving", 10))) == "Pasted text"
    page.file_uploader[0].clear()
    assert shown(page) == "Pasted text"
    page.file_uploader[0].upload(*file)
    assert shown(page) == "mine"
    assert paste("") == "mine"
    page.file_uploader[0].clear()
    assert shown(page) is None
