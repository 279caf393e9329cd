"""The form that imports a collection of pictures."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from components.server.internals import forget_uploads
from components.session.visitor import current_visitor
from components.text import show_error
from models.data.building import Options
from models.data.collection import stored_bytes
from models.data.importing import import_path, import_upload
from models.data.limits import GUEST_BYTES, LARGEST_SIDE, SMALLEST_SIDE, show_bytes
from models.errors import InputError
from models.room.caps import UPLOAD_FILES, UPLOAD_MEGABYTES

_ZIP, _FOLDER, _PATH = "Zip or .npz", "Folder", "Path"
_COLOURS = {"As saved": None, "Colour": True, "Grey": False}


def import_form() -> str | None:
    """The name of the collection, in the run that imports it."""
    visitor = current_visitor()
    sources = [_ZIP, _FOLDER, _PATH] if visitor.is_host else [_ZIP, _FOLDER]
    source = st.segmented_control(
        "Source", sources, default=_ZIP, required=True, label_visibility="collapsed"
    )
    # A new key empties an uploader.
    key = f"upload-{source}-{st.session_state.get('imports', 0)}"
    path, uploads = "", []
    uploader: Callable[..., Any] = partial(
        st.file_uploader, key=key, max_upload_size=visitor.upload_megabytes
    )
    if source == _PATH and visitor.is_host:
        path = st.text_input(
            "Path of a folder, zip or .npz",
            placeholder="~/Pictures/pets",
            help="On the computer that runs Overfit Lab. This is the quickest way for a large collection.",
        )
    elif source == _FOLDER:
        uploads = uploader("A folder of class folders", accept_multiple_files="directory")
    elif upload := uploader("A zip of class folders, or a Keras-style .npz", ["zip", "npz"]):
        uploads = [upload]

    with st.expander("Size and colour"):
        # Given limits, the field would keep a number outside them to itself, and Import would not know.
        side = st.number_input(
            f"Side in pixels, {SMALLEST_SIDE} to {LARGEST_SIDE}",
            value=None,
            step=4,
            placeholder="The pictures' own, up to 64",
            help="The central square of each picture is scaled to this. Twice the side trains about four "
            "times as slowly.",
        )
        colour = st.segmented_control("Colour", list(_COLOURS), default="As saved", required=True)
    try:
        options = Options(side, _COLOURS[colour])
    except InputError as error:
        show_error(error)
        options = None

    # A path can be typed and imported in one click, so its button is never disabled.
    pressed = st.button("Import", icon=":material/add:", disabled=source != _PATH and not uploads)
    if not visitor.is_host:
        st.caption(
            f"You use {show_bytes(stored_bytes(visitor.id))} of {show_bytes(GUEST_BYTES)}, and may upload "
            f"{UPLOAD_MEGABYTES} MB or {UPLOAD_FILES:,} files at a time."
        )
    if not pressed or options is None:
        return None
    # Pressing Stop reruns the page, and Streamlit ends this run when it next moves the bar.
    place = st.empty()
    with place.container():
        bar = st.progress(0.0, "Listing the files…")
        st.button("Stop", icon=":material/stop:", key="stop-import")

    def progress(done: int, total: int) -> None:
        text = f"Read {done:,} of {total:,} pictures" if done < total else "Looking for duplicates…"
        bar.progress(done / total, text)

    try:
        if source == _PATH and visitor.is_host:
            imported = import_path(path.strip().strip("\"'"), options, progress)
        else:
            files = [(each.name, each.getvalue()) for each in uploads]
            imported = import_upload(files, visitor.id, options, progress)
    except InputError as error:
        place.empty()
        show_error(error)
        return None
    st.session_state["imports"] = st.session_state.get("imports", 0) + 1
    forget_uploads()
    return imported.name
