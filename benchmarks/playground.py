"""The playground in Chromium: launch, the first point after each switch, cached runs, idle CPU and memory."""

import statistics
import tempfile
import time

from playwright.sync_api import Page

from benchmarks.browser import chromium, cpu_share, wait_until_idle, warm_app
from models.config.scene import SWITCHES
from tests.server import Server

# The dots that mark the newest epoch are drawn only once a curve has a point.
_NEWEST = """() => [...document.querySelectorAll('.mark-symbol path[fill="#3b82d6"]')]
    .map(dot => dot.getAttribute('transform')).join()"""
_WATCH = f"""() => {{
    const newest = {_NEWEST}, before = newest();
    window.drawn = new Promise(done => addEventListener("pointerup", async () => {{
        const started = performance.now();
        while (!newest() || newest() === before) await new Promise(requestAnimationFrame);
        done((performance.now() - started) / 1000);
    }}, {{once: true, capture: true}}));
}}"""


def flip(server: Server, page: Page, switch: str, then: str) -> float:
    """Seconds from a click until the chart shows a point of the new run, timed inside the browser."""
    page.evaluate(_WATCH)
    page.get_by_text(switch, exact=True).first.click()
    seconds = page.evaluate("window.drawn")
    page.get_by_text(then).wait_for()
    wait_until_idle(server)
    return seconds


def launch(page: Page) -> tuple[float, float]:
    """Seconds from starting the app, with an empty store, to its controls and to its first live point."""
    with tempfile.TemporaryDirectory() as folder:
        launched = time.perf_counter()
        with Server(folder) as server:
            page.goto(server.url)
            page.get_by_text("Strengths").wait_for()
            usable = time.perf_counter() - launched
            page.wait_for_function(_NEWEST, polling=100)
            return usable, time.perf_counter() - launched


def scrub(page: Page) -> list[float]:
    """Seconds from each move of the epoch slider until the frame that shows it has been painted."""
    return page.locator(".scrubber").evaluate(
        """async slider => {
            const times = []
            for (let epoch = 1; epoch <= slider.max; epoch++) {
                await new Promise(done => setTimeout(done, 40))
                const started = performance.now()
                slider.value = epoch
                slider.dispatchEvent(new Event("input"))
                await new Promise(done => requestAnimationFrame(() => setTimeout(done)))
                times.push((performance.now() - started) / 1000)
            }
            return times
        }"""
    )


def main() -> None:
    with chromium() as page:
        launches = [launch(page) for _ in range(5)]
    for name, times in zip(
        ("usable controls", "the first live point"), zip(*launches, strict=True), strict=True
    ):
        print(f"Launch to {name}: median {statistics.median(times):.1f} s, slowest {max(times):.1f} s")
    with warm_app() as (server, page):
        print(f"The opening run: {page.get_by_text('Trained on').inner_text()}")
        moves = scrub(page)
        print(f"Scrubbing: median {statistics.median(moves):.3f} s, slowest {max(moves):.3f} s")
        cached = []
        for switch in SWITCHES:
            print(f"{switch}: first new point after {flip(server, page, switch, 'Trained on'):.2f} s")
            flip(server, page, switch, "This run is the baseline")
            cached.append(flip(server, page, switch, "Cached"))
            flip(server, page, switch, "This run is the baseline")
        print(f"A cached run: median {statistics.median(cached):.2f} s, slowest {max(cached):.2f} s")
        print(f"Idle with a tab open: {cpu_share(server, 10):.1%} of a core")
        print(f"Memory: {sum(each.memory_info().rss for each in server.processes()) / 1e9:.2f} GB resident")


if __name__ == "__main__":
    main()
