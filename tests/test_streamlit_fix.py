import asyncio
from unittest.mock import MagicMock, Mock

import pytest
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.app_session import AppSession, AppSessionState
from streamlit.runtime.forward_msg_queue import ForwardMsgQueue
from streamlit.runtime.scriptrunner import ScriptRunnerEvent
from streamlit.runtime.state import SafeSessionState

from components.server.internals import patch_streamlit


@pytest.fixture(autouse=True)
def patched():
    patch_streamlit()


def test_a_replaced_runners_last_message_arrives_and_its_shutdown_spares_the_new_runner():
    old, new, message = object(), object(), ForwardMsg(auto_rerun={"interval": 1})

    async def events():
        session = Mock(
            _scriptrunner=new, _event_loop=asyncio.get_running_loop(), _state=AppSessionState.APP_IS_RUNNING
        )
        handle = AppSession._handle_scriptrunner_event_on_event_loop
        handle(session, old, ScriptRunnerEvent.ENQUEUE_FORWARD_MSG, forward_msg=message)
        handle(session, old, ScriptRunnerEvent.SHUTDOWN, client_state=Mock())
        return session

    session = asyncio.run(events())
    session._enqueue_forward_msg.assert_called_once_with(message)
    assert session._scriptrunner is new


def test_a_panels_refresh_keeps_the_unsent_page_and_a_whole_rerun_drops_it():
    queue = ForwardMsgQueue()
    panel = ForwardMsg(delta={"add_block": {}, "fragment_id": "panel"}, metadata={"delta_path": [0, 3]})
    queue.enqueue(panel)
    AppSession._clear_queue(Mock(_browser_queue=queue), ["panel"])
    assert len(queue) == 1
    AppSession._clear_queue(Mock(_browser_queue=queue), None)
    assert queue.is_empty()


def test_a_newer_click_waits_for_callbacks_but_still_cuts_the_script_short():
    inner = MagicMock(on_script_will_rerun=lambda *_, **__: state.__setitem__("choice", 1))
    state = SafeSessionState(inner, yield_callback=Mock(side_effect=InterruptedError))
    state.on_script_will_rerun(None)
    inner.__setitem__.assert_called_once_with("choice", 1)
    with pytest.raises(InterruptedError):
        state["choice"]


def test_the_server_does_not_start_if_a_patched_method_is_gone(monkeypatch):
    monkeypatch.delattr(AppSession, "_clear_queue")
    with pytest.raises(RuntimeError, match=r"AppSession\._clear_queue.*constraints\.txt"):
        patch_streamlit()
