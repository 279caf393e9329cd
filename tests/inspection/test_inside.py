from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageFilter

from models.config.experiment import Experiment
from models.data.pictures import fit_picture
from models.inspection.answers import calibration, confident_mistakes, confusion, memorisation
from models.inspection.own_picture import like_the_examples, on_black
from models.inspection.weights import filter_pictures, histograms, kernels, map_pictures, sparsity
from models.plan import plan
from models.training.backend import keras
from models.training.probe import activations
from models.training.stock import stock_model
from models.training.trainer import train

DIGITS = Experiment(dataset="digits", train_size=300, val_size=200, epochs=8, learning_rate=0.005)


def test_mistakes_and_confusion():
    probabilities = np.array(
        [[0.6, 0.4, 0], [0.1, 0.9, 0], [1, 1e-9, 1e-20], [1, 1e-9, 1e-20], [0, 0.3, 0.7]]
    )
    labels = np.array([1, 1, 1, 2, 2])
    assert confident_mistakes(probabilities, labels).tolist() == [3, 2, 0]
    assert confusion(probabilities, labels).tolist() == [[0, 0, 0], [2, 1, 0], [1, 0, 1]]


def test_calibration_tells_honest_confidence_from_bluster():
    rng = np.random.default_rng(0)
    honest = rng.dirichlet([0.3] * 4, 20_000)
    labels = rng.multinomial(1, honest).argmax(1)
    assert calibration(honest, labels).error < 0.02
    right = np.mean(honest.argmax(1) == labels)
    assert calibration(np.eye(4)[honest.argmax(1)], labels).error == pytest.approx(1 - right)


def test_a_label_is_memorised_from_its_last_unbroken_streak_up_to_the_kept_epoch():
    part = SimpleNamespace(labels=np.array([0, 1, 1, 1, 1]), true_labels=np.array([0, 0, 0, 0, 0]))
    answers = np.array([[1, 1, 1, 0], [0, 0, 1, 0], [0, 1, 1, 2], [0, 0, 1, 1]])  # the fifth is not scored
    found = memorisation(SimpleNamespace(kept_epoch=3), SimpleNamespace(train_predictions=answers), part)
    assert (found.wrong.tolist(), found.since.tolist(), found.memorised) == ([1, 2, 3], [3, 1, 0], 2)
    assert found.clean_correct.tolist() == [0, 1, 1, 1]
    assert (3 * found.noisy_memorised).tolist() == [2, 1, 2, 2]
    assert (3 * found.noisy_correct).tolist() == [1, 2, 0, 1]


def test_histograms_hold_every_weight_and_pictures_keep_their_sign():
    centres, shares = histograms([np.array([0, 0, 0.0005, -3]), np.array([1.0])])
    assert shares[0][np.abs(centres).argmin()] == sparsity(np.array([0, 0]), np.array([0.0005, -3])) == 0.75
    assert (shares[0][0], centres[shares[1].argmax()]) == (0.25, pytest.approx(1, abs=0.05))
    layers = plan(Experiment(layers="pad 30, dense 2")).layers
    weights = [np.zeros(shape) for layer in layers for shape in layer.trainable_shapes]
    weights[0][31] = [-2, 2]
    assert filter_pictures(layers, weights)[:, 1, :2, 0].tolist() == [[128, 0], [128, 255]]
    assert map_pictures(np.array([[[0, 1.0], [0, 4.0]]]))[:, 0, :, 0].tolist() == [[0, 0], [64, 255]]


def test_the_probe_gives_each_layer_of_the_keras_model_and_the_trainers_answers():
    layers = "pad 31, conv 4, pool, conv 4 padded norm, pool dropout, dense 8 norm"
    experiment = DIGITS.replace(layers=layers, batch_norm=True, dropout=0.3, raw_pixels=True, epochs=1)
    planned = plan(experiment)
    details, images = train(planned)[1], planned.split.val.images[:20]
    found = activations(planned.layers, details.weights, images, True, {each.name for each in planned.layers})
    np.testing.assert_allclose(found["probabilities"], details.val_probabilities[:20], atol=1e-4)
    model, x = stock_model(planned, keras), images.astype("float32")
    model.set_weights(details.weights)
    ours = kernels(planned.layers, details.weights)
    for layer, theirs in zip(planned.layers[1:], model.layers, strict=True):
        x = theirs(x)
        np.testing.assert_allclose(found[layer.name], x, rtol=1e-3, atol=1e-3)
        assert not hasattr(theirs, "kernel") or np.array_equal(ours[layer.name], theirs.kernel)


def test_digits_in_pen_on_shaded_paper_are_read_once_they_match_the_data():
    planned = plan(DIGITS)
    weights, examples = train(planned)[1].weights, planned.split.train.images[:100]
    val, rng, photos = planned.split.val, np.random.default_rng(0), []
    for image in val.images[:60]:  # enlarged, thinned, off centre, and dark on light
        ink = Image.fromarray(image[..., 0]).resize((112, 112)).filter(ImageFilter.MinFilter(3))
        paper = Image.fromarray(np.tile(np.linspace(190, 230, 260).astype("u1"), (200, 1))).convert("RGB")
        paper.paste("navy", tuple(rng.integers(80, size=2)), ink)
        photos.append(paper)

    def accuracy(pictures):
        found = activations(planned.layers, weights, np.array(pictures), False, ())
        return np.mean(found["probabilities"].argmax(1) == val.labels[:60])

    assert accuracy([like_the_examples(each, examples) for each in photos]) > accuracy(val.images[:60]) - 0.1
    assert accuracy([fit_picture(each, (28, 28, 1)) for each in photos]) < 0.3
    assert (on_black(examples), on_black(255 - examples)) == (True, False)
    assert np.array_equal(like_the_examples(Image.fromarray(examples[0, ..., 0]), examples), examples[0])
    for size in ((1, 1), (500, 2)):
        assert like_the_examples(Image.new("L", size, 200), examples).shape == (28, 28, 1)
