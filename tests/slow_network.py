"""A relay that delays everything between a browser and a local server, websockets and downloads alike."""

import contextlib
import socket
import socketserver
import threading
import time


@contextlib.contextmanager
def lagging(server, seconds):
    """Gives the address at which whatever is sent either way arrives `seconds` late."""

    def pass_on(source, target):
        with contextlib.suppress(OSError):
            while source.recv(1, socket.MSG_PEEK):
                time.sleep(seconds)
                target.sendall(source.recv(2**24))
            target.shutdown(socket.SHUT_WR)

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", server.port)) as upstream:
                threading.Thread(target=pass_on, args=(self.request, upstream), daemon=True).start()
                pass_on(upstream, self.request)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{relay.server_address[1]}"
        finally:
            relay.shutdown()
