"""What the live picture shows, against stock Keras."""

import numpy as np
import pytest

from models.answers import LIKELIEST, SHOWN, packed, unpacked
from models.config.experiment import Experiment
from models.plan import plan
from models.training.backend import NAME, keras
from models.training.explaining import explain
from models.training.stock import stock_model
from models.training.trainer import train

SMALL = Experiment(train_size=100, val_size=60, epochs=2, width=4, dense_width=16)


@pytest.fixture(scope="module")
def trained():
    planned = plan(SMALL)
    run, details = train(planned)
    model = stock_model(planned, keras)
    model.set_weights(details.weights)
    return planned, run, details, model


def test_each_epoch_has_the_answers_of_the_first_images_of_both_sets(trained):
    planned, run, _, model = trained
    assert len(run.answers) == 2 and run.answers[0] == train(plan(SMALL.replace(epochs=1)))[0].answers[0]
    for answers, part in zip(
        unpacked(run.answers[-1]), (planned.split.train, planned.split.val), strict=True
    ):
        probabilities = np.asarray(keras.ops.softmax(model(part.images[:SHOWN] / np.float32(255))))
        assert answers["label"][:, 0].tolist() == probabilities.argmax(1).tolist()
        np.testing.assert_allclose(answers["probability"], -np.sort(-probabilities)[:, :LIKELIEST], atol=1e-3)


def test_few_images_few_classes_and_a_diverged_epoch_still_pack():
    answers = unpacked(packed(np.array([[0.25, 0.75]]), np.full((3, 2), np.nan)))
    assert answers[0, 0, :2].tolist() == [(1, 0.75), (0, 0.25)]
    assert not answers[1]["probability"].any() and not answers[0, 1:]["probability"].any()


@pytest.mark.skipif(NAME != "tensorflow", reason="the reference uses a gradient tape")
def test_grad_cam_and_the_nearest_images_are_those_of_the_stock_model(trained):
    import tensorflow as tf

    planned, _, details, model = trained
    found = explain(planned, details.weights, True, 3)
    image = planned.split.val.images[3:4] / np.float32(255)
    convolution = [each for each in model.layers if isinstance(each, keras.layers.Conv2D)][-1]
    taps = keras.Model(model.inputs[0], [convolution.output, model.layers[-2].output, model.outputs[0]])
    with tf.GradientTape() as tape:
        maps, own, logits = taps(tf.constant(image))
        score = tf.reduce_max(logits)
    heat = np.maximum(np.sum(maps[0] * tf.reduce_mean(tape.gradient(score, maps), (0, 1, 2)), -1), 0)
    np.testing.assert_allclose(found.heat, heat / heat.max(), atol=1e-4)

    features = taps(planned.split.train.images / np.float32(255))[1]
    distances = keras.losses.cosine_similarity(own, features)
    assert found.nearest == np.argsort(distances)[:5].tolist()
    assert 3 not in explain(planned, details.weights, False, 3).nearest
