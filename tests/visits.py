"""Visits to a shared server, without a browser."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from models.room import codes
from tests.tab import Tab, cookie_from, http


def cookies(server):
    """The presenter's, and two guests'. The codes come from the server's store, which the test must share."""
    now = codes.current()
    queries = f"presenter={now.presenter}", f"join={now.join}", f"join={now.join}"
    return [cookie_from(f"{server.url}/?{query}") for query in queries]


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
