import itertools
import subprocess
import sys

import pytest

from models.config.recipes import LADDER, RECIPES
from models.data.recipe_sizes import rung, to_fit
from models.export.outline import outline
from models.network.base import Weighted
from models.plan import plan
from models.training.backend import keras
from models.training.stock import layer_calls

STATED = {
    "plain": 122_570,
    "early-stop": 196_426,
    "wide": 2_234_506,
    "wide-dropout": 2_240_650,
    "deep": 552_874,
    "deep-penalty": 552_874,
    "deep-augment": 552_874,
    "big-head": 631_658,
    "small-head": 106_874,
    "hundred-digits": 99_710,
}


def planned(name, **options):
    experiment = RECIPES[name].experiment(**options)
    return plan(experiment, outline(experiment.dataset))


def having(name, detail, **options):
    layers = planned(name, **options).layers
    return {each.name: value for each in layers if (value := vars(each).get(detail))}


@pytest.mark.tensorflow_only
@pytest.mark.parametrize("name", STATED)
def test_keras_counts_the_stated_parameters(name):
    full = planned(name, full_size=True)
    model = keras.Sequential([call.build(keras) for call in layer_calls(full)])
    assert model.count_params() == full.parameters == planned(name).parameters == STATED[name]


def test_all_twelve_open_within_a_minute_and_also_suit_an_embedded_set():
    assert len(RECIPES) == 12
    for name, recipe in RECIPES.items():
        for stage in range(1, max(1, len(recipe.stages)) + 1):
            assert planned(name, stage=stage).seconds < 60
            assert plan(to_fit(recipe.experiment(dataset="digits", stage=stage))).seconds < 60


def test_remedies_sit_on_the_stated_layers():
    assert list(having("deep", "rate").values()) == [0.2, 0.3, 0.4, 0.5]
    assert list(having("wide-dropout", "rate").values()) == [0.3, 0.3]
    assert having("deep-penalty", "l1") == {"conv2": 0.0005, "dense1": 0.0005}
    assert having("deep-penalty", "l2") == {"conv4": 0.0005, "dense1": 0.0005}
    assert planned("deep-augment", full_size=True).epoch_size == 100_000


def test_two_class_adds_its_remedies_in_turn():
    def remedies(stage):
        layers = [each for each in planned("two-class", stage=stage).layers if isinstance(each, Weighted)]
        return [
            [each.name for each in layers if each.l2 == 0.01],
            [each.name for each in layers if each.initializer == "he"],
            list(having("two-class", "rate", stage=stage).values()),
            [each.name for each in layers if each.constraint == "unit-norm"],
        ]

    last = [["conv2", "conv3"], ["conv1"], [0.4, 0.4, 0.2], ["conv1"]]
    for stage in range(1, 6):
        assert remedies(stage) == last[: stage - 1] + [[]] * (5 - stage)


def test_at_full_size_on_a_small_set_most_images_still_train():
    experiment = to_fit(RECIPES["two-class"].experiment(full_size=True))
    assert (experiment.train_size, experiment.val_size) == (1750, 250)


def test_the_rungs_share_their_images():
    splits = [plan(to_fit(rung(name, "fashion", 500, 10))).split for name in LADDER]
    assert len(splits) == 10
    for one, other in itertools.pairwise(splits):
        assert (one.train.indices == other.train.indices).all()
        assert (one.val.indices == other.val.indices).all()


def test_without_cifar_the_command_offers_the_download_or_an_embedded_set():
    done = subprocess.run(
        [sys.executable, "-m", "overfitlab", "train", "--recipe", "deep"], capture_output=True, text=True
    )
    assert done.returncode == 2
    assert "overfitlab fetch cifar10" in done.stderr
    assert "--dataset fashion" in done.stderr
