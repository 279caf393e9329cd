import math
import random

import pytest
from scipy.stats import binomtest

from benchmarks.diagnosis_table import CASES, as_keras_prints, experiment_for, trained
from models.config.experiment import Experiment
from models.diagnosis.diagnosis import diagnose, diagnose_run
from models.diagnosis.history import History, measured
from models.diagnosis.next_step import next_step
from models.diagnosis.report import early_stopping_in_words
from models.diagnosis.sketch import loss_range, sketch, thinned
from models.early_stopping import EarlyStopping
from models.lessons.course import LESSONS
from models.plan import plan
from models.results import Epoch, Run
from tests.histories import as_history, drawn

KINDS = ("overfitting", "underfitting", "still-improving", "good-fit")


def run_of(columns, kept=0, **settings):
    rows = zip(*(columns[name] for name in ("loss", "accuracy", "val_loss", "val_accuracy")), strict=True)
    history = tuple(Epoch(i, *row, *row[:3]) for i, row in enumerate(rows, 1))
    experiment = Experiment(**{"epochs": len(history)} | settings)
    return Run(experiment, "finished", history, kept_epoch=kept or len(history))


def notes(diagnosis):
    return {note.kind: note.text for note in diagnosis.notes}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("epochs", [12, 40, 2000])
def test_noise_does_not_change_the_verdict(kind, epochs):
    noise = 0.01 if epochs == 12 else 0.03
    verdicts = [diagnose(as_history(drawn(kind, epochs, noise, seed))).verdict for seed in range(20)]
    assert verdicts.count(kind) >= 18


@pytest.mark.parametrize("kind", ["overfitting", "still-improving", "good-fit"])
@pytest.mark.parametrize(("scale", "shift"), [(1e-6, 0), (1e9, 0), (1, -5)])
def test_losses_alone_on_any_scale(kind, scale, shift):
    columns = {k: [scale * x + shift for x in v] for k, v in drawn(kind).items() if "loss" in k}
    assert diagnose(as_history(columns)).verdict == kind


def test_a_steady_gap_is_not_overfitting():
    columns = drawn("good-fit")
    columns["val_loss"] = [loss + 0.3 for loss in columns["loss"]]
    columns["val_accuracy"] = [share - 0.08 for share in columns["accuracy"]]
    diagnosis = diagnose(as_history(columns))
    assert diagnosis.verdict == "good-fit"
    assert "gap is normal" in diagnosis.explanation


def test_a_memorised_training_set_with_flat_validation_is_overfitting():
    columns = drawn("overfitting") | {"val_loss": [loss + 0.5 for loss in drawn("good-fit")["val_loss"]]}
    assert "100% in training and 78% in validation" in diagnose(as_history(columns)).explanation
    assert diagnose(as_history(columns)).verdict == "overfitting"


@pytest.mark.parametrize("val_loss", [(1.0,), (1.0, 1.2), (1.0, 0.7, 0.8)])
def test_one_bad_epoch_is_too_early_to_tell(val_loss):
    diagnosis = diagnose(History((1.0, 0.7, 0.5)[: len(val_loss)], val_loss))
    assert (diagnosis.verdict, diagnosis.evidence.label) == ("still-improving", "too early to tell")


def test_a_last_spike_is_a_note_and_not_a_verdict():
    columns = drawn("good-fit")
    columns["val_loss"][-1] = 2.0
    diagnosis = diagnose(as_history(columns))
    assert (diagnosis.verdict, list(notes(diagnosis))) == ("good-fit", ["last-epoch-spike"])


def test_an_early_minimum_in_a_long_run_is_found():
    val_loss = [2.0, 1.0, 0.6, 0.5, 0.5, 0.55, 0.6, 0.7] + [0.9] * 9992
    diagnosis = diagnose(History(tuple(2 / i for i in range(1, 10_001)), tuple(val_loss)))
    assert (diagnosis.verdict, diagnosis.evidence[:2]) == ("overfitting", (4, 10_000))


@pytest.mark.parametrize("ending", [(math.nan,), (math.inf, math.inf), (3, 40, 900), (2.3, 2.3, 2.3)])
def test_divergence(ending):
    losses = (2.0, 1.5, 1.1, 0.9, 0.8, 0.7, *ending)
    assert diagnose(History(losses, losses)).verdict == "diverged"


def test_what_counts_as_poor_depends_on_the_classes():
    columns = drawn("good-fit") | {"accuracy": [0.77, 0.78] * 20, "val_accuracy": [0.76, 0.77] * 20}
    assert diagnose(as_history(columns, classes=10)).verdict == "good-fit"
    assert diagnose(as_history(columns, classes=2)).verdict == "underfitting"


def test_always_answering_the_common_class_is_underfitting():
    history = History((0.4,) + (0.326,) * 9, (0.325,) * 10, (0.9,) * 10, (0.9,) * 10)
    assert "same answer" in diagnose(history).explanation
    assert "among 2 classes" in diagnose(History((5, 1) + (0.6932,) * 9, (0.6931,) * 11)).explanation


def test_overconfidence_needs_accuracy_that_holds():
    columns = drawn("overfitting")
    assert "overconfidence" in notes(diagnose(as_history(columns)))
    columns["val_accuracy"] = [share - i / 200 for i, share in enumerate(columns["val_accuracy"])]
    assert "overconfidence" not in notes(diagnose(as_history(columns)))


def test_a_small_validation_set_gets_its_margin_of_error():
    run = run_of(drawn("good-fit"), val_size=20)
    diagnosis, interval = diagnose_run(run), binomtest(18, 20).proportion_ci(method="wilson")
    assert f"{interval.low:.1%} to {interval.high:.1%}" in notes(diagnosis)["small-validation"]
    assert next_step(run, diagnosis)[1].val_size == 1000
    assert not diagnose_run(run_of(drawn("good-fit"))).notes


def test_the_reason_for_better_validation_fits_how_it_was_measured():
    columns = drawn("good-fit")
    columns["loss"] = [loss + 0.3 for loss in columns["loss"]]
    assert "Keras measures" in notes(diagnose(as_history(columns)))["validation-better"]
    assert "measured alike" in notes(diagnose_run(run_of(columns, dropout=0.5)))["validation-better"]
    assert "30% of the training" in notes(diagnose_run(run_of(columns, label_noise=0.3)))["validation-better"]


def test_restored_weights_are_what_is_judged():
    columns = drawn("overfitting") | {"val_accuracy": drawn("good-fit")["val_accuracy"]}
    assert diagnose_run(run_of(columns, patience=25, restore_best=False)).verdict == "overfitting"
    restored = diagnose_run(run_of(columns, kept=12, patience=25))
    assert (restored.verdict, restored.evidence.first) == ("good-fit", 12)
    assert diagnose_run(run_of(drawn("overfitting"), kept=12, patience=25)).verdict == "overfitting"


@pytest.mark.parametrize("kind", KINDS[:3])
def test_next_steps_are_new_and_can_be_trained(kind):
    settings, seen = {"l2": 0.1, "width": 2, "epochs": 40}, []
    while len(seen) < 5:
        run = run_of(drawn(kind), **settings)
        _, experiment = next_step(run, diagnose_run(run))
        assert experiment not in seen
        seen.append(plan(experiment).experiment)
        settings = {"epochs": 60} | experiment.to_dict()


def test_any_numbers_get_a_verdict_with_evidence_inside_the_run():
    rng = random.Random(0)
    for _ in range(1500):
        epochs, pool = rng.randint(1, 14), rng.sample([0, 0.5, 1, 3, -2, 1e30, math.nan, math.inf, None], 3)
        losses = [tuple(rng.choices(pool, k=epochs)) for _ in range(2)]
        shares = [tuple(rng.choices([0, 0.5, 1, None], k=rng.choice([0, epochs]))) for _ in range(2)]
        history = History(*losses, *shares)
        diagnosis = diagnose(history)
        assert 1 <= diagnosis.evidence.first <= diagnosis.evidence.last <= epochs
        assert " nan" not in diagnosis.explanation
        assert set(diagnosis.lessons) <= set(LESSONS)
        assert sketch(history, diagnosis.evidence)
        assert early_stopping_in_words(history, EarlyStopping(2).replay(history.val_loss))


def test_early_stopping_that_would_have_stopped_too_soon():
    history = History((1.0,) * 6, (1.0, 0.8, 0.9, 0.9, 0.5, 0.6))
    text = early_stopping_in_words(history, EarlyStopping(2).replay(history.val_loss))
    assert "after epoch 4, saving 2 epochs" in text
    assert "kept epoch 2. That is too soon" in text


def test_thinning_keeps_the_best_epoch_and_spikes():
    columns = drawn("overfitting", 10_000, noise=0.02)
    columns["val_loss"][7776] = 500
    history = as_history(columns)
    kept = thinned(measured(history.val_loss))
    assert len(kept) < 400
    assert {1, history.best_epoch, 7777, 10_000} <= set(kept)
    assert 2 < loss_range(history)[1] < 10


@pytest.mark.parametrize(
    ("case", "dataset"),
    [
        ("random labels", "digits"),
        ("tiny steps", "fashion"),
        ("cut short", "digits"),
        ("stopped early", "digits"),
        ("huge Adam steps", "fashion"),
    ],
)
def test_real_runs_of_known_kind(case, dataset):
    run = trained(experiment_for(case, dataset, seed=7))
    assert diagnose_run(run).verdict == CASES[case][0]
    assert sum(run.val_correct) / len(run.val_correct) == run.outcome.val_accuracy
    if not run.experiment.patience:
        assert diagnose(as_keras_prints(run)).verdict == CASES[case][0]


def test_a_restored_runs_note_is_about_the_epoch_that_it_kept():
    columns = drawn("overfitting") | {"val_accuracy": [0.8] * 20 + [0.5] * 20}
    run = run_of(columns, kept=12, patience=25, val_size=20)
    interval = binomtest(16, 20).proportion_ci(method="wilson")
    assert f"{interval.low:.1%} to {interval.high:.1%}" in notes(diagnose_run(run))["small-validation"]
