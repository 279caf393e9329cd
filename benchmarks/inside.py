"""From a click on each inside view until its charts and pictures are on the screen.

python -m benchmarks.inside
"""

import statistics

from playwright.sync_api import Page

from benchmarks.browser import wait_until_idle, warm_app

_RUN = "?v=1&dataset=digits&train_size=150&learning_rate=0.005&label_noise=0.3"
_CHART = '[data-testid="stVegaLiteChart"]'

# What each view has drawn once it is complete: a selector, and how many match it.
VIEWS = {
    "Confidence": {f"{_CHART}:has(.mark-line path)": 2},
    "Wrong labels": {f"{_CHART}:has(.mark-line path)": 1, 'img[alt*="from epoch"]': 12},
    "Weights": {f"{_CHART}:has(.mark-area path)": 4},
    "Filters and maps": {'img[alt^="Feature maps"]': 6, 'img[alt^="The weights"]': 2},
    "Your picture": {'img[alt*=": says"]': 20},
    "Mistakes": {f"{_CHART}:has(.mark-rect path)": 1, 'img[alt*="sure"]': 12},
}

_WATCH = """wanted => {
    const drawn = selector => [...document.querySelectorAll(`[role=tabpanel] ${selector}`)]
        .filter(each => each.checkVisibility() && each.complete !== false).length;
    window.opened = new Promise(done => addEventListener("pointerdown", () => {
        const start = performance.now();
        const check = () => Object.entries(wanted).every(([selector, count]) => drawn(selector) == count)
            ? done(performance.now() - start) : requestAnimationFrame(check);
        requestAnimationFrame(check);
    }, {once: true, capture: true}));
}"""


def open_view(page: Page, name: str) -> float:
    page.wait_for_timeout(500)
    page.evaluate(_WATCH, VIEWS[name])
    page.get_by_role("radio", name=name).click()
    return page.evaluate("window.opened")


if __name__ == "__main__":
    with warm_app() as (server, page):
        # The views are of finished runs, so first train this one and the one that stands beside it.
        for transforms in ("&rotation=15&shift_x=0.1&shift_y=0.1&zoom=0.1", ""):
            page.goto(f"{server.url}/{_RUN}{transforms}&tab=inside")
            page.get_by_text("Confusion matrix").wait_for()
        wait_until_idle(server)
        rounds = [{name: open_view(page, name) for name in VIEWS} for _ in range(5)]
    for name in VIEWS:
        first, *later = (each[name] for each in rounds)
        print(f"{name:18}first {first:4.0f} ms, then {statistics.median(later):4.0f} ms (at most 1,000)")
