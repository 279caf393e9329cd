"""Augment's choices. A reload is a new session at the same address."""

import pytest
from streamlit.testing.v1 import AppTest

from models.config.scene import OPENING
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
    assert preset(page).value == preset(opened(page.query_params)).value == "photos"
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
    widget(page, "selectbox", "Size").set_value(64).run()
    widget(page, "toggle", "Show values").set_value(True).run()
    before = shown(page)
    widget(page, "button", "Shuffle").click().run()
    assert shown(opened(page.query_params)) == shown(page) != before
    assert "SpaceX" in str(before) and "Original, 64×" in str(before)


def test_choices_that_are_not_on_offer_give_way_to_the_usual_ones():
    page = opened({"picture": "x", "image": "-3", "tab": "9", "shuffles": "9" * 5000, "group": "²"})
    assert widget(page, "number_input", "Image").value == 1
    assert len(page.image) == 17


def test_it_opens_on_a_credited_flower_and_another_data_set_gets_its_own_size_and_transforms():
    page = opened({})
    assert "CC BY" in page.caption[0].value and page.image[0].captions == ["Original, 128×128"]
    widget(page, "selectbox", "Size").set_value(OPENING.resolution).run()
    assert page.image[0].captions == ["Original, 32×32"]
    widget(page, "selectbox", "Data set").set_value("digits").run()
    assert page.image[0].captions == ["Original, 28×28"] and preset(page).value == "gentle"
