"""Three races in Streamlit that a busy server or a slow network turns into lost clicks and broken pages.

Each mend wraps a private method. One that a release of Streamlit lacks is left alone, and
`tests/test_streamlit_fix.py` then fails.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import ScriptRunnerEvent
from streamlit.runtime.state import SafeSessionState

_Method = Callable[..., None]


def mend_streamlit() -> None:
    _wrap(AppSession, "_handle_scriptrunner_event_on_event_loop", _deliver_late_messages)
    _wrap(AppSession, "_clear_queue", _keep_unsent_panels)
    _wrap(SafeSessionState, "on_script_will_rerun", _finish_callbacks)


def _wrap(owner: type, name: str, mend: _Method) -> None:
    method = getattr(owner, name, None)
    if method and not hasattr(method, "__wrapped__"):
        setattr(owner, name, wraps(method)(lambda *args, **kwargs: mend(method, *args, **kwargs)))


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
