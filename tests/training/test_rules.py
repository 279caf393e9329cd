"""The rules of measurement, as docs/measurement.md numbers them."""

import numpy as np
import pytest

from models.config.experiment import Experiment
from models.data import catalog
from models.data.dataset import TEST, TRAIN, VALIDATION, Dataset
from models.data.split import split
from models.plan import plan
from models.training import network
from models.training.trainer import Stopped, Training, train

SMALL = Experiment(dataset="digits", train_size=100, val_size=100, epochs=3, width=4, dense_width=16)


@pytest.mark.parametrize("seed", range(6))
def test_rule_1_sets_are_disjoint_stratified_and_nested(seed):
    rng = np.random.default_rng(seed)
    small, large = sorted(rng.integers(10, 2000, 2).tolist())
    base = Experiment(
        dataset=["digits", "fashion"][seed % 2], val_size=int(rng.integers(10, 1000)), seed=seed
    )
    few, many = (split(base.replace(train_size=size, label_noise=0.3)) for size in (small, large))

    everything = np.concatenate([many.train.indices, many.val.indices, many.test.indices])
    assert len(set(everything)) == len(everything)
    for part in (few.train, many.train, many.val, many.test):
        assert np.ptp(np.bincount(part.true_labels, minlength=10)) <= 1
    assert np.array_equal(few.train.indices, many.train.indices[:small])
    assert np.array_equal(few.train.labels, many.train.labels[:small])
    assert np.array_equal(few.val.indices, many.val.indices)
    assert np.array_equal(few.test.indices, many.test.indices)


def test_rule_1_folds_cover_the_training_images_once():
    base = SMALL.replace(train_size=200)
    folds = [split(base.replace(folds=4, fold=fold)) for fold in range(4)]
    assert sorted(np.concatenate([each.val.indices for each in folds])) == sorted(split(base).train.indices)
    for each in folds:
        assert not set(each.train.indices) & set(each.val.indices)
        assert list(np.bincount(each.val.labels)) == [5] * 10


def test_rule_1_copies_of_a_picture_share_a_fold():
    source = catalog.load("digits")
    twins = np.arange(len(source.labels)) // 3
    twins = twins * 10 + source.labels
    dataset = Dataset("twins", source.classes, source.images, source.labels, source.parts, twins=twins)
    sets = split(SMALL.replace(train_size=3000, folds=5), dataset)
    assert not set(twins[sets.train.indices]) & set(twins[sets.val.indices])
    assert len(sets.val) == pytest.approx(600, abs=40)


def test_imbalance_touches_every_set_and_skew_only_training():
    sets = split(Experiment(classes="0 6", imbalance=0.9, train_size=440, val_size=220))
    for part in (sets.train, sets.val, sets.test):
        assert np.mean(part.labels == 0) == pytest.approx(10 / 11, abs=0.01)
    sets = split(SMALL.replace(skew=1))
    assert (set(sets.train.labels), set(sets.val.labels)) == (set(range(5)), set(range(10)))


def test_rule_2_identical_images_score_alike_whatever_the_remedies():
    """Validating on the training images leaves no gap, though `fit` would print one."""
    source = catalog.load("digits")
    rows = np.tile(np.arange(0, 5000, 50), 3)
    parts = np.repeat([TRAIN, VALIDATION, TEST], 100)
    dataset = Dataset("same", source.classes, source.images[rows], source.labels[rows], parts)
    run, _ = train(plan(SMALL.replace(dropout=0.5, batch_norm=True, l2=0.01, rotation=30), dataset))
    for epoch in run.history:
        assert epoch.train_loss == pytest.approx(epoch.val_loss, rel=1e-3)
        assert epoch.keras_loss > epoch.train_loss + 0.1


def test_rule_3_one_seed_shares_order_and_common_weights():
    first = Training(plan(SMALL))
    second = Training(plan(SMALL.replace(dropout=0.5, batch_norm=True, l2=0.01, rotation=30, dense_depth=2)))
    other = Training(plan(SMALL.replace(seed=1)))

    def kernels(training):
        arrays = network.unflatten(training.plan.layers, np.asarray(training.state.weights), np)
        return {name: arrays[name][0] for name in ("conv1", "conv2", "dense1", "output")}

    for name, kernel in kernels(first).items():
        assert np.array_equal(kernel, kernels(second)[name])
        assert not np.array_equal(kernel, kernels(other)[name])
    assert np.array_equal(first.feed.order(2), second.feed.order(2))
    assert not np.array_equal(first.feed.order(2), first.feed.order(3))


def test_rule_4_where_an_epoch_is_cut_makes_no_difference(monkeypatch):
    planned = plan(SMALL.replace(dropout=0.5, batch_norm=True, l2=0.01, rotation=30))
    whole, _ = train(planned)
    monkeypatch.setattr(Training, "_piece_size", lambda _: 32)
    for cut, uncut in zip(train(planned)[0].history, whole.history, strict=True):
        assert vars(cut) == pytest.approx(vars(uncut), rel=1e-4)


@pytest.mark.parametrize("changes", [{}, {"rotation": 20, "augment_mode": "fixed", "copies": 2}])
def test_images_kept_on_the_device_as_on_a_gpu_are_fed_alike(monkeypatch, changes):
    def fed():
        pieces = Training(plan(SMALL.replace(**changes))).feed.pieces(1, 64)
        return [np.concatenate(each) for each in zip(*pieces, strict=True)]

    from_host = fed()
    monkeypatch.setattr("models.training.feed.ON_GPU", True)
    assert all(map(np.array_equal, fed(), from_host, strict=True))


def test_rule_5_batch_norm_fakes_no_gap_in_a_short_run():
    """With Keras's running averages, validation accuracy here is still near chance."""
    run, _ = train(
        plan(Experiment(dataset="digits", train_size=200, val_size=300, epochs=3, batch_norm=True))
    )
    assert run.outcome.val_accuracy > 0.7


def test_rule_6_noise_touches_training_labels_only():
    sets = split(Experiment(train_size=4000, label_noise=0.5))
    assert np.mean(sets.train.labels != sets.train.true_labels) == pytest.approx(0.45, abs=0.03)
    for part in (sets.val, sets.test):
        assert np.array_equal(part.labels, part.dataset.labels[part.indices])


def test_rule_6_every_epoch_trains_on_every_image():
    training = Training(plan(SMALL.replace(train_size=33)))
    fed = np.concatenate([images for images, _ in training.feed.pieces(1, 32)])
    assert sorted(np.rint(fed * 255).astype("u1").reshape(33, -1).tolist()) == sorted(
        training.plan.split.train.images.reshape(33, -1).tolist()
    )
    list(training.epochs())
    assert int(training.state.step) == 2 * 3


def test_a_diverged_run_ends_early():
    run, _ = train(
        plan(
            SMALL.replace(
                optimizer="sgd", learning_rate=1e6, raw_pixels=True, depth=0, dense_depth=3, epochs=50
            )
        )
    )
    assert run.diverged
    assert len(run.history) < 50


def test_a_long_epoch_can_be_stopped_part_way():
    training = Training(plan(SMALL.replace(train_size=3000, copies=10)), lambda: training.progress > 0)
    with pytest.raises(Stopped):
        next(training.epochs())
    assert 0 < training.progress < 0.5 / SMALL.epochs
