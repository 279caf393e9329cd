"""The compiled functions of one network shape. Rates and penalties are arguments, so they cost no trace."""

import dataclasses
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from models.config.randomness import seed_for
from models.network.layers import Layer
from models.plan import Plan
from models.training import dropout, network
from models.training.backend import Tensor, compiler, ops
from models.training.optimizers import RULES, Rates, constrain

ON_GPU = bool(compiler.gpu_name())
_HALVES_FROM_FLOPS = 1e8  # a forward pass on a batch; below it, a second core costs more than it gives


class State(NamedTuple):
    weights: Tensor
    averages: list[Tensor]
    step: Tensor
    totals: Tensor  # this epoch's summed loss and correct answers, as `fit` would count them


class Knobs(NamedTuple):
    rates: Tensor  # the fields of `Rates`
    dropout: Tensor  # each layer's rate
    penalty: Tensor  # each layer's L1 and L2 factors
    seed: Tensor


class Program:
    def __init__(
        self, layers: tuple[Layer, ...], optimizer: str, batch_size: int, raw_pixels: bool, halves: bool
    ) -> None:
        self.layers, self.batch_size, self.halves = layers, batch_size, halves
        self.scale = 255.0 if raw_pixels else 1.0
        self.rule, self.averages = RULES[optimizer]
        self._drops = any(layer.kind == "dropout" for layer in layers)
        self._masks = compiler.fuse(lambda *draw: dropout.masks(layers, batch_size, *draw))
        self._update = compiler.fuse(self._updated)
        self.train = compiler.compile(self._train, batched=2)
        self.calibrate = compiler.compile(self._score, batched=2)
        self.score = compiler.compile(self._score, batched=2)
        self.penalty = compiler.compile(
            lambda flat, factors: self._penalty(network.unflatten(layers, flat), factors)[0], batched=0
        )

    def start(self, plan: Plan) -> tuple[State, Knobs]:
        experiment = plan.experiment
        weights = network.initial_weights(plan.layers, experiment.seed)
        decay = experiment.weight_decay if experiment.optimizer == "adamw" else 0
        zeros = _floats(np.zeros_like(weights))
        return State(_floats(weights), [zeros] * self.averages, _integer(0), _floats([0, 0])), Knobs(
            _floats(Rates(experiment.learning_rate, decay, experiment.momentum, experiment.max_norm)),
            _floats([layer.rate for layer in plan.layers]),
            _floats([(layer.l1, layer.l2) for layer in plan.layers]),
            _integer(seed_for(experiment.seed, "dropout")),
        )

    def _train(self, images: Tensor, labels: Tensor, state: State, knobs: Knobs) -> State:
        """Take one step on each batch of the images, whose values run from 0 to 1."""

        def step(state: State, images: Tensor, labels: Tensor) -> State:
            masks = self._masks(knobs.dropout, knobs.seed, state.step) if self._drops else None

            def loss(weights: list[list[Tensor]]) -> tuple[Tensor, Tensor]:
                logits, _ = network.forward(self.layers, weights, images, masks=masks, halves=self.halves)
                losses = network.cross_entropy(logits, labels)
                correct = ops.cast(ops.equal(ops.argmax(logits, axis=1), labels), "float32")
                return ops.mean(losses), ops.stack([ops.sum(losses), ops.sum(correct)])

            weights = network.unflatten(self.layers, state.weights)
            gradients, totals = compiler.gradient(loss, weights)

            def penalised() -> tuple[Tensor, Tensor]:
                amount, slopes = self._penalty(weights, knobs.penalty)
                summed = [list(own) for own in gradients]
                for index, slope in slopes.items():
                    summed[index][0] += slope
                added = ops.stack([amount * ops.cast(ops.shape(labels)[0], "float32"), 0.0])
                return network.flatten(summed), totals + added

            gradient, all_totals = ops.cond(
                ops.max(knobs.penalty) > 0, penalised, lambda: (network.flatten(gradients), totals)
            )
            count = state.step + 1
            updated, averages = self._update(state.weights, state.averages, gradient, count, knobs.rates)
            return State(updated, averages, count, state.totals + all_totals)

        return compiler.each_batch(step, state, self._scaled(images), labels, self.batch_size)

    def _updated(
        self, weights: Tensor, averages: list[Tensor], gradient: Tensor, step: Tensor, numbers: Tensor
    ) -> tuple[Tensor, list[Tensor]]:
        rates = Rates(*ops.unstack(numbers))
        weights, averages = self.rule(weights, averages, gradient, ops.cast(step, "float32"), rates)
        if all(layer.constraint == "none" for layer in self.layers):
            return weights, averages
        arrays = network.unflatten(self.layers, weights)
        for layer, own in zip(self.layers, arrays, strict=True):
            if layer.constraint != "none":
                own[0] = constrain(own[0], layer.constraint, rates.max_norm)
        return network.flatten(arrays), averages

    def _penalty(self, weights: list[list[Tensor]], factors: Tensor) -> tuple[Tensor, dict[int, Tensor]]:
        """What L1 and L2 add to the loss, and to the gradient of each layer's kernel."""
        amount, slopes = 0.0, {}
        for index, (layer, own) in enumerate(zip(self.layers, weights, strict=True)):
            if layer.kernel_shape:
                lasso, ridge = factors[index, 0] * ops.sign(own[0]), factors[index, 1] * own[0]
                half = lasso + ridge
                amount, slopes[index] = amount + ops.sum(half * own[0]), half + ridge
        return amount, slopes

    def _score(
        self, pixels: Tensor, labels: Tensor, weights: Tensor, statistics: list[network.Statistics]
    ) -> tuple[Tensor, Tensor, list[network.Statistics]]:
        """Each 8-bit image's loss and probabilities. With no statistics, these images supply them."""
        images = ops.cast(pixels, "float32") * (self.scale / 255)
        arrays = network.unflatten(self.layers, weights)
        logits, used = network.forward(self.layers, arrays, images, statistics=statistics)
        return network.cross_entropy(logits, labels), ops.softmax(logits), [] if statistics else used

    def _scaled(self, images: Tensor) -> Tensor:
        return images if self.scale == 1 else images * self.scale


def program_for(plan: Plan) -> Program:
    experiment = plan.experiment
    shape = tuple(dataclasses.replace(each, rate=0, l1=0, l2=0, initializer="glorot") for each in plan.layers)
    optimizer = experiment.optimizer.removesuffix("w")  # AdamW is Adam with a weight decay
    batch_size = min(experiment.batch_size, plan.epoch_size)
    heavy = batch_size * sum(layer.flops for layer in shape if layer.kind == "conv") > _HALVES_FROM_FLOPS
    last_batch = (plan.epoch_size - 1) % batch_size + 1  # a single image has no halves
    halves = heavy and last_batch > 1 and bool(compiler.halved) and not ON_GPU
    return _program(shape, optimizer, batch_size, experiment.raw_pixels, halves)


_program = lru_cache(maxsize=24)(Program)


def programs_built() -> int:
    return _program.cache_info().misses


def _floats(values: object) -> Tensor:
    return ops.convert_to_tensor(np.asarray(values, "float32"))


def _integer(value: int) -> Tensor:
    return ops.convert_to_tensor(np.int32(value))
