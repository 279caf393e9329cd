import pytest

from models.config.recipes import RECIPES, recipe_of
from models.config.scene import DIGITS, OPENING
from tests.session.test_view import opened


def pickers():
    from components.playground.pickers import show_pickers
    from components.session import state
    from components.session.address import follow_address

    follow_address()
    show_pickers(state.current_experiment())


def pick(page, label, value):
    assert not picker(page, label).set_value(value).run().exception
    assert picker(page, label).value == value
    return page.session_state["view"]


def picker(page, label):
    return next(each for each in page.selectbox if each.label == label)


def test_every_recipe_opens_and_is_still_named_after_a_reload():
    page = opened({}, pickers)
    for name, recipe in RECIPES.items():
        experiment = pick(page, "Network", name).experiment
        assert experiment.network == recipe.full.network
        assert experiment.dataset == ("digits" if name == "hundred-digits" else "flowers")
    assert picker(opened(page.query_params, pickers), "Network").value == "hundred-digits"
    assert pick(page, "Network", "Small ConvNet").experiment == DIGITS


def test_a_data_set_takes_the_switches_and_the_baseline_or_the_recipe_along():
    page = opened(
        {"dataset": "digits", "train_size": "150", "learning_rate": "0.005", "dropout": "0.5"}, pickers
    )
    view = pick(page, "Data set", "flowers")
    assert (view.experiment, view.baseline) == (OPENING.replace(dropout=0.5), OPENING)
    view = pick(page, "Data set", "fashion")
    assert view.experiment.changes_from(view.baseline) == {"dropout": 0.5}
    pick(page, "Network", "two-class")
    assert pick(page, "Data set", "digits").experiment.classes == "4 9"


def test_an_edited_network_is_named_as_the_visitors_own():
    assert picker(opened({"width": "4"}, pickers), "Network").value == "Your own network"


@pytest.mark.parametrize("name", RECIPES)
def test_each_stage_is_recognised_at_either_size(name):
    for stage in range(1, len(RECIPES[name].stages) + 1) or [1]:
        for full_size in (False, True):
            experiment = RECIPES[name].experiment(dataset="flowers", stage=stage, full_size=full_size)
            assert recipe_of(experiment.replace(seed=3)) == (name, stage)
