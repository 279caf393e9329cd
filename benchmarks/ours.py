"""Our trainer in a process of its own, for `benchmarks.trainer`."""

import json
import sys
import time

import numpy as np

from benchmarks.fit import planned
from models.config.experiment import Experiment
from models.training.backend import compiler, ops
from models.training.trainer import ENGINE, Training


def timed(experiment: Experiment) -> dict[str, object]:
    training, ends = Training(planned(experiment)), []
    for _ in training.epochs():
        ends.append(time.perf_counter())
    losses = [(each.train_loss, each.val_loss) for each in training.history]
    # The last epoch is reported with no training left to overlap, so its interval would flatter us.
    return {"seconds": np.diff(ends[:-1]).tolist(), "losses": losses, "engine": ENGINE}


def flops_per_thread() -> float:
    """The best rate of a large matrix product, with the threads that one operation gets."""
    square, product = ops.ones((1536, 1536)), compiler.compile(lambda x: ops.matmul(x, x)[0, 0], batched=0)
    times = []
    for _ in range(12):
        started = time.perf_counter()
        float(product(square))
        times.append(time.perf_counter() - started)
    return 2 * 1536**3 / min(times)


if __name__ == "__main__":
    runs = [timed(Experiment(**each)) for each in json.loads(sys.argv[1])]
    print(json.dumps({"runs": runs, "peak": flops_per_thread()}))
