"""What is previewed is what is trained on."""

import numpy as np
import pytest

from models.augment.preview import training_preview
from models.config.experiment import TRANSFORMS, Experiment
from models.data import catalog
from models.data.dataset import TEST, TRAIN, Dataset
from models.plan import plan
from tests.transforms import AMOUNTS

SIZE = 20
BASE = Experiment(train_size=SIZE, val_size=8, epochs=2, depth=0, dense_width=4, batch_size=8, seed=3)


@pytest.fixture(autouse=True)
def colour_pictures(monkeypatch):
    images = np.random.default_rng(0).integers(0, 256, (60, 14, 18, 3), np.uint8)
    dataset = Dataset("Static", ("a", "b"), images, np.arange(60) % 2, np.repeat([TRAIN, TEST], [50, 10]))
    monkeypatch.setattr(catalog, "load", lambda name: dataset)


def fed(experiment, monkeypatch):
    """Train, and give each epoch's images as the training step received them, in the training set's order."""
    from models.training.trainer import Training

    training, received = Training(plan(experiment)), []
    train = training.program.train

    def recording(images, *others):
        received.append(np.array(images) * 255)
        return train(images, *others)

    monkeypatch.setattr(training.program, "train", recording)
    list(training.epochs())
    epochs = np.split(np.concatenate(received), experiment.epochs)
    return [images[np.argsort(training.feed.order(number))] for number, images in enumerate(epochs, 1)]


@pytest.mark.parametrize(
    "settings",
    [
        *(pytest.param({name: AMOUNTS[name]}, id=name) for name in TRANSFORMS),
        *(pytest.param({"rotation": 60, "fill": fill}, id=fill) for fill in ("reflect", "wrap", "constant")),
        pytest.param(AMOUNTS, id="everything"),
    ],
)
def test_the_network_gets_the_previewed_images(settings, monkeypatch):
    experiment = BASE.replace(**settings)
    for epoch, images in enumerate(fed(experiment, monkeypatch), 1):
        originals, previewed = training_preview(experiment, epoch, 16)
        assert not np.array_equal(originals, previewed)
        np.testing.assert_allclose(images[:16], previewed, atol=0.51)


def test_a_fixed_copy_is_trained_on_beside_the_originals(monkeypatch):
    experiment = BASE.replace(rotation=30, augment_mode="fixed")
    both = np.concatenate(training_preview(experiment, 1, SIZE))
    for images in fed(experiment, monkeypatch):
        np.testing.assert_allclose(images, both, atol=0.51)
