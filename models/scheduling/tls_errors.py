"""Keeps one broken TLS connection from closing the healthy ones.

After a write to a peer that has gone, Python 3.14 leaves the error in OpenSSL's queue for that thread, and
then raises it on every other connection. Dask serves all its connections from one thread, so it would drop
healthy workers, even as it starts.

This file is also a `--preload` for `dask scheduler`, so it imports nothing of ours.
"""

import functools
import ssl
from collections.abc import Callable
from typing import Any

from tornado.iostream import SSLIOStream


def dask_setup(_: object) -> None:
    isolate_tls_errors()


@functools.cache
def isolate_tls_errors() -> None:
    """For the whole process."""
    context, buffer = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.MemoryBIO()

    def with_empty_queue(method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            context.wrap_bio(buffer, buffer, server_side=True)  # making a connection empties the queue
            return method(*arguments)

        return call

    for name in ("read_from_fd", "write_to_fd"):
        setattr(SSLIOStream, name, with_empty_queue(getattr(SSLIOStream, name)))
