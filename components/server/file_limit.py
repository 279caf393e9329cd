"""Room for a room's connections. Each is an open file, and a phone's browser holds up to seven."""

import contextlib
import sys

_WANTED = 10_240  # the most that every macOS allows; its default is 256


def raise_file_limit() -> None:
    """As far as the hard limit lets us. Windows does not count sockets as files."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _WANTED if hard == resource.RLIM_INFINITY else min(_WANTED, hard)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            with contextlib.suppress(OSError, ValueError):  # a sandbox may refuse
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
