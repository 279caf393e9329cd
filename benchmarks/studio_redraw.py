"""From letting go of a slider in Augment to sixteen new draws on the screen.

python -m benchmarks.studio_redraw
"""

import statistics
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from benchmarks.browser import chromium, wait_until_idle
from models.augment.samples import sample_path
from tests.server import Server

_WATCH = """() => {
    const draws = () => [...document.querySelectorAll('img[alt^="Draw "]')];
    const old = draws().map(image => image.src);
    window.redrawn = new Promise(done => addEventListener("pointerup", () => {
        const start = performance.now();
        const check = () => draws().filter((image, at) => image.complete && image.src != old[at]).length == 16
            ? done(performance.now() - start) : requestAnimationFrame(check);
        check();
    }, {once: true, capture: true}));
}"""


def report(page: Page, picture: str, moves: int = 11) -> None:
    """Click along the rotation slider's track."""
    track = page.get_by_test_id("stSlider").first.bounding_box()
    assert track
    times = []
    for move in range(moves):
        page.wait_for_timeout(700)
        page.evaluate(_WATCH)
        share = 0.05 + 0.02 * move + 0.2 * (move % 2 == 0)
        page.mouse.click(track["x"] + share * track["width"], track["y"] + 0.7 * track["height"])
        times.append(page.evaluate("window.redrawn"))
    print(
        f"{picture:24}median {statistics.median(times):4.0f} ms, slowest {max(times):4.0f} ms (at most 300)"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server, chromium() as page:
        photo = Path(folder) / "photo.jpg"
        Image.open(sample_path("coffee")).resize((4000, 3000)).save(photo)
        page.goto(server.url + "/augment")
        page.get_by_alt_text("Draw 16:").wait_for()
        report(page, "While the workers start")
        wait_until_idle(server)
        report(page, "A data-set image")
        page.get_by_role("radio", name="Upload").click()
        page.locator("input[type=file]").set_input_files(photo)
        page.get_by_text("Original, 192×144").wait_for()
        report(page, "A 12-megapixel photo")
