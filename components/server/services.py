"""The one runner that every page and visitor shares."""

import asyncio
import os
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from components.server.file_limit import raise_file_limit
from components.server.internals import patch_streamlit
from components.server.sharing import announce
from models.config.scene import precompiled
from models.room.caps import overrun
from models.scheduling.runner import Runner

_lock = threading.Lock()
_runner: Runner | None = None


def runner() -> Runner:
    global _runner
    with _lock:
        if _runner is None:
            _runner = Runner(os.environ.get("OVERFITLAB_CLUSTER", ""), precompiled(), overrun)
        return _runner


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """The workers start with the server, and end with it."""
    patch_streamlit()
    raise_file_limit()
    started = runner()
    try:
        announce()
        yield
    finally:
        await asyncio.to_thread(started.close)
