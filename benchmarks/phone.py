"""A tab that also holds what a browser holds: the HTTP connections that fetched the page."""

import asyncio
import re
import time
from http.client import HTTPConnection
from typing import Self
from urllib.parse import urljoin, urlsplit

from tests.tab import Tab

CONNECTIONS = 6  # a browser's most for one server


class Phone(Tab):
    async def __aenter__(self) -> Self:
        started, server = time.perf_counter(), urlsplit(self.url).netloc
        self._connections = [HTTPConnection(server, timeout=60) for _ in range(CONNECTIONS)]
        page = await asyncio.to_thread(self._fetch, self._connections[0], ["/"])
        files = [urljoin("/", each) for each in re.findall(r'(?:src|href)="(\./[^"]+)"', page.decode())]
        await asyncio.gather(
            *(
                asyncio.to_thread(self._fetch, connection, [*files[number::CONNECTIONS], "/_stcore/health"])
                for number, connection in enumerate(self._connections)
            )
        )
        self.loading_seconds = time.perf_counter() - started
        await super().__aenter__()
        return self

    async def __aexit__(self, *_: object) -> None:
        for connection in self._connections:
            connection.close()
        await super().__aexit__()

    def _fetch(self, connection: HTTPConnection, paths: list[str]) -> bytes:
        """Gives the last one's body."""
        for path in paths:
            try:
                response = self._get(connection, path)
            except ConnectionError:  # the server closed it while it was idle, so a browser opens another
                connection.close()
                response = self._get(connection, path)
        return response

    def _get(self, connection: HTTPConnection, path: str) -> bytes:
        connection.request("GET", path, headers=self.headers)
        response = connection.getresponse()
        assert response.status == 200, f"{path} gave {response.status}"
        return response.read()
