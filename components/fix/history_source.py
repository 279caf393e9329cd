"""Where a visitor's history comes from: a file, pasted text or the example. The latest one wins."""

from dataclasses import dataclass

import streamlit as st

from models.diagnosis.history import History
from models.diagnosis.reading.reader import MAX_MEGABYTES, read_history
from models.diagnosis.report import EXAMPLE
from models.errors import InputError

_PLACEHOLDER = "Epoch 1/30\n32/32 - 2s - accuracy: … - loss: … - val_accuracy: … - val_loss: …"


@dataclass(frozen=True)
class Source:
    name: str
    history: History | InputError


def choose_history() -> Source | None:
    st.file_uploader(
        "Upload a history",
        key="explain_file",
        on_change=_take_file,
        max_upload_size=MAX_MEGABYTES,
        help="A CSVLogger file, `history.history` saved as JSON or by pandas, or a log of `fit`.",
    )
    with st.form("explain_paste", border=False):
        st.text_area(
            "Or paste what `fit` printed",
            key="explain_text",
            placeholder=_PLACEHOLDER,
            height=170,
            persist_state="session",
        )
        with st.container(horizontal=True):
            st.form_submit_button("Explain", type="primary", on_click=_take_text)
            st.form_submit_button("Try an example", on_click=_take_example)
    return next(reversed(_sources().values()), None)


def _sources() -> dict[str, Source]:
    """What each input last gave, oldest first. Emptying one input leaves the others'."""
    return st.session_state.setdefault("explain_sources", {})


def _take(origin: str, name: str, content: bytes | str) -> None:
    _sources().pop(origin, None)
    try:
        _sources()[origin] = Source(name, read_history(content))
    except InputError as error:
        _sources()[origin] = Source(name, error.with_traceback(None))


def _take_file() -> None:
    if file := st.session_state.explain_file:
        _take("file", file.name, file.getvalue())
    else:
        _sources().pop("file", None)


def _take_text() -> None:
    if st.session_state.explain_text.strip():
        _take("form", "Pasted text", st.session_state.explain_text)
    else:
        _sources().pop("form", None)


def _take_example() -> None:
    name = "Example: a small ConvNet that Keras trained on 1,000 fashion images"
    _take("form", name, EXAMPLE.read_text("utf-8"))
