"""The compiled functions of one network shape. Rates and penalties are arguments, so they cost no trace."""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from models.config.randomness import seed_for
from models.network.base import Arrays, Layer, Pass, Tensor, Weighted
from models.network.layers import Convolution, Dropout
from models.plan import Plan
from models.training import dropout, network
from models.training.backend import ON_GPU, compiler, ops
from models.training.losses import Loss
from models.training.optimizers import RULES, Rates, constrain
from models.training.speedups import optimized

_HALVES_FROM_FLOPS = 1e8  # a forward pass on a batch; below it, a second core costs more than it gives


class TrainState(NamedTuple):
    weights: Tensor
    optimizer_variables: list[Tensor]
    step: Tensor
    totals: Tensor  # this epoch's summed loss and correct answers, as `fit` would count them


class Hyperparameters(NamedTuple):
    rates: Tensor  # the fields of `Rates`
    dropout: Tensor  # each dropout layer's rate
    penalty: Tensor  # each weighted layer's L1 and L2 factors
    seed: Tensor


class Program:
    def __init__(
        self,
        layers: tuple[Layer, ...],
        loss: Loss,
        optimizer: str,
        batch_size: int,
        raw_pixels: bool,
        halves: bool,
    ) -> None:
        self.layers, self.loss, self.batch_size = layers, loss, batch_size
        self.scale = 255.0 if raw_pixels else 1.0
        self._rule, self._optimizer_variables = RULES[optimizer]
        self._weighted = [layer for layer in layers if isinstance(layer, Weighted)]
        self._dropouts = [layer for layer in layers if isinstance(layer, Dropout)]
        self._training_stages, self._scoring_stages = optimized(layers, halves), optimized(layers)
        self._masks = compiler.fuse(lambda *draw: dropout.masks(self._dropouts, batch_size, *draw))
        self._update = compiler.fuse(self._apply_gradient)
        self.train = compiler.compile(self._train, batched=2)
        self.calibrate = compiler.compile(self._score, batched=2)
        self.score = compiler.compile(self._score, batched=2)
        self.penalty = compiler.compile(
            lambda flat, factors: self._penalty(network.unflatten(layers, flat), factors)[0], batched=0
        )

    def start(self, plan: Plan) -> tuple[TrainState, Hyperparameters]:
        experiment = plan.experiment
        weights = network.initial_weights(plan.layers, experiment.seed)
        zeros = [_floats(np.zeros_like(weights))] * self._optimizer_variables
        decay = experiment.weight_decay if experiment.optimizer == "adamw" else 0
        return TrainState(_floats(weights), zeros, _integer(0), _floats([0, 0])), Hyperparameters(
            _floats(Rates(experiment.learning_rate, decay, experiment.momentum, experiment.max_norm)),
            _floats([layer.rate for layer in plan.layers if isinstance(layer, Dropout)]),
            _floats([(layer.l1, layer.l2) for layer in plan.layers if isinstance(layer, Weighted)]),
            _integer(seed_for(experiment.seed, "dropout")),
        )

    def _train(self, images: Tensor, labels: Tensor, state: TrainState, hyper: Hyperparameters) -> TrainState:
        """Take one step on each batch of the images, whose values run from 0 to 1."""
        if self.scale != 1:
            images = images * self.scale
        return compiler.each_batch(partial(self._step, hyper), state, images, labels, self.batch_size)

    def _step(self, hyper: Hyperparameters, state: TrainState, images: Tensor, labels: Tensor) -> TrainState:
        count = ops.shape(labels)[0]
        masks = self._masks(hyper.dropout, hyper.seed, state.step) if self._dropouts else {}
        masks = {name: mask[:count] for name, mask in masks.items()}
        weights = network.unflatten(self.layers, state.weights)
        gradients, totals = compiler.gradient(partial(self._loss, images, labels, masks), weights)
        penalty, gradient = ops.cond(
            ops.max(hyper.penalty) > 0,
            lambda: self._with_penalty(weights, gradients, hyper.penalty),
            lambda: (ops.zeros(()), network.flatten(self.layers, gradients)),
        )
        totals += ops.stack([penalty * ops.cast(count, "float32"), 0.0])
        step = state.step + 1
        updated, variables = self._update(
            state.weights, state.optimizer_variables, gradient, step, hyper.rates
        )
        return TrainState(updated, variables, step, state.totals + totals)

    def _loss(
        self, images: Tensor, labels: Tensor, masks: dict[str, Tensor], weights: Arrays
    ) -> tuple[Tensor, Tensor]:
        """The batch's mean loss, and what it adds to the epoch's totals."""
        logits = network.forward(self._training_stages, images, Pass(ops, weights, masks=masks))
        losses = self.loss.per_image(ops, logits, labels)
        correct = ops.cast(ops.equal(ops.argmax(logits, axis=1), labels), "float32")
        return ops.mean(losses), ops.stack([ops.sum(losses), ops.sum(correct)])

    def _with_penalty(self, weights: Arrays, gradients: Arrays, factors: Tensor) -> tuple[Tensor, Tensor]:
        penalty, slopes = self._penalty(weights, factors)
        summed = {name: [gradients[name][0] + slope, gradients[name][1]] for name, slope in slopes.items()}
        return penalty, network.flatten(self.layers, gradients | summed)

    def _penalty(self, weights: Arrays, factors: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
        """What L1 and L2 add to the loss, and to the gradient of each layer's kernel."""
        penalty, slopes = 0.0, {}
        for index, layer in enumerate(self._weighted):
            kernel = weights[layer.name][0]
            lasso, ridge = factors[index, 0] * ops.sign(kernel), factors[index, 1] * kernel
            both = lasso + ridge
            penalty += ops.sum(both * kernel)
            slopes[layer.name] = both + ridge
        return penalty, slopes

    def _apply_gradient(
        self, flat: Tensor, variables: list[Tensor], gradient: Tensor, step: Tensor, numbers: Tensor
    ) -> tuple[Tensor, list[Tensor]]:
        rates = Rates(*ops.unstack(numbers))
        flat, variables = self._rule(flat, variables, gradient, ops.cast(step, "float32"), rates)
        constrained = [layer for layer in self._weighted if layer.constraint != "none"]
        if not constrained:
            return flat, variables
        weights = network.unflatten(self.layers, flat)
        for layer in constrained:
            weights[layer.name][0] = constrain(weights[layer.name][0], layer.constraint, rates.max_norm)
        return network.flatten(self.layers, weights), variables

    def _score(
        self, pixels: Tensor, labels: Tensor, flat: Tensor, statistics: Arrays
    ) -> tuple[Tensor, Tensor, Arrays]:
        """Each 8-bit image's loss and probabilities. With no statistics, these images supply them."""
        images = ops.cast(pixels, "float32") * (self.scale / 255)
        given = Pass(ops, network.unflatten(self.layers, flat), dict(statistics))
        logits = network.forward(self._scoring_stages, images, given)
        measured = {} if statistics else given.statistics
        return network.cross_entropy(logits, labels), ops.softmax(logits), measured


def program_for(plan: Plan) -> Program:
    experiment = plan.experiment
    layers = tuple(layer.structure() for layer in plan.layers)
    optimizer = experiment.optimizer.removesuffix("w")  # AdamW is Adam with a weight decay
    batch_size = min(experiment.batch_size, plan.epoch_size)
    flops = batch_size * sum(layer.flops for layer in layers if isinstance(layer, Convolution))
    last_batch = (plan.epoch_size - 1) % batch_size + 1  # a single image has no halves
    halves = flops > _HALVES_FROM_FLOPS and last_batch > 1 and bool(compiler.halved) and not ON_GPU
    return _program(layers, Loss.of(experiment), optimizer, batch_size, experiment.raw_pixels, halves)


_program = lru_cache(maxsize=24)(Program)


def programs_built() -> int:
    return _program.cache_info().misses


def _floats(values: object) -> Tensor:
    return ops.convert_to_tensor(np.asarray(values, "float32"))


def _integer(value: int) -> Tensor:
    return ops.convert_to_tensor(np.int32(value))
