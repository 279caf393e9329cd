"""The offer to download a full public data set. A download carries on while people use other pages."""

import threading
from collections.abc import Callable

import streamlit as st

from components.session.visitor import current_visitor
from components.text import show_error
from models.data.fetching import fetch
from models.data.public import PUBLIC, stored_path
from models.errors import InputError


class _Download(threading.Thread):
    def __init__(self, dataset: str) -> None:
        super().__init__(daemon=True)
        self.dataset, self.share, self.stopped = dataset, 0.0, False
        self.error: InputError | None = None

    def run(self) -> None:
        try:
            fetch(self.dataset, self._advance)
        except InputError as error:
            self.error = error

    def _advance(self, done: int, total: int) -> None:
        if self.stopped:
            raise InputError("The download was stopped.")
        self.share = done / total


_downloads: dict[str, _Download] = {}  # shared by everyone who has the app open


def offer_download(name: str, *, on_ready: Callable[[str], None] | None = None) -> bool:
    """Whether the data set is ready. If it is not, this shows a button that fetches it and reruns the page.

    `on_ready` is given the name when a download ends on this page.
    """
    if name not in PUBLIC or stored_path(name).exists():
        return True
    public, latest = PUBLIC[name], _downloads.get(name)
    if latest and latest.is_alive():
        _watch(latest, on_ready)
    elif current_visitor().is_host:
        label = f"Download {public.title} ({public.megabytes} MB)"
        st.button(label, icon=":material/download:", key=f"download-{name}", on_click=_start, args=(name,))
        if latest and latest.error:
            show_error(latest.error)
    else:
        st.caption(f"{public.title} is not on this server. Only the presenter can download it.")
    return False


def _start(name: str) -> None:
    _stop(name)
    _downloads[name] = _Download(name)
    _downloads[name].start()


def _stop(name: str) -> None:
    if download := _downloads.pop(name, None):
        download.stopped = True


@st.fragment(run_every=0.5)
def _watch(download: _Download, on_ready: Callable[[str], None] | None) -> None:
    name, public, is_host = download.dataset, PUBLIC[download.dataset], current_visitor().is_host
    if download.stopped or not download.is_alive():
        if on_ready and is_host and stored_path(name).exists():
            on_ready(name)
        st.rerun()
    amount = f"{download.share * public.megabytes:.0f} of {public.megabytes} MB"
    st.progress(download.share, f"{public.title}: {amount if download.share < 1 else 'converting…'}")
    if is_host:
        st.button("Stop", icon=":material/stop:", key=f"stop-{name}", on_click=_stop, args=(name,))
