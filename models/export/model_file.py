"""A short job for a worker: the trained network as a `.keras` file of stock layers."""

import tempfile
from pathlib import Path

import numpy as np

from models.config.experiment import Experiment
from models.data.dataset import Dataset
from models.plan import plan
from models.training.backend import keras
from models.training.stock import layer_calls


def saved(dataset: Dataset, experiment: Experiment, weights: list[np.ndarray]) -> bytes:
    """The model gives probabilities. It is not compiled, as the optimiser's state is not kept."""
    layers = [call.build(keras) for call in layer_calls(plan(experiment, dataset))]
    model = keras.Sequential([*layers, keras.layers.Softmax()])
    model.set_weights(weights)
    with tempfile.TemporaryDirectory() as folder:
        model.save(path := Path(folder) / "model.keras")
        return path.read_bytes()
