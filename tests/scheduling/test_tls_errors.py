import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Security
from tornado.iostream import SSLIOStream

from models.scheduling.tls_errors import isolate_tls_errors


def connected(security):
    server = security.get_listen_args("scheduler")["ssl_context"]
    client = security.get_connection_args("worker")["ssl_context"]
    near, far = socket.socketpair()
    with ThreadPoolExecutor() as pool:
        far = pool.submit(client.wrap_socket, far)
        return server.wrap_socket(near, server_side=True), far.result()


def test_a_peer_that_has_gone_does_not_break_the_other_connections():
    async def read_after_a_failed_write():
        security = Security.temporary()
        (broken, gone), (healthy, peer) = connected(security), connected(security)
        stream = SSLIOStream(healthy)
        await stream.wait_for_handshake()
        gone.close()
        with broken, pytest.raises(OSError):
            broken.send(b"anybody there?")
        reading = stream.read_bytes(5)
        with peer:
            peer.send(b"hello")
            return await reading

    isolate_tls_errors()
    assert asyncio.run(read_after_a_failed_write()) == b"hello"
