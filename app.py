"""Navigation and start-up."""

from functools import partial
from pathlib import Path
from typing import Literal

import pandas  # noqa: F401  Altair fails if it meets pandas half-imported by another visitor's first page.
import streamlit as st
from starlette.middleware import Middleware

from components.server.gate import Gate
from components.server.services import lifespan
from components.session.address import redirect
from components.session.visitor import current_visitor
from components.teach import stage

ROOT = Path(__file__).parent

# Each leads to a place, with its own query and these choices. Most were pages of the first release.
OTHER_ADDRESSES: dict[str, tuple[str, dict[str, str]]] = {
    "inside": ("playground", {"tab": "inside"}),
    "export": ("playground", {"tab": "export"}),
    "recipes": ("playground", {}),
    "studio": ("augment", {}),
    "data": ("fix", {"tab": "Your photos"}),
    "explain": ("fix", {"tab": "Your curves"}),
    "sweep": ("compare", {"what": "sweep"}),
    "remedies": ("compare", {"what": "remedies"}),
    "teach": ("teach", {}),
    "present": ("teach", {}),
    "room": ("teach", {"tab": "Room"}),
    "challenge": ("teach", {"tab": "Challenge"}),
}


def page(
    name: str, title: str, icon: str, path: str | None = None, shown: Literal["visible", "hidden"] = "visible"
) -> st.Page:
    script = ROOT / f"pages/{name}.py"
    return st.Page(script, title=title, icon=f":material/{icon}:", url_path=path, visibility=shown)


def main() -> None:
    st.set_page_config("Overfit Lab", str(ROOT / "components/assets/icon.svg"), layout="wide")
    st.logo(str(ROOT / "components/assets/logo.svg"), size="large")
    st.html(ROOT / "components/assets/contrast.css")
    st.html(ROOT / "components/assets/history.html", unsafe_allow_javascript=True)
    st.html(ROOT / "components/assets/toolbars.css")
    st.html(ROOT / "components/assets/rejoin.html", unsafe_allow_javascript=True)
    is_host = current_visitor().is_host
    places = {
        "playground": page("playground", "Playground", "tune"),
        "learn": page("learn", "Course", "school"),
        "augment": page("augment", "Augment", "flip"),
        "fix": page("fix", "Fix my model", "troubleshoot"),
        "compare": page("compare", "Compare", "stacked_line_chart"),
        "teach": page("teach", "Teach", "co_present") if is_host else page("teach", "Room", "groups", "room"),
    }
    # Slides keep the address that people have put in their talks.
    slides = [page("teach", "Teach", "co_present", "present", "hidden")] if is_host else []
    taken = {each.url_path for each in (*places.values(), *slides)}
    redirects = [
        st.Page(
            ROOT / f"pages/{path}.py" if (ROOT / f"pages/{path}.py").exists() and path != "teach" else
            partial(redirect, places[place], query),
            title=places[place].title, url_path=path, visibility="hidden",
        )
        for path, (place, query) in OTHER_ADDRESSES.items()
        if path not in taken
    ]  # fmt: skip
    chosen = st.navigation([*places.values(), *slides, *redirects], position="top")
    if chosen.url_path not in ("teach", "present"):
        stage.clear()
    chosen.run()


app = st.App(main, lifespan=lifespan, middleware=[Middleware(Gate)])
