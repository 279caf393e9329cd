import pytest

from models.config.links import View, from_query, to_query
from models.config.presets import preset_of
from models.config.recipes import RECIPES
from models.config.remedies import REMEDIES
from models.config.scene import DIGITS, OPENING, SWITCHES, moved, scene_of, with_switches
from models.data.catalog import EMBEDDED
from models.plan import plan


@pytest.mark.parametrize("dataset", EMBEDDED)
def test_each_scene_has_room_for_more_data_and_stays_the_baseline_through_a_link(dataset):
    scene = scene_of(dataset)
    more = scene.replace(train_size=4 * scene.train_size)
    assert plan(more).experiment.dataset == dataset
    assert from_query(to_query(View(more, scene))) == View(more, scene)


def test_the_scenes_that_links_take_as_baselines_have_not_changed():
    flowers = {"train_size": "300", "val_size": "360", "resolution": "32", "learning_rate": "0.002"}
    assert from_query({"dataset": "flowers", "dropout": "0.5"} | flowers).baseline == OPENING
    clothes = from_query({"train_size": "150", "learning_rate": "0.005", "dropout": "0.5"})
    assert clothes.baseline == clothes.experiment


def test_switches_take_the_strengths_of_the_data_set_that_they_move_to():
    flowers = with_switches(*SWITCHES.keys() - {"More data"})
    digits = moved(flowers, "digits")
    assert flowers.flip_horizontal and not digits.flip_horizontal
    assert preset_of(digits) == "gentle" and digits.l2 == REMEDIES["l2"].usual["l2"]
    assert moved(digits, "flowers") == flowers
    assert moved(OPENING, "digits") == DIGITS


def test_settings_of_ones_own_move_unchanged():
    own = {"learning_rate": 0.03, "l2": 0.2, "rotation": 5.0, "width": 4}
    assert moved(OPENING.replace(classes="0 1", **own), "digits") == DIGITS.replace(**own)


def test_a_recipe_sees_flowers_at_the_size_that_it_was_designed_for():
    for recipe in RECIPES.values():
        assert recipe.experiment(dataset="flowers").resolution == (recipe.experiment().resolution or 32)
        assert recipe.experiment(dataset="fashion").resolution == recipe.experiment().resolution
