from models.compare.remedies import ALL, DOUBLED, HELPFUL, PLAIN, Trial, conclusion, top_candidates
from models.compare.repeats import Repeats
from models.config.remedies import REMEDIES
from models.data.importing import Options, import_upload
from models.data.split import split
from tests.drawn import pictures_in, zipped
from tests.made_up_runs import SMALL, made_up


def results(candidates, gains):
    """The test scores run against the validation scores, so a choice made on them would show."""

    def run(experiment, gain):
        accuracy = 0.7 + gain + 0.001 * (experiment.seed % 2) * bool(gain) + 0.02 * experiment.seed
        return made_up(experiment, accuracy, test=1 - accuracy)

    return {
        name: Repeats(tuple(run(each.experiment, gains.get(name, 0)) for each in line.runs))
        for name, line in candidates.items()
    }


def test_each_remedy_is_one_change_at_the_visitors_own_strength():
    candidates = Trial(SMALL.replace(dropout=0.2, l1=0.001, folds=5, fold=2), 3).first_round()
    assert candidates[PLAIN].experiment == SMALL
    changes = {name: each.experiment.changes_from(SMALL) for name, each in candidates.items()}
    assert changes["Dropout"] == {"dropout": 0.2} and changes["L1 regularisation"] == {"l1": 0.001}
    assert changes["Early stopping"] == REMEDIES["early_stopping"].usual
    assert changes.pop(DOUBLED) == {"train_size": 200}
    assert changes.pop(ALL) == {name: value for each in changes.values() for name, value in each.items()}


def test_a_small_collection_starts_from_half_and_keeps_its_validation_images():
    own = import_upload([("pets.zip", zipped(pictures_in("cat", "dog", count=11)))], "host", Options())
    candidates = Trial(SMALL.replace(dataset=own.name), 3).first_round()
    half, whole = split(candidates[PLAIN].experiment), split(candidates[DOUBLED].experiment)
    assert (len(half.train), len(whole.train)) == (8, 16) and set(half.train.indices) < set(
        whole.train.indices
    )
    assert list(half.val.indices) == list(whole.val.indices)


def test_the_best_is_chosen_on_validation_and_is_never_more_data():
    trial = Trial(SMALL, 3)
    gains = {
        "Dropout": 0.02,
        "Augmentation": 0.05,
        "Batch norm": -0.01,
        "Early stopping": 0.001,
        DOUBLED: 0.1,
        HELPFUL: 0.07,
    }
    lines = results(trial.first_round(), gains)
    second = trial.second_round(lines)
    assert set(second[HELPFUL].experiment.changes_from(SMALL)) == {
        "dropout",
        "rotation",
        "shift_x",
        "shift_y",
        "zoom",
    }
    lines |= results(second, gains)
    assert top_candidates(lines) == [HELPFUL] and "help alone: “Augmentation”" in conclusion(lines)
    assert "helps most: +7.0" in conclusion(lines) and conclusion(lines).endswith("trails that.")


def test_no_gain_and_a_gain_within_noise_are_not_called_help():
    candidates = Trial(SMALL, 3).first_round()
    assert conclusion(results(candidates, {})).startswith("No remedy raised")
    text = conclusion(results(candidates, {"Dropout": 0.001, ALL: 0.0015, DOUBLED: 0.1}))
    assert text.startswith("No remedy is proved to help.")
    assert not any(word in text for word in ("helps", "winner", "alone", "trails"))


def test_remedies_that_tie_are_both_named():
    text = conclusion(results(Trial(SMALL, 3).first_round(), {"Dropout": 0.05, "Batch norm": 0.05}))
    assert text.startswith("“Dropout” and “Batch norm” tie") and "helps most" not in text
