"""Asking a worker what a trained network makes of some images."""

from collections.abc import Iterable, Sequence

import numpy as np

from components.server.services import runner
from models.plan import Plan
from models.scheduling import tasks


def probe(
    planned: Plan, weights: Sequence[np.ndarray], images: np.ndarray, layers: Iterable[str] = ()
) -> dict[str, np.ndarray]:
    """The "probabilities" of uint8 images, and the outputs of the named layers. May raise `InputError`."""
    raw_pixels = planned.experiment.raw_pixels
    return runner().call(tasks.activations, planned.layers, weights, images, raw_pixels, set(layers))
