"""What the classic preset costs on the reference run, beside `fit` with Keras's two ways to augment.

python -m benchmarks.augmented_training
"""

import statistics

from benchmarks.trainer import REFERENCE, fit_times, ours
from models.config.presets import with_preset

_TURNS = 30  # with and without the preset, alternately, so that a machine's drift falls on both

if __name__ == "__main__":
    plain = REFERENCE.replace(epochs=20)
    classic = with_preset(plain, "classic")
    runs = [statistics.median(run["seconds"]) for run in ours([plain, classic] * _TURNS)["runs"]]
    without, with_classic = statistics.median(runs[::2]), statistics.median(runs[1::2])
    low, cost, high = statistics.quantiles(b / a - 1 for a, b in zip(runs[::2], runs[1::2], strict=True))
    fits = {
        "Keras's layers": fit_times([classic], {})[0],
        "ImageDataGenerator": fit_times([classic], {"generator": True})[0],
    }
    print(f"Ours: {1000 * without:.1f} ms per epoch, and {1000 * with_classic:.1f} with the preset.")
    print(f"The preset costs {cost:+.0%} (at most 15%); half of the turns gave {low:+.0%} to {high:+.0%}.")
    for name, seconds in fits.items():
        print(f"fit with {name}: {1000 * seconds:.1f} ms, {seconds / with_classic:.1f}× ours (at least 3×).")
