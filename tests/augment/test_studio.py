"""The studio's choices. A reload is a new session at the same address."""

import pytest
from streamlit.testing.v1 import AppTest

from models.data.importing import import_path
from tests.drawn import pictures_in, written
from tests.server import ROOT


def opened(query):
    page = AppTest.from_file(ROOT / "pages/augment.py", default_timeout=60)
    page.query_params.update(query)
    assert not page.run().exception
    return page


def widget(page, kind, label):
    return next(each for each in page.get(kind) if each.label == label)


def preset(page):
    return widget(page, "button_group", "Preset")


@pytest.mark.parametrize("name", ["none", "classic"])
def test_a_preset_survives_a_reload(name):
    page = opened({})
    assert preset(page).value == preset(opened(page.query_params)).value == "gentle"
    assert not page.session_state["view"].experiment.augmented  # only suggested, so far
    preset(page).set_value(name).run()
    assert preset(opened(page.query_params)).value == name


def test_switching_off_the_last_transform_is_the_preset_none():
    page = opened({"v": "1", "rotation": "20"})
    widget(page, "slider", "Rotation").set_value(0.0).run()
    assert preset(page).value == preset(opened(page.query_params)).value == "none"


def test_a_reload_shows_the_same_draws_of_the_same_photo():
    def shown(page):
        return [each.value for each in page.caption], [each.captions for each in page.image]

    page = opened({})
    widget(page, "button_group", "Picture").set_value("Photo").run()
    widget(page, "selectbox", "Photo").set_value("rocket").run()
    widget(page, "selectbox", "Shrink to").set_value(64).run()
    widget(page, "toggle", "Show values").set_value(True).run()
    before = shown(page)
    widget(page, "button", "Shuffle").click().run()
    assert shown(opened(page.query_params)) == shown(page) != before
    assert "SpaceX" in str(before) and "Original, 64×" in str(before)


def test_choices_that_are_not_on_offer_give_way_to_the_usual_ones():
    page = opened({"picture": "x", "image": "-3", "tab": "9", "shuffles": "9" * 5000, "group": "²"})
    assert widget(page, "number_input", "Image").value == 1
    assert len(page.image) == 17


def test_sizes_that_shrank_for_a_small_collection_come_back(tmp_path):
    small = import_path(str(written(pictures_in("cat", "dog", count=5), tmp_path / "pets")))
    page = opened({"v": "1", "dataset": "digits", "train_size": "100", "val_size": "200"})
    sizes = []
    for name in (small.name, "digits"):
        widget(page, "selectbox", "Data set").set_value(name).run()
        experiment = page.session_state["view"].experiment
        sizes.append((experiment.train_size, experiment.val_size))
    assert sizes == [(6, 2), (100, 200)]
