"""Circles and triangles in a plane, and a classifier whose flexibility is one number."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.polynomial import legendre
from threadpoolctl import threadpool_limits

from models.config.randomness import generator

POINTS, NEW_POINTS, NOISE = 100, 2000, 0.1
_STEPS = np.linspace(-1, 1, 400)  # the pixels of a picture
_RIDGE = 1e-5  # only so that the fit is unique


def truth(points: np.ndarray) -> np.ndarray:
    """Triangles belong above a wave."""
    return points[..., 1] > 0.65 * np.sin(4.2 * points[..., 0])


def sample(seed: int, name: str, count: int = POINTS) -> tuple[np.ndarray, np.ndarray]:
    """Points and their labels, an exact share of which is wrong."""
    rng = generator(seed, f"plane {name}")
    points = rng.uniform(-1, 1, (count, 2))
    return points, truth(points) ^ (rng.permutation(count) < NOISE * count)


def true_region() -> np.ndarray:
    return truth(np.stack(np.meshgrid(_STEPS, _STEPS[::-1]), -1))


@dataclass(frozen=True)
class Fit:
    """Logistic regression on every polynomial term up to a degree."""

    degree: int
    seed: int
    draw: int = 0  # which sample of points it learns from

    @property
    def parameters(self) -> int:
        return (self.degree + 1) * (self.degree + 2) // 2

    @cached_property
    def data(self) -> tuple[np.ndarray, np.ndarray]:
        return sample(self.seed, f"training {self.draw}")

    @property
    def weights(self) -> np.ndarray:
        return _solved(self)

    def solve(self) -> np.ndarray:
        """By Newton's method, as a table with a row for each power of x and a column for each of y."""
        (points, labels), powers = self.data, np.arange(self.degree + 1)
        used = powers[:, None] + powers <= self.degree
        terms = legendre.legvander2d(points[:, 0], points[:, 1], [self.degree] * 2)[:, used.ravel()]
        signs = np.where(labels, 1, -1)
        weights, ridge = np.zeros(self.parameters), _RIDGE * np.eye(self.parameters)

        def loss(weights: np.ndarray) -> float:
            return np.logaddexp(0, -signs * (terms @ weights)).sum() + weights @ ridge @ weights / 2

        for _ in range(25):
            probability = (1 + np.tanh(terms @ weights / 2)) / 2
            gradient = terms.T @ (probability - labels) + ridge @ weights
            hessian = terms.T * (probability * (1 - probability)) @ terms + ridge
            step = np.linalg.solve(hessian, gradient)  # a full one can overshoot, so search along it
            weights = min((weights - step / 4**power for power in range(5)), key=loss)
        table = np.zeros(used.shape)
        table[used] = weights
        return table

    def answers(self, points: np.ndarray) -> np.ndarray:
        return legendre.legval2d(points[:, 0], points[:, 1], self.weights) > 0

    @property
    def region(self) -> np.ndarray:
        """The answer at each pixel, top row first."""
        return legendre.leggrid2d(_STEPS, _STEPS[::-1], self.weights).T > 0

    def accuracy(self, points: np.ndarray, labels: np.ndarray) -> float:
        return float(np.mean(self.answers(points) == labels))

    @property
    def train_accuracy(self) -> float:
        return self.accuracy(*self.data)

    @property
    def new_accuracy(self) -> float:
        return self.accuracy(*sample(self.seed, "new", NEW_POINTS))


@lru_cache(maxsize=256)
def _solved(fit: Fit) -> np.ndarray:
    with threadpool_limits(1, "blas"):  # its threads would wait on cores that the workers are using
        return fit.solve()


def bias_and_variance(fits: list[Fit]) -> tuple[float, float]:
    """How often the fits' majority is off the true rule, and how often one fit is off their majority."""
    points, _ = sample(fits[0].seed, "new", NEW_POINTS)
    answers = np.array([fit.answers(points) for fit in fits])
    majority = answers.mean(0) > 0.5
    return float(np.mean(majority != truth(points))), float(np.mean(answers != majority))
