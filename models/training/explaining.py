"""A short job for a worker: where a network looked in one image, and the training images nearest to it."""

from collections.abc import Sequence

import numpy as np

from models.network.base import Layer
from models.network.layers import Convolution
from models.plan import Plan
from models.results import Explanation
from models.training.backend import compiler, ops
from models.training.network import forward
from models.training.probe import activations, inference_pass, scaled
from models.training.speedups import optimized

NEAREST = 5
MOST_SEARCHED = 2000  # of the first training images, so that a click stays quick
_VALUES_AT_ONCE = 2**23


def explain(planned: Plan, weights: Sequence[np.ndarray], validation: bool, index: int) -> Explanation:
    """Of the image at that place in the validation set, or else in the training set."""
    layers, train, raw_pixels = planned.layers, planned.split.train, planned.experiment.raw_pixels
    image = (planned.split.val if validation else train).take(slice(index, index + 1))
    searched = min(len(train), MOST_SEARCHED)
    size = max(1, _VALUES_AT_ONCE // max(planned.activations))

    def features(images: np.ndarray) -> np.ndarray:
        """What the output layer gets, at unit length."""
        found = activations(layers, weights, images, raw_pixels, {layers[-2].name})[layers[-2].name]
        return found / np.maximum(np.linalg.norm(found, axis=1, keepdims=True), 1e-12)

    own = features(image)[0]
    chunks = (train.take(slice(start, min(start + size, searched))) for start in range(0, searched, size))
    similarity = np.concatenate([features(chunk) @ own for chunk in chunks])
    nearest = [int(each) for each in np.argsort(-similarity, kind="stable") if validation or each != index]
    return Explanation(grad_cam(layers, weights, image, raw_pixels), nearest[:NEAREST])


def grad_cam(
    layers: Sequence[Layer], weights: Sequence[np.ndarray], image: np.ndarray, raw_pixels: bool
) -> np.ndarray | None:
    """How much each place in the last convolution's maps raised the chosen class's score, from 0 to 1.

    The method is that of Selvaraju and others (2017). A network with no convolution has no such places.
    """
    last = max((at for at, layer in enumerate(layers) if isinstance(layer, Convolution)), default=None)
    if last is None:
        return None
    given = inference_pass(layers, weights)
    maps = forward(optimized(layers[: last + 1]), scaled(image, raw_pixels), given)
    head = optimized(layers[last + 1 :])
    slopes, _ = compiler.gradient(lambda x: (ops.max(forward(head, x, given)), None), maps)
    heat = np.maximum(np.asarray(maps)[0] @ np.asarray(slopes)[0].mean(axis=(0, 1)), 0)
    return heat / max(float(heat.max()), 1e-12)
