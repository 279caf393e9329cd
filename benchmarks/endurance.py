"""Memory and cache size over 500 runs of varied networks. Linux and macOS."""

import argparse
import os
import random
import statistics
import tempfile

import psutil

from models import home
from models.config.experiment import Experiment
from models.scheduling.runner import Runner


def varied(rng: random.Random) -> Experiment:
    return Experiment(
        train_size=64,
        val_size=64,
        epochs=1,
        width=rng.randint(2, 16),
        depth=rng.randint(0, 2),
        dense_width=rng.randint(8, 128),
        dropout=rng.choice([0, 0, 0.3]),
        batch_norm=rng.random() < 0.3,
        rotation=rng.choice([0, 0, 10]),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500)
    total, rng, sizes = parser.parse_args().runs, random.Random(0), {}
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"OVERFITLAB_HOME": folder, "OVERFITLAB_CACHE_MB": "50"}
        with Runner() as runner:
            for done in range(10, total + 1, 10):
                runner.run_all([varied(rng) for _ in range(10)])
                sizes[done] = sum(
                    p.memory_info().rss for p in [psutil.Process(), *psutil.Process().children(True)]
                )
                print(f"{done} runs: {sizes[done] / 1e9:.2f} GB", end="\r", flush=True)
        cache = sum(path.stat().st_size for path in home.folder("cache").iterdir())
    later = [size / sizes[50] - 1 for done, size in sizes.items() if done > 50]
    print(
        f"After 50 runs {sizes[50] / 1e9:.2f} GB; after {total} {later[-1]:+.0%}, at the median "
        f"{statistics.median(later):+.0%}, at the peak {max(later):+.0%}. Cache: {cache >> 20} of 50 MB."
    )


if __name__ == "__main__":
    main()
