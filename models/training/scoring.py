"""Measuring one set of weights on the training, validation and test images."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from models.data.split import Part
from models.network.base import Arrays, Tensor
from models.plan import Plan
from models.training.backend import ON_GPU, ops
from models.training.program import Program

# Few enough activations at once to stay in a CPU's cache; on a GPU, 128 MB, as four workers may share one.
_VALUES_AT_ONCE = 2**25 if ON_GPU else 2**20


@dataclass(frozen=True)
class Score:
    loss: float
    accuracy: float
    probabilities: np.ndarray


@dataclass(frozen=True)
class Measurement:
    weights: Tensor
    statistics: Arrays
    train: Score
    val: Score


class Scorer:
    def __init__(self, plan: Plan, program: Program, check: Callable[[], None]) -> None:
        """`check` is called between compiled pieces, and raises to stop the work."""
        self.plan, self.program, self.check = plan, program, check
        train, val = plan.split.train, plan.split.val
        calibrated = plan.calibration_size if any(layer.statistics_shapes for layer in plan.layers) else 0
        self.calibration = self._chunks(calibrated, (train, slice(calibrated))) if calibrated else []
        self.size = max(1, _VALUES_AT_ONCE // max(plan.activations))
        self.chunks = self._chunks(self.size, (train, slice(calibrated, plan.scored)), (val, slice(None)))

    def measure(self, weights: Tensor) -> Measurement:
        """Running averages lag far behind in a short run and would fake a gap, so batch norm's statistics
        are recomputed. The pass that finds them scores its images just as inference with them would."""
        outputs = [self.program.calibrate(*chunk, weights, {}) for chunk in self.calibration]
        statistics = outputs[0][2] if outputs else {}
        losses, probabilities = self._outputs(self.chunks, weights, statistics, outputs)
        count, sets = self.plan.scored, self.plan.split
        train = _score(losses[:count], probabilities[:count], sets.train.labels[:count])
        return Measurement(
            weights, statistics, train, _score(losses[count:], probabilities[count:], sets.val.labels)
        )

    def test(self, kept: Measurement) -> Score:
        test = self.plan.split.test
        chunks = self._chunks(self.size, (test, slice(None)))
        return _score(*self._outputs(chunks, kept.weights, kept.statistics, []), test.labels)

    def _outputs(
        self,
        chunks: list[tuple[Tensor, Tensor]],
        weights: Tensor,
        statistics: Arrays,
        outputs: list[Tensor],
    ) -> tuple[np.ndarray, np.ndarray]:
        for chunk in chunks:
            self.check()
            outputs.append(self.program.score(*chunk, weights, statistics))
        losses, probabilities, _ = zip(*outputs, strict=True)
        return np.concatenate(losses), np.concatenate(probabilities)

    @staticmethod
    def _chunks(size: int, *sources: tuple[Part, slice]) -> list[tuple[Tensor, Tensor]]:
        """The images and labels, placed on the device in even chunks of at most `size`."""
        images = np.concatenate([part.take(rows) for part, rows in sources])
        labels = np.concatenate([part.labels[rows] for part, rows in sources], dtype="int32")
        count = math.ceil(len(labels) / size)
        pairs = zip(np.array_split(images, count), np.array_split(labels, count), strict=True)
        return [(ops.convert_to_tensor(x), ops.convert_to_tensor(y)) for x, y in pairs]


def _score(losses: np.ndarray, probabilities: np.ndarray, labels: np.ndarray) -> Score:
    return Score(
        float(losses.mean(dtype="float64")), float(np.mean(probabilities.argmax(1) == labels)), probabilities
    )
