"""Visits to a shared server, without a browser."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

from tests.tab import Tab, cookie_from, http, printed_links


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
