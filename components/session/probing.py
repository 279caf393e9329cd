"""Asking a worker what a trained network makes of some images."""

from collections.abc import Iterable, Sequence

import numpy as np

from components.server.services import runner
from models.plan import Plan


def probe(
    planned: Plan, weights: Sequence[np.ndarray], images: np.ndarray, layers: Iterable[str] = ()
) -> dict[str, np.ndarray]:
    """The "probabilities" of uint8 images, and the outputs of the named layers. May raise `InputError`."""
    arguments = planned.layers, weights, images, planned.experiment.raw_pixels, set(layers)
    return runner().call("models.training.probe:activations", *arguments)
