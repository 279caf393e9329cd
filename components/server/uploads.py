"""The cap on guests' uploads, which Streamlit holds in memory until their tab has closed."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from starlette.requests import HTTPConnection

from components.server.internals import is_connected, upload_sizes
from models.room import caps

_MEGABYTE = 2**20
_FORM_BYTES = 2000  # what a browser wraps round a file


class Uploads:
    def __init__(self) -> None:
        self._owners: dict[str, str] = {}  # session → guest
        self._on_the_way: Counter[str] = Counter()  # guest → bytes

    @contextmanager
    def arriving(self, guest: str, request: HTTPConnection) -> Iterator[str]:
        """Gives the reason to refuse this upload, if there is one, before any of it is read."""
        length, session = request.headers.get("content-length", ""), request.scope["path"].split("/")[-2]
        size = int(length) if length.isdecimal() and "transfer-encoding" not in request.headers else None
        if size is None or size > caps.FILE_MEGABYTES * _MEGABYTE + _FORM_BYTES:
            yield f"A guest may upload files of up to {caps.FILE_MEGABYTES} MB."
            return
        if is_connected(session):
            self._owners.setdefault(session, guest)
        self._on_the_way[guest] += size
        try:
            yield self._excess(guest)
        finally:
            self._on_the_way[guest] -= size

    def _excess(self, guest: str) -> str:
        held, files = self._on_the_way.copy(), Counter[str]()
        for session, sizes in upload_sizes().items():
            if owner := self._owners.get(session):
                held[owner] += sum(sizes)
                files[owner] += len(sizes)
        if held[guest] > caps.UPLOAD_MEGABYTES * _MEGABYTE or files[guest] >= caps.UPLOAD_FILES:
            return f"A guest may upload {caps.UPLOAD_MEGABYTES} MB or {caps.UPLOAD_FILES:,} files at a time."
        if held.total() > caps.ALL_UPLOADS_MEGABYTES * _MEGABYTE:
            return "Too many guests are uploading at once. Try again in a few minutes."
        return ""
