"""What the first screen says of a run."""

from dataclasses import replace

import pytest

from models.compare.change import what_changed
from models.compare.names import suggested_name
from models.config.recipes import RECIPES
from models.config.scene import DIGITS, OPENING, every_combination, with_switches
from models.diagnosis.diagnosis import diagnose
from models.diagnosis.headline import headline
from models.diagnosis.history import History
from models.results import Run
from tests.made_up_runs import SMALL, made_up


def scoring(experiment, train, val):
    run = made_up(experiment, val)
    return replace(run, history=tuple(replace(each, train_accuracy=train) for each in run.history))


@pytest.mark.parametrize(
    ("run", "words"),
    [
        (
            scoring(OPENING, 1, 0.47),
            "300 photos of 5 kinds of flower: it gets 100% of them right, but only 47%",
        ),
        (scoring(SMALL, 0.95, 0.93), "100 images of 10 digits: it gets 95% of them right, and 93% of new"),
        (scoring(SMALL, 0.999, 0.5), "99.9% of them"),
        (scoring(SMALL.replace(classes="3 5", val_size=50, folds=5), 1, 1), "80 images of 2 digits"),
        (scoring(SMALL.replace(label_noise=0.5), 1, 0.4), "mislabelled images of 10 digits: it repeats 100%"),
        (replace(made_up(), kept_epoch=2), "it gets 50% of them right, and 40% of new"),
        (replace(made_up(), state="running"), "is studying 100 images"),
        (replace(made_up(), state="stopped"), "was stopped after 4 epochs"),
        (made_up(accuracy=None), "its training diverged"),
        (Run(SMALL, "stopped"), "is ready to study"),
        (Run(SMALL, "failed"), "could not be trained"),
        (Run(SMALL.replace(train_size=900_000), "failed"), "cannot be trained"),
    ],
)
def test_the_headline_is_true_of_the_run(run, words):
    assert words in headline(run)


def test_suggested_names_are_short_and_tell_runs_apart():
    experiments = [*every_combination(), DIGITS, DIGITS.replace(seed=1)]
    experiments += [recipe.experiment(dataset="flowers") for recipe in RECIPES.values()]
    everything = with_switches("Dropout", "Batch norm", "More data", "Augmentation")
    experiments += [everything.replace(seed=seed) for seed in (1, 2)]
    named = {}
    for experiment in experiments:
        named[suggested_name(experiment, named)] = experiment
    names = list(named)
    assert len(names) == len(experiments)
    assert max(map(len, names)) <= 60
    assert names[:2] == ["No remedy", "Dropout 0.5"]
    assert names[-1].startswith("Seed 2")


def test_sentences_have_no_zero_pixels_and_no_strings_of_zeros():
    changes = what_changed(DIGITS, DIGITS.replace(resolution=16, blur=1))
    assert changes == ["resize to original size → 16 px", "blur off → 1 px"]
    loss, val_loss = (1, 0.5, 0.1, 0.01, 0.001, 0.000088), (1.2, 0.9, 1.2, 1.5, 1.8, 2.1)
    verdict = diagnose(History(loss, val_loss))
    assert "to almost 0." in verdict.explanation
    assert verdict.summary == "Validation loss was lowest at epoch 2 (0.900) and has risen to 2.10."
    tiny = diagnose(History(tuple(each / 1e5 for each in loss), tuple(each / 1e5 for each in val_loss)))
    assert "2.1 × 10⁻⁵" in tiny.explanation
