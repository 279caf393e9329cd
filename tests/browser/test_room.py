"""A shared server behind nginx, set up as the hosting guide says, with a presenter and guests."""

import asyncio
import os
import re
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from distributed import Security
from playwright.sync_api import expect

from models.data import catalog
from models.lessons.course import LESSONS
from models.room import caps, challenge, votes
from models.storage import cache
from tests.drawn import pictures_in, zipped
from tests.server import ROOT, Server, free_port, wait_until
from tests.tab import Tab, cookie_from, http, printed_links

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
needs_nginx = pytest.mark.skipif(not NGINX and "CI" not in os.environ, reason="nginx is not installed")
pytestmark = pytest.mark.filterwarnings("ignore:Unverified HTTPS")


@contextmanager
def nginx(folder, port, server):
    site = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text("utf-8"), re.S)[1]
    self_signed = Security.temporary()
    (folder / "fullchain.pem").write_text(self_signed.tls_client_cert)
    (folder / "privkey.pem").write_text(self_signed.tls_client_key)
    for theirs, ours in {
        "443": f"127.0.0.1:{port}",
        ":8501": f":{server.port}",
        "/etc/ssl/lab": folder,
    }.items():
        assert site.count(theirs)
        site = re.sub(rf"{theirs}\b", str(ours), site)
    scratch = "".join(
        f"{each}_temp_path {each};" for each in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    settings = f"daemon off; master_process off; pid pid; events {{}} http {{ {scratch} {site} }}"
    (folder / "nginx.conf").write_text(settings)
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "errors"]) as process:
        try:
            wait_until((folder / "pid").exists, 20)
            yield f"https://127.0.0.1:{port}"
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def proxy_port():
    return free_port()


@pytest.fixture(scope="module")
def shared(tmp_path_factory, proxy_port):
    with Server(tmp_path_factory.mktemp("shared"), "--url", f"https://127.0.0.1:{proxy_port}") as server:
        yield server


@pytest.fixture(autouse=True)
def same_store(home, shared, monkeypatch):
    monkeypatch.setenv("OVERFITLAB_HOME", str(shared.home))


def cookies(server):
    """The presenter's, and two guests'."""
    presenter, join = (f"{server.url}/?{urlsplit(link).query}" for link in printed_links(server))
    return [cookie_from(link) for link in (presenter, join, join)]


def complete(coroutine):
    """In a thread of its own, since Playwright keeps an event loop running in this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


async def page_of(server, cookie, page, query="", *, until):
    async with Tab(server.url, cookie) as tab:
        await tab.open(page, query, until=until)
        return tab


def assert_locked(url):
    paths = [
        "/",
        "/data",
        "/room?join=aaaa-aaaa-aaaa-aaaa",
        "/favicon.png",
        "/media/a.png",
        "/_stcore/metrics",
    ]
    replies = [http("GET", url + path, verify=False) for path in paths]
    replies.append(http("PUT", url + "/_stcore/upload_file/a/b", files={"a": b"a"}, verify=False))
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    upgrade["Sec-WebSocket-Key"] = "A" * 22 + "=="
    replies.append(http("GET", url + "/_stcore/stream", headers=upgrade, verify=False))
    assert {reply.status_code for reply in replies} == {403}


@needs_nginx
def test_an_unshared_app_refuses_everyone_who_comes_through_the_proxy(server, tmp_path):
    with nginx(tmp_path, free_port(), server) as url:
        assert_locked(url)
        assert "--share" in http("GET", url, headers={"Host": "localhost"}, verify=False).text
    assert http("GET", server.url).status_code == 200


@needs_nginx
def test_a_guest_joins_votes_and_uploads_through_the_proxy(shared, proxy_port, browser, tmp_path):
    (presenter, join), lesson = printed_links(shared), LESSONS[1]
    screen, phone = ({"width": width, "height": 720} for width in (1280, 390))
    with (
        nginx(tmp_path, proxy_port, shared) as url,
        browser.new_page(ignore_https_errors=True, viewport=screen) as host,
        browser.new_page(ignore_https_errors=True, viewport=phone) as guest,
    ):
        assert_locked(url)
        assert_locked(shared.url)
        for page in (host, guest):
            page.set_default_timeout(90_000)
        host.goto(presenter)
        expect(host.get_by_alt_text("QR code")).to_be_visible()
        guest.goto(url + "/room")
        guest.get_by_label("Join code").fill(join.partition("=")[2])
        guest.get_by_role("button", name="Join").click()
        expect(host.get_by_text("Guests here: 1")).to_be_visible()
        assert host.url == guest.url == url + "/room"
        assert all(each["secure"] for each in guest.context.cookies() if "overfitlab" in each["name"])

        host.get_by_role("button", name="Start presenting").click()
        host.get_by_role("button", name=lesson.title).click()
        expect(host.get_by_text(lesson.summary)).to_be_visible()
        host.get_by_role("button", name="Next").click()
        guest.get_by_role("button", name=lesson.options[1]).click()
        expect(host.get_by_text("1 vote so far")).to_be_visible()
        host.keyboard.press("ArrowRight")
        for page in (host, guest):
            expect(page.get_by_text(re.compile(rf"{lesson.options[1]}\s+1 vote \(100%\)"))).to_be_visible()
        host.keyboard.press("PageDown")
        expect(host.get_by_text("of 1 predicted it")).to_be_visible()
        assert host.get_by_test_id("stMain").evaluate("main => main.scrollHeight <= main.clientHeight")
        host.keyboard.press("PageUp")
        expect(host.get_by_text("The room’s vote")).to_be_visible()

        guest.goto(url + "/data")
        mine = {
            "name": "my pets.zip",
            "mimeType": "application/zip",
            "buffer": zipped(pictures_in("cat", "dog")),
        }
        guest.locator("input[type=file]").set_input_files(mine)
        guest.get_by_role("button", name="Import").click()
        expect(guest.get_by_text("Imported from my pets.zip")).to_be_visible()
        own = "; ".join(f"{each['name']}={each['value']}" for each in guest.context.cookies())
    pages = [complete(page_of(shared, each, "data", until="Import")) for each in (own, *cookies(shared))]
    assert ["my pets" in page.widgets("selectbox")[0].options for page in pages] == [
        True,
        False,
        False,
        False,
    ]
    assert ["Download" in page.text for page in pages] == [False, True, False, False]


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


def test_a_warmed_lesson_plays_as_a_labelled_replay(shared):
    command = [sys.executable, "-m", "overfitlab", "warm", "--no-switches", "--lesson", "7"]
    count = len({*LESSONS[7].experiments(), *LESSONS[7].playground})
    assert f"{count} trained now and 0 cached" in subprocess.check_output(command, cwd=ROOT, text=True)
    presenter, guest, _ = cookies(shared)
    complete(page_of(shared, presenter, "present", "lesson=7&step=4", until="Replay of a finished run"))
    complete(page_of(shared, guest, "room", until="One seed"))
    assert "Next" not in complete(page_of(shared, guest, "present", until="")).text


def test_the_challenge_is_sealed_until_the_presenter_opens_it_and_outlives_the_server(shared, tmp_path):
    presenter, first, second = cookies(shared)

    async def take_part(cookie, name, epochs):
        async with Tab(shared.url, cookie) as tab:
            await tab.open("challenge", until="Your name")
            tab.fill("text_input", "Your name", string_value=name)
            await tab.use("button", "Take part", until="Train and enter")
            tab.fill("slider", "Epochs", string_array_value={"data": [epochs]})
            await tab.use("button", "Train and enter", until="Entered")
            assert "Unseal" not in tab.text and "New round" not in tab.text
            assert str(challenge.current().seed) not in str(tab.elements)
            await tab.open("", "v=1&dataset=fashion&epochs=1", until="keeps these test images sealed")

    async def play():
        async with Tab(shared.url, presenter) as host:
            await host.open("challenge", until="Start a round")
            await host.use("button", "Start a round", until="No entries yet")
            await asyncio.gather(take_part(first, "*one*", "5"), take_part(second, "two", "10"))
            await host.until("Entries: 2")
            await host.use("button", "Unseal", until="Choosing the best of 2 entries")

    async def predict():
        """The lesson's own page gives the answer away, so only the first prediction there is a vote."""
        async with Tab(shared.url, first) as tab:
            await tab.open("learn", "lesson=1", until="Your prediction")
            for option in LESSONS[1].options[1:]:
                await tab.use("radio", "Your prediction", until="Take away", string_value=option)

    complete(play())
    complete(page_of(shared, presenter, "present", "lesson=1&step=2", until="Vote on your phone"))
    votes.clear()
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
        command = sys.executable, "-c", launch, ROOT / "app.py"
        with Server(shared.home.parent, command=command, cwd=tmp_path, **cluster) as again:
            assert [urlsplit(each).query for each in printed_links(again)] == [
                urlsplit(each).query for each in printed_links(shared)
            ]
            assert_locked(again.url)
            assert "External URL" not in again.log.read_text("utf-8")
            winners = [each.entry.test for each in now.standings() if each.place == 1]
            complete(page_of(again, first, "challenge", until=f"{sum(winners) / len(winners):.1%}"))
            complete(page_of(again, presenter, "present", "lesson=1&step=3", until=r"\*\*B\*\*.*1 vote"))
            again.process.kill()
