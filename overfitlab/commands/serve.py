"""Start the app."""

import argparse
import contextlib
import os
from urllib.parse import urlsplit

from models.errors import InputError
from models.room import codes
from overfitlab import ROOT


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, metavar="N", help="Default: 8501, or the next free port.")
    parser.add_argument("--no-browser", action="store_true", help="Do not open a browser.")
    parser.add_argument("--cluster", metavar="ADDRESS", help="Train on this Dask scheduler's workers.")
    room = parser.add_argument_group("sharing")
    room.add_argument("--share", action="store_true", help="Let in whoever has the join code.")
    room.add_argument("--url", help="Share through a reverse proxy, which offers the app at this address.")
    room.add_argument(
        "--address",
        metavar="IP",
        help="Listen on this address. Default: all with --share, and 127.0.0.1 without it or with --url.",
    )
    room.add_argument(
        "--new-codes", action="store_true", help="Replace the join code and the presenter's key."
    )


def run(arguments: argparse.Namespace) -> None:
    """The same as `streamlit run app.py`, which finds its settings in `.streamlit` beside the app."""
    if arguments.port is not None and not 0 <= arguments.port < 2**16:
        raise InputError(f"The port must be from 0 to 65535, not {arguments.port}.")
    options = {
        "port": arguments.port,
        "headless": arguments.no_browser or None,
        "address": arguments.address or ("0.0.0.0" if arguments.share and not arguments.url else None),
        "baseUrlPath": _base_path(arguments.url) if arguments.url else None,
    }
    environment = {"CLUSTER": arguments.cluster, "SHARE": arguments.share and "1", "URL": arguments.url}
    os.environ.update({f"OVERFITLAB_{name}": value for name, value in environment.items() if value})
    if arguments.new_codes:
        codes.renew(join=True, presenter=True)
    elif arguments.share or arguments.url:
        codes.current()  # so that a damaged or read-only store is reported before the server starts

    import click
    from streamlit.web.cli import main

    flags = [f"--server.{name}={value}" for name, value in options.items() if value is not None]
    with contextlib.suppress(click.Abort):  # Ctrl-C
        main(["run", str(ROOT / "app.py"), *flags], prog_name="overfitlab", standalone_mode=False)


def _base_path(url: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and not parts.query and not parts.fragment:
            return parts.path.strip("/")
    except ValueError:
        pass
    raise InputError(f"--url must be an address such as https://lab.example.org, not {url[:80]!r}.")
