"""Every use of Streamlit's internals. Check each when upgrading Streamlit.

Nothing here has a fallback: if a name goes, importing this module or starting the server fails.
"""

import contextlib
import time
from collections.abc import Callable
from functools import wraps
from typing import Any

import streamlit as st
from google.protobuf.message import DecodeError
from streamlit import config, runtime
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.media_file_manager import MediaFileManager, MediaFileMetadata
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import ScriptRunContext, ScriptRunnerEvent, get_script_run_ctx
from streamlit.runtime.state import SafeSessionState

_Method = Callable[..., None]

DOWNLOAD_GRACE_SECONDS = 30

# Streamlit's other requests clear everyone's caches, read the Git checkout or write into it.
_GUEST_REQUESTS = {"rerun_script", "stop_script", "app_heartbeat", "file_urls_request"}
_GUEST_OPERATIONS = {"deferred_file", "dataframe_chunk"}


def is_served() -> bool:
    """False under `AppTest`, and in plain Python."""
    return runtime.exists() and not config.get_option("global.appTest")


def session_id() -> str:
    """Names this tab."""
    return _context().session_id


def page_id() -> str:
    return _context().page_script_hash


def is_history_navigation() -> bool:
    """Whether Back or Forward caused this run of the script."""
    return _context().is_history_navigation


def is_connected(session: str) -> bool:
    return runtime.exists() and runtime.get_instance().is_active_session(session)


def upload_sizes() -> dict[str, list[int]]:
    """The bytes of each file that each tab holds in memory."""
    manager = runtime.get_instance().uploaded_file_mgr
    assert isinstance(manager, MemoryUploadedFileManager)
    return {
        session: [len(file.data) for file in list(files.values())]
        for session, files in list(manager.file_storage.items())
    }


def forget_uploads() -> None:
    """Free this tab's uploads. An uploader that leaves the page does not."""
    _context().uploaded_file_mgr.remove_session_files(session_id())


def media_url(data: bytes, mimetype: str, slot: str) -> str:
    """Serve the bytes to this tab until the slot gets others. The address is relative to any page's."""
    return runtime.get_instance().media_file_mgr.add(data, mimetype, f"media-{slot}").lstrip("/")


def guest_may_send(data: bytes) -> bool:
    with contextlib.suppress(DecodeError):
        message = BackMsg.FromString(data)
        asked = {field.name for field, _ in message.backend_operation_request.ListFields()}
        return message.WhichOneof("type") in _GUEST_REQUESTS or bool(asked & _GUEST_OPERATIONS)
    return False


def _context() -> ScriptRunContext:
    if context := get_script_run_ctx():
        return context
    raise RuntimeError("Only a page's script belongs to a tab.")


def patch_streamlit() -> None:
    """Close the races that a busy server or a slow network turns into lost clicks, pages and downloads."""
    _wrap(AppSession, "_handle_scriptrunner_event_on_event_loop", _deliver_late_messages)
    _wrap(AppSession, "_clear_queue", _keep_unsent_panels)
    _wrap(SafeSessionState, "on_script_will_rerun", _finish_callbacks)
    _wrap(MediaFileMetadata, "mark_for_delete", _keep_download)
    _wrap(MediaFileManager, "_drop_deferred_id", _keep_download_callable)


def _wrap(owner: type, name: str, patch: _Method) -> None:
    if not (method := getattr(owner, name, None)):
        raise RuntimeError(
            f"Streamlit {st.__version__} has no {owner.__name__}.{name}, which this app relies on. "
            "Install the version in constraints.txt."
        )
    if getattr(method, "patch", None) is not patch:
        wrapper = wraps(method)(lambda *args, **kwargs: patch(method, *args, **kwargs))
        vars(wrapper)["patch"] = patch
        setattr(owner, name, wrapper)


def _deliver_late_messages(
    handle: _Method, session: Any, sender: Any, event: ScriptRunnerEvent, *args: Any, **kwargs: Any
) -> None:
    """When a timer fires just after a script has ended, Streamlit starts a new runner and ignores whatever
    the old one still had on its way. That guard is for `runner.fastReruns`. With that off, a runner is only
    replaced once it has finished, so its last messages are good and in order.
    """
    current = sender if event == ScriptRunnerEvent.SHUTDOWN else session._scriptrunner
    handle(session, current, event, *args, **kwargs)


def _keep_unsent_panels(clear: _Method, session: Any, fragment_ids_this_run: list[str] | None = None) -> None:
    """A panel's refresh drops what is still unsent of that panel, and keeps what follows it on the page.
    The browser cannot place elements after such a hole, and goes blank. So a refresh drops nothing.
    """
    clear(session, [] if fragment_ids_this_run else None)  # None is a whole rerun, which drops everything


def _finish_callbacks(call_back: _Method, state: Any, *args: Any, **kwargs: Any) -> None:
    """A newer click stops a callback at its next use of the session state, and nothing calls it again.
    So the newer click waits until the callbacks are through.
    """
    give_way = state._yield_callback
    vars(state)["_yield_callback"] = lambda: None
    try:
        call_back(state, *args, **kwargs)
    finally:
        vars(state)["_yield_callback"] = give_way


def _keep_download(mark: _Method, metadata: Any) -> None:
    """Streamlit deletes a download two reruns after making it. While any panel is live, that is before the
    browser has fetched it.
    """
    if _grace_is_over(vars(metadata)):
        mark(metadata)


def _keep_download_callable(drop: _Method, manager: Any, file_id: str) -> None:
    """A redrawn download button forgets its callable, though a click on it may be on its way."""
    if _grace_is_over(manager._deferred_callables.get(file_id, {})):
        drop(manager, file_id)


def _grace_is_over(record: dict[str, Any]) -> bool:
    now = time.monotonic()
    return now - record.setdefault("unused_since", now) >= DOWNLOAD_GRACE_SECONDS
