from pathlib import Path

from streamlit.testing.v1 import AppTest

from models.data import catalog
from models.data.building import Options
from models.data.importing import import_upload
from tests.drawn import pictures_in, written, zipped

PAGE = Path(__file__).parents[2] / "pages/fix.py"


def opened(visitor="host"):
    page = AppTest.from_file(PAGE, default_timeout=30)
    page.session_state["visitor"] = visitor
    return page.run()


def press(page, label):
    return next(button for button in page.button if button.label == label).click().run()


def test_the_host_imports_a_path_after_a_mistake(tmp_path):
    folder = written(pictures_in("cat", "dog") | {"=1+1.jpg": b"?"}, tmp_path / "pets")
    page = opened()
    page.segmented_control[0].set_value("Path").run()
    page.text_input[0].set_value(str(folder / "cat"))
    assert "no class folders" in press(page, "Import").error[0].value
    page.text_input[0].set_value(f'"{folder}"')
    press(page, "Import")
    assert not page.exception and catalog.available()[page.selectbox[0].value] == "pets"
    assert page.dataframe[0].value["File"].tolist() == ["\u2060=1+1.jpg"]


def test_a_size_out_of_range_imports_nothing():
    page = opened()
    page.file_uploader[0].upload("mine.zip", zipped(pictures_in("cat", "dog"))).run()
    page.number_input[0].set_value(500)
    assert "28 to 128 pixels" in press(page, "Import").error[0].value
    assert catalog.available() == catalog.EMBEDDED


def test_a_guest_has_no_paths_no_downloads_and_only_their_own_collections():
    data = zipped(pictures_in("cat", "dog"))
    import_upload([("private.zip", data)], "host", Options())
    page = opened("guest")
    assert "Path" not in page.segmented_control[0].options
    assert not [button for button in page.button if "Download" in button.label]
    page.file_uploader[0].upload("mine.zip", data).run()
    assert press(page, "Import").selectbox[0].options == [*catalog.EMBEDDED.values(), "mine"]
    assert "mine" not in catalog.available("host").values()
