"""Navigation and start-up."""

from pathlib import Path

import pandas  # noqa: F401  Altair fails if it meets pandas half-imported by another visitor's first page.
import streamlit as st
from starlette.middleware import Middleware

from components.server.gate import Gate
from components.server.services import lifespan
from components.session.address import imply
from components.session.visitor import current_visitor
from components.teach import stage

ROOT = Path(__file__).parent

PLACES = {
    "playground": ("Playground", "tune"),
    "learn": ("Course", "school"),
    "augment": ("Augment", "flip"),
    "fix": ("Fix my model", "troubleshoot"),
    "compare": ("Compare", "stacked_line_chart"),
    "teach": ("Teach", "co_present"),
}
# People have these in their links and talks. Each opens a place, with some of its choices made.
OTHER_ADDRESSES: dict[str, tuple[str, dict[str, str]]] = {
    "inside": ("playground", {"tab": "inside"}),
    "export": ("playground", {"tab": "export"}),
    "recipes": ("playground", {}),
    "studio": ("augment", {}),
    "data": ("fix", {"tab": "Your photos"}),
    "explain": ("fix", {"tab": "Your curves"}),
    "sweep": ("compare", {"what": "sweep"}),
    "remedies": ("compare", {"what": "remedies"}),
    "present": ("teach", {"tab": "Present"}),
    "room": ("teach", {"tab": "Room"}),
    "challenge": ("teach", {"tab": "Challenge"}),
}


def page(path: str, is_host: bool) -> st.Page:
    """The menu has the six places. A guest's has the room where the host's has Teach."""
    place = OTHER_ADDRESSES[path][0] if path in OTHER_ADDRESSES else path
    (title, icon), listed_at = PLACES[place], place
    if place == "teach" and not is_host:
        title, icon, listed_at = "Room", "groups", "room"
    return st.Page(
        ROOT / f"pages/{place}.py",
        title=title,
        icon=f":material/{icon}:",
        url_path=path,
        visibility="visible" if path == listed_at else "hidden",
    )


def main() -> None:
    st.set_page_config("Overfit Lab", str(ROOT / "components/assets/icon.svg"), layout="wide")
    st.logo(str(ROOT / "components/assets/logo.svg"), size="large")
    st.html(ROOT / "components/assets/contrast.css")
    st.html(ROOT / "components/assets/history.html", unsafe_allow_javascript=True)
    st.html(ROOT / "components/assets/toolbars.css")
    st.html(ROOT / "components/assets/rejoin.html", unsafe_allow_javascript=True)
    is_host = current_visitor().is_host
    chosen = st.navigation([page(path, is_host) for path in (*PLACES, *OTHER_ADDRESSES)], position="top")
    place, choices = OTHER_ADDRESSES.get(chosen.url_path, (chosen.url_path, {}))
    imply(choices)
    if place != "teach":
        stage.clear()
    chosen.run()


app = st.App(main, lifespan=lifespan, middleware=[Middleware(Gate)])
