"""A sweep against a loop over plain `fit`, and the compare page redrawing 50 runs.

python -m benchmarks.compare [sweep] [page] [--small]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time

from benchmarks.browser import chromium, wait_until_idle
from benchmarks.fit import plain_fit
from models.compare.repeats import to_train
from models.compare.sweep import Axis, Sweep
from models.config.experiment import Experiment
from models.home import HOST
from models.scheduling.runner import Runner
from models.storage import kept
from tests.server import Server, wait_until

_WATCH = """([title, count]) => {
    const drawn = chart => chart.textContent.includes(title)
        && chart.querySelectorAll(".mark-line.role-mark path").length >= count;
    window.redrawn = new Promise(done => addEventListener("pointerup", () => {
        const start = performance.now();
        const check = () => [...document.querySelectorAll("svg.marks")].some(drawn)
            ? requestAnimationFrame(() => done(performance.now() - start)) : requestAnimationFrame(check);
        check();
    }, {once: true, capture: true}));
}"""


def sweep(small: bool) -> None:
    """Five dropout rates on three seeds of the reference run, with an empty cache."""
    axis = Axis.parse("dropout", "0,0.5" if small else "0,0.2,0.4,0.6,0.8")
    planned = Sweep(Experiment(epochs=2) if small else Experiment(), (axis,), 1 if small else 3)
    experiments = to_train(planned.lines)
    flags = [f"--vary=dropout={axis.text}", f"--seeds={planned.seeds}", f"--epochs={planned.base.epochs}"]

    with tempfile.TemporaryDirectory() as os.environ["OVERFITLAB_HOME"]:
        started = time.perf_counter()
        subprocess.run([sys.executable, "-m", "overfitlab", "sweep", *flags], check=True, capture_output=True)
        command = time.perf_counter() - started
    with tempfile.TemporaryDirectory() as os.environ["OVERFITLAB_HOME"], Runner() as runner:
        wait_until(lambda: runner.pool.ready)
        runner.run_all([Experiment(epochs=1, dataset="digits", seed=seed) for seed in range(4)])
        started = time.perf_counter()
        runner.run_all(experiments)
        warm = time.perf_counter() - started
    started = time.perf_counter()
    training = sum(map(sum, plain_fit(experiments)))
    script = time.perf_counter() - started

    print(f"A sweep of {len(experiments)} runs (at least 4× as fast as `fit`)")
    print(f"  From start to exit  {command:6.1f} s against {script:6.1f} s: {script / command:.1f}×")
    print(f"  Already loaded      {warm:6.1f} s against {training:6.1f} s: {training / warm:.1f}×")


def page(small: bool) -> None:
    """From a click on a measure to the chart painted anew. The runs are small, and have 60 epochs each."""
    tiny = Experiment(dataset="digits", train_size=30, val_size=50, depth=0, dense_width=16)
    experiments = [tiny.replace(learning_rate=(1 + n % 10) / 1000, seed=n // 10) for n in range(50)]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["OVERFITLAB_HOME"] = f"{folder}/home"
        with Runner() as runner:
            for number, run in enumerate(runner.run_all(experiments), 1):
                kept.keep(HOST, f"Run {number}", run, runner.details(run))
        with Server(folder) as server, chromium() as browser:
            browser.goto(f"{server.url}/compare")
            browser.get_by_role("button", name="Show all 50 kept runs").click()
            browser.wait_for_function("document.querySelectorAll('.mark-line.role-mark path').length == 50")
            wait_until_idle(server)
            times = []
            for click in range(2 if small else 11):
                measure = ("Loss", "Accuracy")[click % 2]
                browser.wait_for_timeout(1000)
                browser.evaluate(_WATCH, [f"Validation {measure.lower()}", len(experiments)])
                browser.get_by_role("radio", name=measure).click()
                times.append(browser.evaluate("window.redrawn"))
    print(
        f"50 runs redraw: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} (at most 1,000)"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["sweep", "page"])
    parser.add_argument("--small", action="store_true", help="Only check that the benchmark runs.")
    arguments = parser.parse_args()
    for part in arguments.parts:
        {"sweep": sweep, "page": page}[part](arguments.small)
