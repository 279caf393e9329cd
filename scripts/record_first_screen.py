"""Record the README's animation: a real training of the opening scene, then the Augmentation switch.

python -m scripts.record_first_screen
"""

import base64
import io
import time
from typing import Any

from PIL import Image

from benchmarks.browser import warm_app
from tests.server import ROOT

_FRAME_SECONDS = 0.2
_WIDTH = 1100


def main() -> None:
    shown: list[tuple[float, str]] = []
    with warm_app() as (_, page):
        devtools = page.context.new_cdp_session(page)

        def keep(frame: dict[str, Any]) -> None:
            shown.append((time.monotonic(), frame["data"]))
            devtools.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})

        devtools.on("Page.screencastFrame", keep)
        page.get_by_role("button", name="Retrain live").click()
        page.mouse.move(0, 0)
        page.get_by_role("button", name="Stop").wait_for()
        devtools.send("Page.startScreencast", {"quality": 95, "format": "jpeg", "maxWidth": _WIDTH})
        page.get_by_text("Trained on").wait_for()
        page.wait_for_timeout(2500)
        page.get_by_text("Augmentation", exact=True).first.click()
        page.locator(".changes").wait_for()
        page.wait_for_timeout(3500)
        ended = time.monotonic()

    frames, now = [], shown[0][0]
    while now < ended:
        data = next(data for at, data in reversed(shown) if at <= now)
        frames.append(Image.open(io.BytesIO(base64.b64decode(data))))
        now += _FRAME_SECONDS
    frames[0].save(
        ROOT / "docs/images/playground.webp",
        save_all=True,
        append_images=frames[1:],
        duration=round(1000 * _FRAME_SECONDS),
        quality=60,
    )


if __name__ == "__main__":
    main()
