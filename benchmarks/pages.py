"""Every place and tab, from a click until it is drawn: on its first visit, and on the next.

The usual experiment has 500 images and 60 epochs, and the large one ten times as many of each. Each is
trained beforehand, on a server of its own.
"""

import tempfile
import time
from typing import Any

from playwright.sync_api import Page

from benchmarks.browser import chromium, wait_until_idle
from tests.server import Server
from tests.walk import go_to

_CURVE = ".mark-line.role-mark path"
# What is clicked, by its role and name, and the last thing that it draws. A place keeps its last tab, so each
# round ends its visit on the first.
VIEWS = [
    ("place", "Course", "text=Signal and noise"),
    ("place", "Playground", _CURVE),
    ("tab", "Look inside", "text=One seed, with the weights"),
    ("tab", "Take it home", "text=History (CSV)"),
    ("tab", "The network", "text=Layers as a table"),
    ("place", "Augment", 'img[alt^="Draw 16"]'),
    ("place", "Fix my model", 'img[alt^="Samples of"]'),
    ("tab", "Your curves", "text=Is my network overfitting?"),
    ("tab", "Your photos", 'img[alt^="Samples of"]'),
    ("place", "Compare", "text=Kept runs ("),
    ("radio", "Sweep", "text=This will take"),
    ("radio", "Remedies", "text=Make a guess"),
    ("radio", "Kept runs", "text=Kept runs ("),
    ("place", "Teach", "text=Before the talk"),
    ("tab", "Room", "text=Only this computer"),
    ("tab", "Challenge", "text=Start a round"),
    ("tab", "Present", "text=Before the talk"),
]


def visit(server: Server, page: Page, role: Any, name: str, last: str) -> float:
    wait_until_idle(server)
    started = time.perf_counter()
    if role == "place":
        go_to(page, name)
    else:
        page.get_by_role(role, name=name).click()
    page.locator(last).first.wait_for(state="attached")
    return time.perf_counter() - started


def two_rounds(scale: int) -> list[list[float]]:
    link = f"/?v=1&depth=0&dense_width=16&batch_size=250&train_size={500 * scale}&epochs={60 * scale}"
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server, chromium() as page:
        page.goto(server.url + link)
        page.get_by_text("Trained on").wait_for()
        return [[visit(server, page, *view) for view in VIEWS] for _ in range(2)]


if __name__ == "__main__":
    rounds = [*two_rounds(1), *two_rounds(10)]
    print("| View | Usual, first | Again | Ten times, first | Again |")
    for (_, title, _), *times in zip(VIEWS, *rounds, strict=True):
        print(f"| {title} |", *(f"{each:.2f} |" for each in times))
