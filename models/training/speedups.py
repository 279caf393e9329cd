"""A pass over the layers that puts faster forms in their place. None changes a result beyond rounding."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from models.network.base import Layer, Pass, Tensor
from models.network.layers import BatchNorm, Convolution, Pooling
from models.training.backend import ON_GPU, compiler, ops
from models.training.network import Stage, forward


def optimized(layers: Sequence[Layer], halve_batches: bool = False) -> list[Stage]:
    stages: list[Stage] = []
    for divisible, group in itertools.groupby(layers, _treats_images_apart):
        fused = _fused(list(group))
        if halve_batches and divisible and any(isinstance(each, _Convolution) for each in fused):
            stages.append(_InHalves(fused))
        else:
            stages += fused
    return stages


def _treats_images_apart(layer: Layer) -> bool:
    return len(layer.shape) == 3 and not layer.statistics_shapes


def _fused(layers: list[Layer]) -> list[Stage]:
    stages: list[Stage] = []
    for previous, layer in zip([None, *layers], layers, strict=False):
        if type(layer) is Convolution:
            stages.append(_Convolution(layer))
        elif type(layer) is Pooling and not layer.average:
            pooling: Stage = _MaxByReshape(layer) if ON_GPU else layer
            if type(previous) is Convolution:
                stages[-1] = _Convolution(previous, pooling)
            else:
                stages.append(pooling)
        elif type(layer) is BatchNorm and len(layer.shape) == 3 and compiler.fused_batch_norm:
            stages.append(_FusedBatchNorm(layer))
        else:
            stages.append(layer)
    return stages


@dataclass(frozen=True)
class _Convolution:
    """Max pooling commutes with the bias and the ReLU, which then have a quarter of the values to do."""

    layer: Convolution
    max_pooling: Stage | None = None

    def forward(self, x: Tensor, given: Pass) -> Tensor:
        layer, padding = self.layer, self.layer.padding
        kernel, bias = given.weights[layer.name]
        if padding == "same" and layer.kernel > min(layer.input_shape[:2]):
            # Without AVX-512, oneDNN takes a hundred times as long over a kernel larger than its input.
            spans = [(side - 1) * layer.stride + layer.kernel for side in layer.shape[:2]]
            added = [max(0, span - side) for span, side in zip(spans, layer.input_shape, strict=False)]
            x = ops.pad(x, [(0, 0), *((each // 2, each - each // 2) for each in added), (0, 0)])
            padding = "valid"
        x = ops.conv(x, kernel, layer.stride, padding)
        if self.max_pooling:
            x = self.max_pooling.forward(x, given)
        # Not `ops.add`: oneDNN would merge its gradient into the convolution's, with a slower loop.
        return ops.relu(x + bias)


@dataclass(frozen=True)
class _MaxByReshape:
    """On a GPU, the deterministic gradient of max pooling is missing or very slow. That of `max` is not."""

    layer: Pooling

    def forward(self, x: Tensor, given: Pass) -> Tensor:
        height, width, channels = self.layer.shape
        patches = ops.reshape(x[:, : 2 * height, : 2 * width], (-1, height, 2, width, 2, channels))
        return ops.max(patches, axis=(2, 4))


@dataclass(frozen=True)
class _FusedBatchNorm:
    layer: BatchNorm

    def forward(self, x: Tensor, given: Pass) -> Tensor:
        name = self.layer.name
        x, statistics = compiler.fused_batch_norm(
            x, *given.weights[name], given.statistics.get(name), self.layer.EPSILON
        )
        given.statistics.setdefault(name, list(statistics))
        return x


@dataclass(frozen=True)
class _InHalves:
    """Two independent parts of a batch, which two cores can work on if a second one is free."""

    stages: list[Stage]

    def forward(self, x: Tensor, given: Pass) -> Tensor:
        masks = {name: compiler.halved(mask) for name, mask in given.masks.items()}
        outputs = []
        for index, half in enumerate(compiler.halved(x)):
            half_masks = {name: halves[index] for name, halves in masks.items()}
            outputs.append(forward(self.stages, half, replace(given, masks=half_masks)))
        return ops.concatenate(outputs)
