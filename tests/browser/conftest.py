"""Two real servers, one of them shared with a room, and one real Chromium for all the browser tests."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.server import Server, free_port

expect.set_options(timeout=60_000)
ONE_WORKER = {"OVERFITLAB_WORKERS": "1"}  # the tests already use both cores


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), **ONE_WORKER) as started:
        yield started


@pytest.fixture(scope="session")
def proxy_port():
    return free_port()


@pytest.fixture(scope="session")
def shared(tmp_path_factory, proxy_port):
    with Server(
        tmp_path_factory.mktemp("shared"), "--url", f"https://127.0.0.1:{proxy_port}", **ONE_WORKER
    ) as server:
        yield server


@pytest.fixture
def same_store(home, shared, monkeypatch):
    """The test reads and writes the shared server's store."""
    monkeypatch.setenv("OVERFITLAB_HOME", str(shared.home))


@pytest.fixture(scope="module")  # Playwright holds the thread's event loop, which other tests need
def browser():
    """Chromium from the PATH, or else the one that `playwright install chromium` fetched."""
    path = shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def new_page(browser):
    """Opens a page as a new visitor. The test fails on a script error or a request to another host."""
    contexts, faults = [], []

    def check_host(request):
        if request.url.startswith("http") and not request.url.startswith("http://127.0.0.1:"):
            faults.append(request.url)

    def open_page(url, **options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", check_host)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        faults += [
            text for page in context.pages for text in page.get_by_test_id("stException").all_inner_texts()
        ]
        context.close()
    assert not faults


@pytest.fixture
def visit(server, new_page):
    """`visit("/augment")` opens that path of the unshared server."""
    return lambda path="/", **options: new_page(server.url + path, **options)
