"""Navigation and start-up."""

from pathlib import Path

import pandas  # noqa: F401  Altair fails if it meets pandas half-imported by another visitor's first page.
import streamlit as st
from starlette.middleware import Middleware

from components.server.gate import Gate
from components.server.services import lifespan
from components.session.visitor import current_visitor
from components.teach.stage import follow_presenter

ROOT = Path(__file__).parent


def page(name: str, title: str, icon: str) -> st.Page:
    return st.Page(ROOT / f"pages/{name}.py", title=title, icon=f":material/{icon}:")


def main() -> None:
    st.set_page_config("Overfit Lab", str(ROOT / "components/assets/icon.svg"), layout="wide")
    st.logo(str(ROOT / "components/assets/logo.svg"), size="large")
    st.html(ROOT / "components/assets/contrast.css")
    st.html(ROOT / "components/assets/history.html", unsafe_allow_javascript=True)
    st.html(ROOT / "components/assets/toolbars.css")
    st.html(ROOT / "components/assets/rejoin.html", unsafe_allow_javascript=True)
    pages = {
        "Experiment": [
            page("playground", "Playground", "tune"),
            page("compare", "Compare runs", "stacked_line_chart"),
            page("sweep", "Sweep a setting", "grid_on"),
            page("remedies", "Which remedy?", "medication"),
            page("inside", "Look inside", "visibility"),
            page("export", "Take it home", "download"),
        ],
        "Learn": [
            page("learn", "The course", "school"),
            page("recipes", "Classic recipes", "menu_book"),
            page("explain", "Explain my curves", "troubleshoot"),
        ],
        "Preview": [
            page("studio", "Augmentation studio", "flip"),
            page("data", "Data sets", "photo_library"),
        ],
        "Workshop": [
            *([page("present", "Present", "co_present")] if current_visitor().is_host else []),
            page("room", "The room", "groups"),
            page("challenge", "The challenge", "trophy"),
        ],
    }
    chosen = st.navigation(pages, position="top")
    if current_visitor().is_host:
        follow_presenter(chosen.url_path)
    chosen.run()


app = st.App(main, lifespan=lifespan, middleware=[Middleware(Gate)])
