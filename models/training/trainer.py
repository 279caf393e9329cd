"""The trainer turns a plan into a stream of epochs. It knows nothing of the web, the queue or the disk."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from models.answers import packed
from models.early_stopping import EarlyStopping
from models.network.base import Tensor
from models.plan import Plan
from models.results import Details, Epoch, Run
from models.training import network
from models.training.backend import NAME, ON_GPU, compiler
from models.training.feed import Feed
from models.training.program import TrainState, program_for
from models.training.scoring import Measurement, Scorer

DEVICE = f"GPU ({compiler.gpu_name()})" if ON_GPU else "CPU"
ENGINE = f"{DEVICE}, {'JAX' if NAME == 'jax' else 'TensorFlow'}"
_PIECE_SECONDS = 2.0 if ON_GPU else 0.06  # of a CPU core's work between two chances to stop
_PIECE_VALUES = 2**26


class Stopped(Exception):
    pass


class Training:
    """Iterate `epochs()`, then call `finish()`. Either raises `Stopped` soon after `stopped()` turns true."""

    def __init__(self, plan: Plan, stopped: Callable[[], bool] = lambda: False) -> None:
        self.plan, self.stopped = plan, stopped
        self.program = program_for(plan)
        self.state, self.hyperparameters = self.program.start(plan)
        self.feed, self.scorer = Feed(plan), Scorer(plan, self.program, self._check)
        self.history: list[Epoch] = []
        self.answers: list[bytes] = []
        self.progress = 0.0
        self._predictions: list[np.ndarray] = []
        self._stopping = EarlyStopping(plan.experiment.patience, plan.experiment.min_delta)
        self._best: Measurement | None = None
        self._over = False

    def epochs(self) -> Iterator[Epoch]:
        """While one piece trains, other threads prepare the next and measure the epoch before."""
        no_totals = self.state.totals
        with ThreadPoolExecutor(1) as feeder, ThreadPoolExecutor(1) as measurer:
            pieces = self._pieces()
            coming = feeder.submit(next, pieces, None)
            pending: Future[Epoch] | None = None
            while piece := coming.result():
                epoch, share, batches = piece
                self._check()
                coming = feeder.submit(next, pieces, None)
                self.state = self.program.train(*batches, self.state, self.hyperparameters)
                self.progress = (epoch - 1 + share) / self.plan.experiment.epochs
                if pending and (pending.done() or share == 1):
                    yield pending.result()
                    pending = None
                    if self._over:
                        return
                if share == 1:
                    pending = measurer.submit(self._measure, epoch, self.state)
                    self.state = self.state._replace(totals=no_totals)
            if pending:
                yield pending.result()

    def finish(self) -> tuple[Run, Details]:
        (epoch, kept), layers = self._kept, self.plan.layers
        best, test = self._best or kept, self.scorer.test(kept)
        run = Run(
            self.plan.experiment,
            "finished",
            tuple(self.history),
            device=ENGINE,
            progress=1.0,
            kept_epoch=epoch,
            test_loss=test.loss,
            test_accuracy=test.accuracy,
            val_correct=(kept.val.probabilities.argmax(1) == self.plan.split.val.labels).tobytes(),
            answers=tuple(self.answers),
        )
        return run, Details(
            network.keras_weights(layers, kept.weights, kept.statistics),
            network.keras_weights(layers, best.weights, best.statistics),
            kept.train.probabilities,
            kept.val.probabilities,
            np.array(self._predictions),
        )

    def _pieces(self) -> Iterator[tuple[int, float, tuple[Tensor, Tensor]]]:
        """Each piece's epoch, the share of that epoch which it completes, and its images and labels."""
        size = self._piece_size()
        for epoch in range(1, self.plan.experiment.epochs + 1):
            for number, batches in enumerate(self.feed.pieces(epoch, size), 1):
                yield epoch, min(1, number * size / self.plan.epoch_size), batches

    def _measure(self, number: int, state: TrainState) -> Epoch:
        experiment, measured = self.plan.experiment, self.scorer.measure(state.weights)
        train, val = measured.train, measured.val
        penalty = 0.0
        if experiment.l1 or experiment.l2:
            penalty = float(self.program.penalty(state.weights, self.hyperparameters.penalty))
        keras_loss, keras_accuracy = (np.asarray(state.totals) / self.plan.epoch_size).tolist()
        epoch = Epoch(
            number,
            train.loss,
            train.accuracy,
            val.loss,
            val.accuracy,
            keras_loss,
            keras_accuracy,
            val.loss + penalty,
        )
        if val.loss < (self._best.val.loss if self._best else math.inf):
            self._best = measured
        stop = bool(experiment.patience) and self._stopping.update(number, val.loss)
        if not (experiment.patience and experiment.restore_best) or self._stopping.best_epoch == number:
            self._kept = number, measured
        self._over = stop or not epoch.finite
        self._predictions.append(train.probabilities.argmax(1).astype("uint16"))
        self.answers.append(packed(train.probabilities, val.probabilities))
        self.history.append(epoch)
        return epoch

    def _piece_size(self) -> int:
        """Whole batches only, so that where an epoch is cut makes no difference to it."""
        plan, batch_size = self.plan, self.plan.experiment.batch_size
        images = min(_PIECE_SECONDS / plan.step_seconds * batch_size, _PIECE_VALUES / plan.activations[0])
        return max(1, int(images) // batch_size) * batch_size

    def _check(self) -> None:
        if self.stopped():
            raise Stopped


def train(plan: Plan) -> tuple[Run, Details]:
    training = Training(plan)
    for _ in training.epochs():
        pass
    return training.finish()
