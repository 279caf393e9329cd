"""Time to diagnose and draw a 10,000-epoch history, by the command and in a browser.

python -m benchmarks.long_history [--repeats 5]

The curves are drawn from a formula: only their length matters here.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.browser import chromium, wait_until_idle
from tests.histories import as_csv, as_keras_2, drawn
from tests.server import Server

EPOCHS = 10_000
DRAWN = "() => document.querySelectorAll('.mark-line.role-mark path').length >= 4"


def by_command(path: Path) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "overfitlab", "diagnose", path], check=True, capture_output=True)
    return time.perf_counter() - start


def in_browser(page: Page, url: str, path: Path) -> float:
    """From choosing the file on a freshly loaded page until the verdict and all four curves are there."""
    page.goto(f"{url}/fix?tab=Your+curves")
    page.get_by_text("Is my network overfitting?").wait_for()
    page.wait_for_timeout(2_000)  # a person takes longer to find the file
    start = time.perf_counter()
    page.locator("input[type=file]").set_input_files(path)
    page.wait_for_function(DRAWN)
    seconds = time.perf_counter() - start
    page.get_by_text(f"{EPOCHS:,} epochs").wait_for()
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = range(parser.parse_args().repeats)
    columns = drawn("overfitting", EPOCHS, noise=0.03)
    forms = {"log.csv": as_csv(columns), "history.json": json.dumps(columns), "fit.txt": as_keras_2(columns)}
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / name for name in forms]
        for path in paths:
            path.write_text(forms[path.name], newline="")
        times = {f"command, {path.name}": [by_command(path) for _ in repeats] for path in paths}
        with Server(folder) as server, chromium() as page:
            wait_until_idle(server)
            for path in paths:
                times[f"browser, {path.name}"] = [in_browser(page, server.url, path) for _ in repeats]
    for name, seconds in times.items():
        print(f"{name:<24} median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
