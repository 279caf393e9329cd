"""Whether this server is shared, the links that lead to it, and what it prints when it starts."""

import os
import secrets
import threading
import webbrowser
from collections import Counter

import segno
import streamlit as st

from models.home import HOST
from models.room import codes
from models.scheduling.addresses import is_loopback, local_addresses

_EVERY_INTERFACE = (None, "", "0.0.0.0", "::")

# Stands in for the presenter's key, once: other users of a machine can read a browser's command line.
tickets: set[str] = set()
open_tabs: Counter[str] = Counter()  # of each visitor; the gate keeps count


def guests_here() -> int:
    return len([visitor for visitor, tabs in list(open_tabs.items()) if tabs and visitor != HOST])


def is_shared() -> bool:
    """Listening beyond this machine is sharing, however the server was started."""
    asked = os.environ.get("OVERFITLAB_SHARE") or public_url()
    return bool(asked) or not is_loopback(st.get_option("server.address"))


def public_url() -> str:
    """Where a reverse proxy offers the app, if one does."""
    return os.environ.get("OVERFITLAB_URL", "").rstrip("/")


def guest_addresses() -> list[str]:
    """Where guests may find the app, the likeliest first. Empty while this machine is on no network."""
    if public_url():
        return [public_url() + "/"]
    address = st.get_option("server.address")
    return [_url(each) for each in (local_addresses() if address in _EVERY_INTERFACE else [address])]


def join_link(address: str) -> str:
    return f"{address}room?join={codes.current().join}"


def announce() -> None:
    """Print the links, and open a browser unless the server is headless."""
    address = st.get_option("server.address")
    own = _url("127.0.0.1" if address in _EVERY_INTERFACE else address)
    if is_shared():
        own = public_url() + "/" if public_url() else own
        print(
            f"\nPresenter link (keep it off the projector): {own}room?presenter={codes.current().presenter}"
        )
        _invite()
        tickets.add(ticket := secrets.token_hex(16))
        own += f"room?presenter={ticket}"
    else:
        print(f"\nOverfit Lab is at {own}")
    print("Ctrl-C stops it.", flush=True)
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=(own,), daemon=True).start()


def _invite() -> None:
    links = [join_link(address) for address in guest_addresses()]
    if not links:
        print("This computer is on no network yet. Once it is, Teach → Room shows the join link.")
        links = [join_link(_url("127.0.0.1"))]
    print(f"Join link for guests: {links[0]}", *(f"  or {link}" for link in links[1:]), sep="\n")
    try:
        segno.make(links[0]).terminal(compact=True, border=2)
    except UnicodeEncodeError:
        print("Teach → Room shows it as a QR code.")


def _url(host: str) -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    path = f"{st.get_option('server.baseUrlPath').strip('/')}/".lstrip("/")
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}/{path}"
