"""The kinds of layer. Each is its mathematics alone; `training.speedups` has the faster forms."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

from models.config.experiment import Experiment
from models.network.base import SIZE, Groups, Layer, Pass, Shape, Tensor, Weighted
from models.network.calls import Call


class Input(Layer):
    word, label = "image", "Image"

    def forward(self, x: Tensor, given: Pass) -> Tensor:
        return x

    def keras_call(self, experiment: Experiment) -> Call:
        return Call("Input", self.shape)


@dataclass(frozen=True)
class Padding(Layer):
    """A black border, up to a square of this side."""

    side: int
    word, syntax, label = "pad", rf" (?P<side>{SIZE})", "Padding"

    @classmethod
    def fields_from(cls, text: Groups, experiment: Experiment, shape: Shape) -> dict[str, Any] | None:
        side = int(text["side"])
        return {"side": side} if side > min(shape[:2]) else None

    @property
    def shape(self) -> Shape:
        height, width, channels = self.input_shape
        return max(height, self.side), max(width, self.side), channels

    @property
    def border(self) -> tuple[tuple[int, int], ...]:
        added = [self.shape[axis] - self.input_shape[axis] for axis in (0, 1)]
        return tuple((each // 2, each - each // 2) for each in added)

    def forward(self, x: Tensor, given: Pass) -> Tensor:
        return given.ops.pad(x, ((0, 0), *self.border, (0, 0)))

    def keras_call(self, experiment: Experiment) -> Call:
        return Call("layers.ZeroPadding2D", self.border)


@dataclass(frozen=True)
class Convolution(Weighted):
    filters: int
    kernel: int
    stride: int
    padding: str  # "same" or "valid"
    word = "conv"
    syntax = (
        rf" (?P<filters>{SIZE})"
        r"( (?P<kernel>[1-9]\d?)x(?P=kernel)| stride (?P<stride>[1-9])| (?P<padded>padded))*"
    )

    @classmethod
    def fields_from(cls, text: Groups, experiment: Experiment, shape: Shape) -> dict[str, Any]:
        return {
            "filters": int(text["filters"]),
            "kernel": int(text["kernel"] or experiment.kernel),
            "stride": int(text["stride"] or 1),
            "padding": "same" if text["padded"] or experiment.padding else "valid",
        }

    @property
    def label(self) -> str:
        stride = f", stride {self.stride}" if self.stride > 1 else ""
        return f"Convolution {self.kernel}×{self.kernel}{stride}, ReLU"

    @property
    def short_label(self) -> str:
        return f"Conv {self.kernel}×{self.kernel}"

    @property
    def shape(self) -> Shape:
        lost = self.kernel - 1 if self.padding == "valid" else 0
        height, width = (math.ceil((side - lost) / self.stride) for side in self.input_shape[:2])
        return height, width, self.filters

    @property
    def kernel_shape(self) -> Shape:
        return self.kernel, self.kernel, self.input_shape[-1], self.filters

    def forward(self, x: Tensor, given: Pass) -> Tensor:
        kernel, bias = given.weights[self.name]
        return given.ops.relu(given.ops.conv(x, kernel, self.stride, self.padding) + bias)

    def keras_call(self, experiment: Experiment) -> Call:
        return Call(
            "layers.Conv2D",
            self.filters,
            self.kernel,
            strides=self.stride if self.stride > 1 else None,
            padding="same" if self.padding == "same" else None,
            activation="relu",
            **self.kernel_options(experiment),
        )


@dataclass(frozen=True)
class Pooling(Layer):
    average: bool
    word, syntax = "pool", ""

    @classmethod
    def fields_from(cls, text: Groups, experiment: Experiment, shape: Shape) -> dict[str, Any] | None:
        return None if experiment.pooling == "none" else {"average": experiment.pooling == "average"}

    @property
    def label(self) -> str:
        return "Average pooling" if self.average else "Max pooling"

    @property
    def short_label(self) -> str:
        return "Avg pool" if self.average else "Max pool"

    @property
    def shape(self) -> Shape:
        height, width, channels = self.input_shape
        return height // 2, width // 2, channels

    def forward(self, x: Tensor, given: Pass) -> Tensor:
        return given.ops.average_pool(x, 2, 2) if self.average else given.ops.max_pool(x, 2, 2)

    def keras_call(self, experiment: Experiment) -> Call:
        return Call("layers.AveragePooling2D" if self.average else "layers.MaxPooling2D", 2)


class GlobalAveragePooling(Layer):
    word, syntax, label = "global-pool", "", "Global average pooling"

    @property
    def shape(self) -> Shape:
        return self.input_shape[-1:]

    def forward(self, x: Tensor, given: Pass) -> Tensor:
        return given.ops.mean(x, axis=(1, 2))

    def keras_call(self, experiment: Experiment) -> Call:
        return Call("layers.GlobalAveragePooling2D")


class Flatten(Layer):
    word, label = "flatten", "Flatten"

    @property
    def shape(self) -> Shape:
        return (math.prod(self.input_shape),)

    def forward(self, x: Tensor, given: Pass) -> Tensor:
        return given.ops.reshape(x, (-1, *self.shape))

    def keras_call(self, experiment: Experiment) -> Call:
        return Call("layers.Flatten")


@dataclass(frozen=True)
class Dense(Weighted):
    units: int
    relu: bool = True  # the output layer has none, and gives logits
    word, syntax, needs_images = "dense", rf" (?P<units>{SIZE})", False

    @classmethod
    def fields_from(cls, text: Groups, experiment: Experiment, shape: Shape) -> dict[str, Any]:
        return {"units": int(text["units"])}

    @property
    def label(self) -> str:
        return "Dense, ReLU" if self.relu else "Output, one score for each class"

    @property
    def short_label(self) -> str:
        return "Dense" if self.relu else "Output"

    @property
    def shape(self) -> Shape:
        return (self.units,)

    @property
    def kernel_shape(self) -> Shape:
        return self.input_shape[0], self.units

    def forward(self, x: Tensor, given: Pass) -> Tensor:
        kernel, bias = given.weights[self.name]
        x = given.ops.add(given.ops.matmul(x, kernel), bias)
        return given.ops.relu(x) if self.relu else x

    def keras_call(self, experiment: Experiment) -> Call:
        activation = "relu" if self.relu else None
        return Call("layers.Dense", self.units, activation=activation, **self.kernel_options(experiment))


class BatchNorm(Layer):
    word, label, needs_images, is_remedy = "norm", "Batch norm", False, True
    EPSILON = 1e-3  # Keras's default

    @property
    def remedies(self) -> dict[str, str]:
        return {"batch_norm": self.label}

    @property
    def trainable_shapes(self) -> list[Shape]:
        return [self.shape[-1:]] * 2  # a scale and a shift

    @property
    def statistics_shapes(self) -> list[Shape]:
        return [self.shape[-1:]] * 2  # a mean and a variance

    def initializers(self, seed: int) -> list[Call]:
        return [Call("initializers.Ones"), Call("initializers.Zeros")]

    def forward(self, x: Tensor, given: Pass) -> Tensor:
        if self.name not in given.statistics:
            given.statistics[self.name] = list(given.ops.moments(x, axes=list(range(len(self.shape)))))
        (scale, shift), (mean, variance) = given.weights[self.name], given.statistics[self.name]
        return given.ops.batch_normalization(x, mean, variance, -1, shift, scale, self.EPSILON)

    def keras_call(self, experiment: Experiment) -> Call:
        return Call("layers.BatchNormalization")


@dataclass(frozen=True)
class Dropout(Layer):
    """In a layer list, its word is a mark on the layer before it."""

    rate: float
    word, needs_images, is_remedy = "dropout", False, True

    @property
    def label(self) -> str:
        return f"Dropout {self.rate:g}"

    @property
    def remedies(self) -> dict[str, str]:
        return {"dropout": self.label}

    @property
    def mask_shape(self) -> Shape:
        return self.shape

    def forward(self, x: Tensor, given: Pass) -> Tensor:
        return x * given.masks[self.name] if given.masks else x

    def keras_call(self, experiment: Experiment) -> Call:
        return Call("layers.Dropout", self.rate)

    def structure(self) -> Self:
        return replace(self, rate=0.0)


class SpatialDropout(Dropout):
    """Drops whole feature maps, since a dropped pixel's neighbours say much the same."""

    word, needs_images = "spatial-dropout", True

    @property
    def label(self) -> str:
        return f"Spatial dropout {self.rate:g}"

    @property
    def mask_shape(self) -> Shape:
        return 1, 1, self.shape[-1]

    def keras_call(self, experiment: Experiment) -> Call:
        return Call("layers.SpatialDropout2D", self.rate)


KINDS: dict[str, type[Layer]] = {
    kind.word: kind
    for kind in (Padding, Convolution, Pooling, GlobalAveragePooling, Dense, Dropout, SpatialDropout)
}
