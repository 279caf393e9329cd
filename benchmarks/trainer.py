"""Check this device's results against the CPU's, and time the trainer against `model.fit` on it.

Needs only NumPy, Keras and a backend. Exits 1 if the device disagrees with the CPU.
"""

import argparse
import statistics
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from benchmarks.fit import COLOUR, in_own_process, plain_fit, planned
from models.config.experiment import MODELS, Experiment
from models.config.presets import PRESETS
from models.config.recipes import RECIPES
from models.training.environment import backend_name, cpu_count, threads_per_operation

REFERENCE = Experiment()
REMEDIES = REFERENCE.replace(batch_norm=True, dropout=0.5, **PRESETS["gentle"])
TOLERANCE = 0.02  # on the losses; a GPU multiplies in reduced precision by default, as it does under `fit`


def recipe(name: str, images: int, epochs: int) -> Experiment:
    sizes = {"train_size": images, "val_size": max(500, images // 10), "epochs": epochs, "patience": 0}
    return RECIPES[name].full.replace(dataset=COLOUR, **sizes)


ROWS = {
    "reference": REFERENCE,
    "remedies": REMEDIES.replace(epochs=20),
    "mlp": Experiment(dataset="digits", train_size=100, val_size=100).replace(**MODELS["mlp"]),
    "plain": recipe("plain", 1000, 10),
    "deep": recipe("deep", 1000, 5),
    "plain-50000": recipe("plain", 50_000, 3),
    "deep-50000": recipe("deep", 50_000, 3),
}
_BUNDLED = {"steps_per_execution": 32, "validation_batch_size": 250}
_AS_OURS = {
    "TF_ENABLE_ONEDNN_OPTS": "1",
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TOP_PAD_": str(2**26),
    "MALLOC_TRIM_THRESHOLD_": str(2**28),
}
TUNINGS: dict[str, tuple[dict[str, Any], dict[str, str]]] = {
    "bundled": (_BUNDLED, _AS_OURS),
    "XLA": (_BUNDLED | {"jit_compile": True}, _AS_OURS),
    "JAX": (_BUNDLED, _AS_OURS | {"KERAS_BACKEND": "jax"}),
}


def ours(experiments: list[Experiment], **environment: str) -> Any:
    return in_own_process("benchmarks.ours", [each.to_dict() for each in experiments], **environment)


def fit_times(experiments: list[Experiment], options: dict[str, Any], **environment: str) -> list[float]:
    shortened = [each.replace(epochs=each.epochs - 1) if each.epochs == 3 else each for each in experiments]
    return [statistics.median(times[1:]) for times in plain_fit(shortened, options, **environment)]


def agrees_with_cpu(engine: str) -> bool:
    if engine.startswith("CPU"):
        print("No GPU is in use, so there is no device to check against the CPU.")
        return True
    short = [each.replace(epochs=2) for each in (REFERENCE, REMEDIES.replace(l2=0.003, optimizer="sgd"))]
    device, cpu = (
        np.array([run["losses"] for run in ours(short, **environment)["runs"]])
        for environment in ({}, {"CUDA_VISIBLE_DEVICES": "", "JAX_PLATFORMS": "cpu"})
    )
    worst = float(np.max(np.abs(device / cpu - 1)))
    print(f"The losses on {engine} differ from the CPU's by at most {worst:.2%}; {TOLERANCE:.0%} is allowed.")
    return worst <= TOLERANCE


def arithmetic(experiment: Experiment) -> int:
    """An epoch's floating-point operations. The first layer needs no gradient for its input."""
    laid_out = planned(experiment)
    first = next(layer.flops for layer in laid_out.layers if layer.flops)
    scored = laid_out.scored + experiment.val_size
    return laid_out.epoch_size * (3 * laid_out.flops - first) + scored * laid_out.flops


def fits(experiments: list[Experiment], tunings: Iterable[str]) -> Iterator[tuple[Experiment, str, float]]:
    """Seconds per epoch under each form of `fit`."""
    for name in ("fit", *tunings):
        options, environment = TUNINGS.get(name, ({}, {}))
        # TensorFlow's XLA cannot compile Keras's augmentation layers.
        unable = name == "XLA" and backend_name() != "jax"
        able = [each for each in experiments if not (unable and each.augmented)]
        for experiment, seconds in zip(able, fit_times(able, options, **environment), strict=True):
            yield experiment, name, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS)[:5])
    parser.add_argument("--tuned", nargs="*", choices=TUNINGS, help="Also time configured forms of `fit`.")
    parser.add_argument("--rounds", type=int, default=1, help="Take turns, on a machine whose speed drifts.")
    arguments = parser.parse_args()
    experiments = [ROWS[name] for name in arguments.rows]
    tunings = () if arguments.tuned is None else arguments.tuned or TUNINGS

    times: dict[Experiment, dict[str, list[float]]] = {each: defaultdict(list) for each in experiments}
    peak = 0.0
    for _ in range(max(1, arguments.rounds)):
        measured = ours(experiments)
        peak = max(peak, measured["peak"])
        for experiment, run in zip(experiments, measured["runs"], strict=True):
            times[experiment]["ours"].append(statistics.median(run["seconds"]))
        for experiment, form, seconds in fits(experiments, tunings):
            times[experiment][form].append(seconds)

    engine = measured["runs"][0]["engine"]
    peak *= cpu_count() / threads_per_operation() if engine.startswith("CPU") else 1
    print(f"{engine}; a large matrix product reaches {peak / 1e9:,.0f} GFLOP/s. Median ms per epoch:")
    for name, experiment in zip(arguments.rows, experiments, strict=True):
        (_, own), *others = times[experiment].items()
        seconds = statistics.median(own)
        line = f"{name:12} ours {1000 * seconds:8.1f} ({arithmetic(experiment) / seconds / peak:.0%} of peak)"
        for form, other in others:
            middle, ratios = statistics.median(other), np.divide(other, own)
            spread = f", {ratios.min():.2f} to {ratios.max():.2f}" if len(ratios) > 1 else ""
            line += f" | {form} {1000 * middle:.1f} ({middle / seconds:.2f}×{spread})"
        print(line)
    sys.exit(not agrees_with_cpu(engine))


if __name__ == "__main__":
    main()
