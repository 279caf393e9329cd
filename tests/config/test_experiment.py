import hashlib
import random

import pytest

from models.config.experiment import MODELS, SETTINGS, Experiment
from models.config.links import View, from_query, to_query
from models.config.scene import DIGITS, OPENING, every_combination
from models.errors import InputError
from models.plan import plan


def random_value(setting, rng):
    if setting.choices:
        return rng.choice(setting.choices)
    if isinstance(setting.default, bool):
        return rng.random() < 0.5
    if isinstance(setting.default, str):
        return rng.choice(["", "a & b=c", "conv 8, pool"])
    return type(setting.default)(rng.uniform(setting.low, setting.high))


@pytest.mark.parametrize("seed", range(20))
def test_a_link_gives_its_experiment_back(seed):
    rng = random.Random(seed)
    chosen = rng.sample([each for each in SETTINGS.values() if each.name != "fold"], 15)
    experiment = Experiment(**{each.name: random_value(each, rng) for each in chosen})
    other = Experiment(**{each.name: random_value(each, rng) for each in chosen[::2]})
    for view in (View(experiment, other, {"val_size": 7}), View(other, other), View(OPENING, other)):
        assert from_query(to_query(view)) == view


def test_a_link_without_a_baseline_has_the_one_that_it_had_when_released():
    opening = {"v": "1", "dataset": "digits", "train_size": "150", "learning_rate": "0.005"}
    variant = DIGITS.replace(dropout=0.5)
    assert from_query(opening | {"dropout": "0.5"}) == View(variant, DIGITS)
    assert from_query({"v": "1", "epochs": "6"}) == View(Experiment(epochs=6), Experiment(epochs=6))
    assert from_query(to_query(View(variant, variant))).baseline == variant


def test_the_defaults_that_links_and_stored_runs_rely_on_have_not_changed():
    released = sorted((name, each.default) for name, each in SETTINGS.items() if each.default)
    assert hashlib.sha256(repr(released).encode()).hexdigest()[:12] == "9973afbbef01"


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"dropout": "2"}, "from 0 to 0.95"),
        ({"baseline.dropout": "2"}, "from 0 to 0.95"),
        ({"wanted.dataset": "digits"}, "no setting called"),
        ({"dropout": "nan"}, "from 0 to 0.95"),
        ({"epochs": "1.5"}, "whole number"),
        ({"optimizer": "magic"}, "one of adam"),
        ({"batch_norm": "perhaps"}, "on or off"),
        ({"dropuot": "0.1"}, "no setting"),
        ({"v": "2"}, "newer"),
        ({"fold": "3"}, "below the number of folds"),
    ],
)
def test_a_bad_link_names_its_fault(query, cause):
    with pytest.raises(InputError, match=cause):
        from_query(query)


def test_the_ready_made_networks_have_their_known_sizes():
    assert [plan(Experiment(**each)).parameters for each in MODELS.values()] == [108_618, 99_710]


@pytest.mark.parametrize(
    ("where", "rates"),
    [("standard", [0.2, 0.2, 0.4]), ("input", [0.4]), ("dense", [0.4]), ("all", [0.4] * 4)],
)
def test_where_dropout_goes(where, rates):
    layers = plan(Experiment(dropout=0.4, dropout_where=where)).layers
    assert [each.rate for each in layers if each.word == "dropout"] == rates


def test_marks_confine_a_remedy_to_their_layers():
    text = "conv 4 l1, pool dropout*0.5, conv 4 norm, dense 8 l1 dropout"
    layers = plan(Experiment(layers=text, l1=0.1, l2=0.2, dropout=0.4, batch_norm=True)).layers
    assert [each.name for each in layers if getattr(each, "l1", 0)] == ["conv1", "dense1"]
    assert [each.name for each in layers if getattr(each, "l2", 0)] == ["conv1", "conv2", "dense1", "output"]
    assert [each.rate for each in layers if each.word == "dropout"] == [0.2, 0.4]
    assert [each.word for each in layers].count("norm") == 1


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"depth": 4}, "shrunk to 1×1"),
        ({"pooling": "none", "width": 256, "dense_width": 4096}, "too many for memory"),
        (
            {"resolution": 128, "width": 64, "batch_size": 4096, "train_size": 5000, "dense_width": 8},
            "GB of memory",
        ),
        ({"layers": "dense 8, conv 4"}, "cannot follow"),
        ({"layers": "conv four"}, "not understood"),
        ({"train_size": 99_999}, "9,000 images for training"),
        ({"classes": "3"}, "at least two classes"),
    ],
)
def test_an_impossible_experiment_is_explained(changes, cause):
    with pytest.raises(InputError, match=cause):
        plan(Experiment(**changes))


def test_the_five_switches_make_32_experiments():
    assert len(set(every_combination())) == 32
