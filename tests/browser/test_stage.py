"""A presenter and the phones that follow, also behind nginx as the hosting guide sets it up."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from distributed import Security
from playwright.sync_api import expect

from models.lessons.course import LESSONS
from models.room import challenge, codes, votes
from tests.drawn import pictures_in, zipped
from tests.room.test_challenge import enter
from tests.server import ROOT, free_port, wait_until
from tests.slow_network import lagging
from tests.tab import http, printed_links
from tests.visits import assert_locked, complete, cookies, page_of

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
needs_nginx = pytest.mark.skipif(not NGINX and "CI" not in os.environ, reason="nginx is not installed")
pytestmark = [pytest.mark.filterwarnings("ignore:Unverified HTTPS"), pytest.mark.usefixtures("same_store")]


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
        assert (host.url, guest.url) == (url + "/room?tab=Room", url + "/room")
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


def test_a_warmed_lesson_plays_as_a_labelled_replay(shared):
    command = [sys.executable, "-m", "overfitlab", "warm", "--no-switches", "--lesson", "7"]
    count = len({*LESSONS[7].experiments(), *LESSONS[7].playground})
    assert f"{count} trained now and 0 cached" in subprocess.check_output(command, cwd=ROOT, text=True)
    presenter, guest, _ = cookies(shared)
    complete(page_of(shared, presenter, "present", "lesson=7&step=4", until="Replay of a finished run"))
    complete(page_of(shared, guest, "room", until="One seed"))
    assert "Next" not in complete(page_of(shared, guest, "present", until="")).text


def test_each_press_during_a_replay_is_one_step_on_a_slow_network(shared, new_page):
    with lagging(shared, 0.15) as url:
        host = new_page(f"{url}/present?lesson=0&presenter={codes.current().presenter}")
        host.get_by_role("button", name="Replay").click(timeout=90_000)
        expect(host.get_by_text("Replay of a finished run")).to_be_visible()
        host.get_by_test_id("stVegaLiteChart").first.hover()
        expect(host.get_by_test_id("stElementToolbar").first).to_be_hidden()
        for keys, step in ((["ArrowRight"], 2), (["PageDown"] * 3, 5), (["ArrowLeft"] * 2, 3)):
            for key in keys:
                host.keyboard.press(key)
            expect(host.get_by_text(f"{step} of 7", exact=True)).to_be_visible()
        host.get_by_role("button", name="Next").dblclick()
        expect(host.get_by_text("5 of 7", exact=True)).to_be_visible()
        host.wait_for_timeout(1000)  # for any step too many
        assert "step=5" in host.url
        host.close()


def long_names_give_way_to_the_scores(host, phone):
    challenge.start_round(before.number if (before := challenge.current()) else 0)
    enter("W " * 9 + "WW", 0.81, 0.725)
    enter("\N{FULLWIDTH LATIN CAPITAL LETTER M}" * 20, 0.79, 0.743)
    challenge.reveal(challenge.current().number)
    for page in (host, phone):
        for score in ("81%", "79%", "72.5%", "74.3%"):
            shown = page.get_by_test_id("stColumn").first.get_by_text(score, exact=True)
            expect(shown).to_be_in_viewport(ratio=1)
    assert host.get_by_test_id("stMain").evaluate("main => main.scrollHeight <= main.clientHeight")
    host.mouse.move(400, 400)
    expect(host.get_by_test_id("stElementToolbar")).to_be_hidden()


def test_a_phone_follows_from_the_code_to_the_vote_the_challenge_and_a_new_code(shared, new_page):
    lesson, now = LESSONS[7], codes.current()
    votes.clear(votes.current().audience)
    address = f"{shared.url}/present?lesson=7&step=2&presenter={now.presenter}"
    host = new_page(address, viewport={"width": 1280, "height": 720})
    phone = new_page(f"{shared.url}/?join={now.join}", viewport={"width": 390, "height": 844})
    option = phone.get_by_role("button", name=lesson.options[0])
    expect(option).to_be_enabled()
    host.get_by_role("button", name="Go to").click()
    expect(host.get_by_role("button", name="Stop presenting")).to_be_in_viewport(ratio=1)
    host.get_by_role("button", name="The challenge").click()
    expect(phone.get_by_role("heading", name="The challenge")).to_be_visible()
    long_names_give_way_to_the_scores(host, phone)
    host.get_by_role("tab", name="Room").click()
    expect(phone.get_by_text("The last challenge")).to_be_visible()
    host.go_back()
    host.go_back()
    expect(option).to_be_enabled()
    for label, step, heading in (
        ("Next", 3, "The room’s vote"),
        ("Next", 4, "What happens"),
        ("Back", 3, "The room’s vote"),
        ("Back", 2, "Predict"),
    ):
        host.get_by_role("button", name=label).click()
        expect(host.get_by_text(re.compile(rf"^{step} of \d+$"))).to_be_visible()
        expect(phone.get_by_text(f"Following the presenter. {heading}")).to_be_visible()
    expect(option).to_be_disabled()
    codes.renew(join=True)
    expect(phone.get_by_text("The code was replaced")).to_be_visible()
    phone.get_by_label("Join code").fill(codes.current().join)
    phone.get_by_role("button", name="Join").click()
    expect(phone.get_by_text("Following the presenter")).to_be_visible()
