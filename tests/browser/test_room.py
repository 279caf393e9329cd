"""What guests may do on a shared server, and the challenge."""

import asyncio
import socket
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from models.data import catalog
from models.lessons.course import LESSONS
from models.room import caps, challenge, codes, votes
from models.storage import cache
from tests.server import ROOT, Server, wait_until
from tests.tab import Tab, http, printed_links
from tests.visits import assert_locked, complete, cookies, page_of

pytestmark = pytest.mark.usefixtures("same_store")


def test_guests_uploads_and_runs_are_capped(shared):
    presenter, guest, _ = cookies(shared)
    token = http("GET", shared.url + "/_stcore/health").cookies["_streamlit_xsrf"]
    headers = {"Cookie": f"{guest}; _streamlit_xsrf={token}", "X-Xsrftoken": token}
    long_run = "v=1&dataset=digits&train_size=2000&epochs=2000"

    async def visit():
        async with Tab(shared.url, guest) as tab:
            await tab.open("", long_run, until="guest’s may take")
            path, file = f"/_stcore/upload_file/{tab.session}/", {"a": ("a", bytes(40 * 2**20))}
            for name in "ab":
                assert http("PUT", shared.url + path + name, files=file, headers=headers).status_code == 204
            for megabytes, cap in ((40, caps.UPLOAD_MEGABYTES), (51, caps.FILE_MEGABYTES)):
                connection = HTTPConnection("127.0.0.1", shared.port, timeout=60)
                connection.request("PUT", path + "c", headers=headers | {"Content-Length": megabytes * 2**20})
                reply = connection.getresponse()
                assert reply.status == 413 and f" {cap} MB" in reply.read().decode()
                connection.close()
        await page_of(shared, presenter, "", long_run, until="This will take")

    complete(visit())


def test_the_challenge_hides_its_test_scores_until_the_end_and_outlives_the_server(shared, tmp_path):
    presenter, first, second = cookies(shared)

    async def take_part(cookie, name, epochs):
        async with Tab(shared.url, cookie) as tab:
            await tab.open("challenge", until="Your name")
            tab.fill("text_input", "Your name", string_value=name)
            await tab.use("button", "Take part", until="Train and enter")
            tab.fill("slider", "Epochs", string_array_value={"data": [epochs]})
            await tab.use("button", "Train and enter", until="even if you leave|Entered")
        await asyncio.to_thread(
            wait_until, lambda: name in [each.name for each in challenge.current().standings()]
        )
        async with Tab(shared.url, cookie) as tab:
            await tab.open("challenge", until="Entered")
            assert "Reveal" not in tab.text and "New round" not in tab.text
            assert str(challenge.current().seed) not in str(tab.elements)
            await tab.open("", "v=1&dataset=fashion&epochs=1", until="keeps the test score hidden")

    async def play():
        async with Tab(shared.url, presenter) as host:
            await host.open("challenge", until="Start a (new )?round")
            await host.use("button", "Start a", until="No entries yet")
            await asyncio.gather(take_part(first, "*one*", "5"), take_part(second, "two", "10"))
            await host.until("Entries: 2")
            await host.until(lambda: "two" in str(host.widgets("button_group")))
            await host.use("button", "Reveal", until="Choosing the best of 2 entries")

    async def vote_and_clear():
        async with Tab(shared.url, second) as phone:
            await phone.open("room", until=r"\*\*C\*\*")
            await phone.use("button", "**C**", until="You voted C")
            votes.clear(votes.current().audience)
            await phone.until(lambda: "You voted" not in phone.text)

    async def predict():
        """The lesson's own page gives the answer away, so only the first prediction there is a vote."""
        async with Tab(shared.url, first) as tab:
            await tab.open("learn", "lesson=1", until="Your prediction")
            for option in LESSONS[1].options[1:]:
                await tab.use("radio", "Your prediction", until="Take away", string_value=option)

    complete(play())
    complete(page_of(shared, presenter, "present", "lesson=1&step=2", until="Vote on your phone"))
    complete(vote_and_clear())
    complete(predict())
    now = challenge.current()
    for entry in now.entries:
        run = cache.find(now.experiment(entry.choices), catalog.load("fashion").digest, cache.known_engines())
        assert (entry.validation, entry.test) == pytest.approx((run.outcome.val_accuracy, run.test_accuracy))

    # Plain Streamlit, from another folder, on every interface. Its cluster is a port that nothing listens on.
    launch = "import sys, streamlit.web.cli as c; c.main(['run', sys.argv[1], '--server.address=0.0.0.0', "
    launch += "'--server.headless=true', '--server.port=' + sys.argv[3]])"
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        cluster = {"OVERFITLAB_CLUSTER": f"tcp://127.0.0.1:{unused.getsockname()[1]}"}
        queries = [f"presenter={codes.current().presenter}", f"join={codes.current().join}"]
        command = sys.executable, "-c", launch, ROOT / "app.py"
        with Server(shared.home.parent, command=command, cwd=tmp_path, **cluster) as again:
            assert [urlsplit(each).query for each in printed_links(again)] == queries
            assert_locked(again.url)
            assert "External URL" not in again.log.read_text("utf-8")
            winners = [each.entry.test for each in now.standings() if each.place == 1]
            complete(page_of(again, presenter, "challenge", until=f"{sum(winners) / len(winners):.1%}"))
            complete(page_of(again, first, "room", until=r"Your best had|one\\\*\*\* won"))
            complete(page_of(again, presenter, "present", "lesson=1&step=3", until=r"\*\*B\*\*.*1 vote"))
            again.process.kill()
