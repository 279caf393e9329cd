"""From the same weights and batches, the trainer does what plain Keras does."""

import numpy as np
import pytest

from models.config.experiment import Experiment
from models.network.base import Pass
from models.network.layers import Dropout
from models.plan import plan
from models.training import dropout
from models.training.backend import keras, ops
from models.training.stock import stock_model
from models.training.trainer import Training, train

SMALL = Experiment(train_size=100, val_size=60, epochs=2, width=4, dense_width=16)
HEAVY = "pad 32, conv 16 padded, conv 16 padded norm, pool, conv 8 4x4 l2, pool, dense 16 l1"
SPED_UP_ON_TENSORFLOW = [  # a kernel larger than its input, and batches large enough to be halved
    {"depth": 4, "width": 2, "kernel": 4, "padding": True, "optimizer": "sgd", "learning_rate": 0.05},
    {"layers": HEAVY, "pooling": "average", "l1": 0.01, "l2": 0.02, "optimizer": "sgd"},
    {"layers": HEAVY, "batch_norm": True, "optimizer": "sgd"},
]


def plain_keras(training):
    """Train the stock model with `fit` on the trainer's batches. Gives the model and each epoch's figures."""
    planned, experiment = training.plan, training.plan.experiment
    model, sets = stock_model(planned, keras, jit_compile=False), planned.split
    scale = 1 if experiment.raw_pixels else 255
    x, val_x = (part.images.astype("float32") / scale for part in (sets.train, sets.val))
    rows = []
    for epoch in range(1, experiment.epochs + 1):
        order = training.feed.order(epoch) % len(x)
        printed = model.fit(
            x[order], sets.train.labels[order], experiment.batch_size, shuffle=False, verbose=0
        )
        passing = x
        for layer in model.layers:
            is_norm = isinstance(layer, keras.layers.BatchNormalization)
            layer.momentum = 0.0
            passing = layer(passing, training=True) if is_norm else layer(passing)
        row = {"keras_loss": printed.history["loss"][0], "keras_accuracy": printed.history["accuracy"][0]}
        for name, images, labels in (("train", x, sets.train.labels), ("val", val_x, sets.val.labels)):
            logits = np.asarray(model(images))
            row[f"{name}_loss"] = float(keras.losses.SparseCategoricalCrossentropy(True)(labels, logits))
            row[f"{name}_accuracy"] = np.mean(np.argmax(logits, 1) == labels)
        rows.append(row | {"keras_val_loss": row["val_loss"] + float(sum(model.losses))})
    return model, rows


def first_masks(training, count):
    layers = [layer for layer in training.plan.layers if isinstance(layer, Dropout)]
    given = training.hyperparameters
    return dropout.masks(layers, count, given.dropout, given.seed, ops.convert_to_tensor(0, "int32"))


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"train_size": 33},
        {"l1": 0.001},
        {"l2": 0.01, "copies": 2},
        {"optimizer": "adamw", "weight_decay": 5.0, "l1": 0.001, "l2": 0.01},
        {"optimizer": "sgd", "learning_rate": 0.05, "constraint": "unit-norm"},
        {"optimizer": "sgd", "learning_rate": 0.02, "momentum": 0.9, "batch_norm": True, "train_size": 33},
        {"optimizer": "rmsprop", "constraint": "max-norm", "max_norm": 0.5, "initializer": "he"},
        {"depth": 0, "raw_pixels": True, "learning_rate": 1e-4, "classes": "1 7"},
        *(pytest.param(changes, marks=pytest.mark.tensorflow_only) for changes in SPED_UP_ON_TENSORFLOW),
        {"layers": "conv 8 stride 2, conv 8 4x4 stride 3 padded, global-pool, dense 8", "l2": 0.01},
    ],
    ids=lambda changes: "-".join(changes) or "adam",
)
def test_same_curves_and_weights_as_fit(changes):
    training = Training(plan(SMALL.replace(**changes)))
    history = list(training.epochs())
    run, details = training.finish()
    model, rows = plain_keras(training)

    assert training.plan.parameters == model.count_params()
    for epoch, row in zip(history, rows, strict=True):
        assert {name: getattr(epoch, name) for name in row} == pytest.approx(row, rel=1e-3)
    for ours, theirs in zip(details.weights, model.get_weights(), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=2e-4, rtol=1e-3)
    test = training.plan.split.test
    logits = model(test.images.astype("float32") / (1 if run.experiment.raw_pixels else 255))
    assert run.test_accuracy == pytest.approx(
        np.mean(np.argmax(np.asarray(logits), 1) == test.labels), abs=2e-3
    )


def test_dropout_is_keras_dropout_with_our_masks():
    experiment = SMALL.replace(dropout=0.5, train_size=32, epochs=1)
    training = Training(plan(experiment))
    model, sets = stock_model(training.plan, keras), training.plan.split
    masks = first_masks(training, 32)
    order = training.feed.order(1)
    x = sets.train.images[order].astype("float32") / 255
    for index, layer in enumerate(model.layers, 1):
        if isinstance(layer, keras.layers.Dropout):
            ours, theirs = (
                np.asarray(masks[training.plan.layers[index].name]),
                np.asarray(layer(ops.ones((32, 4096)), training=True)),
            )
            assert np.unique(ours) == pytest.approx(np.unique(theirs))
            assert np.mean(ours == 0) == pytest.approx(layer.rate, abs=4 * 0.5 / np.sqrt(ours.size))
            x = x * ours
        else:
            x = layer(x)
    expected = float(keras.losses.SparseCategoricalCrossentropy(True)(sets.train.labels[order], x))
    assert next(training.epochs()).keras_loss == pytest.approx(expected, rel=1e-5)


def test_spatial_dropout_drops_whole_feature_maps_as_keras_does():
    training = Training(plan(SMALL.replace(layers="conv 64 spatial-dropout, global-pool", dropout=0.25)))
    layer, ones = training.plan.layers[2], ops.ones((32, 26, 26, 64))
    ours = layer.forward(ones, Pass(ops, {}, masks=first_masks(training, 32)))
    theirs = layer.keras_call(training.plan.experiment).build(keras)(ones, training=True)
    for dropped in map(np.asarray, (ours, theirs)):
        assert not np.ptp(dropped, axis=(1, 2)).any()
        assert np.unique(dropped) == pytest.approx([0, 4 / 3])
        assert np.mean(dropped == 0) == pytest.approx(0.25, abs=0.06)


def test_dropout_masks_are_independent_between_steps_seeds_and_neighbours():
    layers = plan(Experiment(dropout=0.5, dropout_where="input")).layers[1:2]
    rates = ops.convert_to_tensor([layer.rate for layer in layers])
    draws = [
        np.asarray(
            dropout.masks(layers, 32, rates, *ops.convert_to_tensor(pair, "int32"))["dropout1"]
        ).ravel()
        for pair in ((0, 0), (0, 1), (1, 0), (1, 1))
    ]
    correlations = np.corrcoef([*draws, np.roll(draws[0], 1), np.roll(draws[0], 784)]) - np.eye(6)
    assert np.abs(correlations).max() < 4 / np.sqrt(len(draws[0]))


@pytest.mark.tensorflow_only
@pytest.mark.parametrize(("patience", "min_delta", "restore"), [(3, 0, True), (2, 0.05, True), (2, 0, False)])
def test_early_stopping_agrees_with_the_keras_callback(patience, min_delta, restore):
    experiment = SMALL.replace(epochs=40, learning_rate=0.02, label_noise=0.2)
    whole, _ = train(plan(experiment))
    run, details = train(
        plan(experiment.replace(patience=patience, min_delta=min_delta, restore_best=restore))
    )

    model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1, use_bias=False)])
    callback = keras.callbacks.EarlyStopping(
        patience=patience, min_delta=min_delta, restore_best_weights=restore
    )
    callback.set_model(model)
    model.stop_training = False
    callback.on_train_begin()
    for epoch in whole.history:
        model.set_weights([np.array([[epoch.epoch]])])
        callback.on_epoch_end(epoch.epoch - 1, {"val_loss": epoch.val_loss})
        if model.stop_training:
            break
    callback.on_train_end()

    assert run.history == whole.history[: callback.stopped_epoch + 1]
    assert run.kept_epoch == model.get_weights()[0].item()
    _, shorter = train(plan(experiment.replace(epochs=run.kept_epoch)))
    assert all(map(np.array_equal, details.weights, shorter.weights, strict=True))
