"""Keras's update rules and constraints as pure functions, which `Optimizer` does not offer on TensorFlow."""

from typing import NamedTuple

from models.network.base import Tensor
from models.training.backend import ops

EPSILON = 1e-7
BETA_1, BETA_2, RHO = 0.9, 0.999, 0.9


class Rates(NamedTuple):
    learning_rate: Tensor
    weight_decay: Tensor
    momentum: Tensor
    max_norm: Tensor


# Each rule takes and returns the weights and the optimiser's variables. `step` counts from 1.
Update = tuple[Tensor, list[Tensor]]


def adam(weights: Tensor, variables: list[Tensor], gradient: Tensor, step: Tensor, rates: Rates) -> Update:
    first, second = variables
    first = first + (gradient - first) * (1 - BETA_1)
    second = second + (ops.square(gradient) - second) * (1 - BETA_2)
    size = rates.learning_rate * ops.sqrt(1 - ops.power(BETA_2, step)) / (1 - ops.power(BETA_1, step))
    weights = weights - weights * rates.weight_decay * rates.learning_rate
    return weights - first * size / (ops.sqrt(second) + EPSILON), [first, second]


def sgd(weights: Tensor, variables: list[Tensor], gradient: Tensor, step: Tensor, rates: Rates) -> Update:
    velocity = variables[0] * rates.momentum - gradient * rates.learning_rate
    return weights + velocity, [velocity]


def rmsprop(weights: Tensor, variables: list[Tensor], gradient: Tensor, step: Tensor, rates: Rates) -> Update:
    second = RHO * variables[0] + (1 - RHO) * ops.square(gradient)
    return weights - rates.learning_rate * gradient / ops.sqrt(second + EPSILON), [second]


# The rule, and how many variables it keeps.
RULES = {"adam": (adam, 2), "sgd": (sgd, 1), "rmsprop": (rmsprop, 1)}


def constrain(kernel: Tensor, constraint: str, max_norm: Tensor) -> Tensor:
    """Limit the length of each filter's, or each unit's, incoming weights."""
    length = ops.sqrt(ops.sum(ops.square(kernel), axis=list(range(len(kernel.shape) - 1)), keepdims=True))
    wanted = 1.0 if constraint == "unit-norm" else ops.minimum(length, max_norm)
    return kernel * (wanted / (EPSILON + length))
