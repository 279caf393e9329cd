"""The gate's decisions, with the requests that browsers and proxies send."""

import asyncio
import socket
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
import streamlit as st
from starlette.responses import PlainTextResponse
from streamlit.proto.BackMsg_pb2 import BackMsg

from components.server import sharing
from components.server.gate import Gate
from models.room import codes
from models.scheduling import addresses
from tests.server import wait_until


@pytest.fixture(autouse=True)
def options(monkeypatch):
    chosen = {"server.address": "127.0.0.1", "server.baseUrlPath": "", "server.port": 8501}
    monkeypatch.setattr(st, "get_option", chosen.get)
    return chosen


@pytest.fixture
def shared(options):
    options["server.address"] = "0.0.0.0"
    return codes.current()


def ask(url="/", kind="http", client="127.0.0.1", version="1.1", messages=(), **headers):
    """What the app behind the gate saw, and what was sent back."""
    seen, sent, waiting = {"messages": []}, [], iter(messages)

    async def app(scope, receive, send):
        seen["headers"] = [(name.decode(), value.decode()) for name, value in scope["headers"]]
        if kind == "http":
            await PlainTextResponse("page")(scope, receive, send)
        while kind == "websocket" and (message := await receive())["type"] == "websocket.receive":
            seen["messages"].append(message["bytes"])

    async def receive():
        data = next(waiting, None)
        return {"type": "websocket.receive", "bytes": data} if data else {"type": "websocket.disconnect"}

    async def send(message):
        sent.append(message)

    pairs = ({"host": "127.0.0.1:8501"} | headers).items()
    scope = {"type": kind, "method": "GET", "scheme": "http", "http_version": version, "client": (client, 5)}
    scope |= {"path": url.partition("?")[0], "query_string": url.partition("?")[2].encode()}
    scope["headers"] = [(name.replace("_", "-").encode(), value.encode()) for name, value in pairs]
    asyncio.run(Gate(app)(scope, receive, send))
    return seen, {
        name.decode(): value.decode() for each in sent[:1] for name, value in each.get("headers", ())
    }


def who(*arguments, **options):
    headers = ask(*arguments, **options)[0].get("headers", ())
    return " ".join(value for name, value in headers if name == "x-overfitlab-visitor") or None


def cookie(query, **headers):
    return ask(f"/room?{query}", **headers)[1].get("set-cookie", "").partition(";")[0]


@pytest.mark.parametrize("kind", ["http", "websocket"])
def test_an_unshared_app_is_open_on_its_own_machine_alone(kind):
    for host in ("127.0.0.1:8501", "localhost:8501", "[::1]:8501"):
        assert who(kind=kind, host=host, origin=f"http://{host}") == "host"
    strangers = [
        {"client": "192.0.2.7"},
        {"host": "rebound.example:8501", "origin": "http://rebound.example:8501"},
        {"origin": "http://127.0.0.1:8080"},
        {"origin": "null"},
        {"origin": "http://["},
        {"x_forwarded_for": "127.0.0.1"},
        {"forwarded": "for=192.0.2.7"},
        {"version": "1.0"},
    ]
    assert [who(kind=kind, **each) for each in strangers] == [None] * len(strangers)
    assert not cookie(f"join={codes.current().join}", client="192.0.2.7")


def test_a_shared_app_trusts_neither_localhost_nor_a_claimed_name(shared):
    assert who() is who(kind="websocket") is who(x_overfitlab_visitor="host") is None
    assert not cookie("join=") and not cookie("presenter=é") and not cookie(f"presenter={shared.join}")
    guest = cookie(f"join={shared.join}")
    name = who(cookie=guest)
    assert name.startswith("guest-") and who(cookie=guest, x_overfitlab_visitor="host") == name
    assert (
        who(cookie=guest.replace(name, "host")) is who(cookie=guest.replace("-guest-", "-presenter-")) is None
    )
    assert who(cookie=cookie(f"join={shared.join}")) not in (None, name)
    assert who(cookie=cookie(f"presenter={shared.presenter}"), client="192.0.2.7") == "host"


def test_no_origin_reaches_streamlit_which_would_look_up_an_external_address(shared):
    guest = cookie(f"join={shared.join}")
    assert who(kind="websocket", cookie=guest, origin="http://other.example") is None
    seen, _ = ask(kind="websocket", cookie=guest, origin="http://127.0.0.1:8501")
    assert "origin" not in dict(seen["headers"])


def test_a_code_may_be_typed_loosely_and_leaves_the_address(shared):
    _, reply = ask(f"/learn?lesson=3&join={shared.join.upper().replace('-', '+')}")
    assert reply["location"] == "/learn?lesson=3" and "HttpOnly" in reply["set-cookie"]
    for path in ("//other.example", "/\\other.example"):
        location = ask(f"{path}?join={shared.join}")[1]["location"]
        assert not urlsplit(location.replace("\\", "/")).netloc


def test_the_code_alone_leads_to_the_room_and_a_linked_experiment_stays(shared, options):
    assert ask(f"/?join={shared.join}")[1]["location"] == "/room"
    assert ask(f"/?v=1&join={shared.join}")[1]["location"] == "/?v=1"
    options["server.baseUrlPath"] = "lab"
    assert ask(f"/lab/?join={shared.join}")[1]["location"] == "/lab/room"


def test_a_new_code_shuts_guests_out_at_once_and_they_rejoin_as_themselves(shared):
    guest, presenter = cookie(f"join={shared.join}"), cookie(f"presenter={shared.presenter}")
    name, rerun = who(cookie=guest), BackMsg(rerun_script={"page_name": "room"}).SerializeToString()

    def messages():
        yield rerun
        codes.renew(join=True)
        yield rerun

    assert ask(kind="websocket", cookie=guest, messages=messages())[0]["messages"] == [rerun]
    assert (who(cookie=guest), cookie(f"join={shared.join}"), who(cookie=presenter)) == (None, "", "host")
    assert who(cookie=cookie(f"join={codes.current().join}", cookie=guest)) == name
    codes.renew(presenter=True)
    assert who(cookie=presenter) is None


def test_a_guest_cannot_use_streamlits_developer_requests(shared):
    asked = [
        BackMsg(clear_cache=True),
        BackMsg(load_git_info=True),
        BackMsg(backend_operation_request={"install_skills": {}}),
        BackMsg(backend_operation_request={"deferred_file": {"file_id": "chart"}}),
    ]
    messages = [b"\xff", *(each.SerializeToString() for each in asked)]
    seen, _ = ask(kind="websocket", cookie=cookie(f"join={shared.join}"), messages=messages)
    assert seen["messages"] == messages[-1:]


def test_the_browser_that_opens_at_launch_gets_a_ticket_that_works_once(shared, monkeypatch, capsys):
    opened = []
    monkeypatch.setattr(sharing.webbrowser, "open", opened.append)
    monkeypatch.setattr(sharing, "local_addresses", lambda: ["192.0.2.7"])
    sharing.announce()
    assert f"http://192.0.2.7:8501/room?join={shared.join}" in capsys.readouterr().out
    query = urlsplit(wait_until(lambda: opened)[0]).query
    assert shared.presenter not in query and who(cookie=cookie(query)) == "host" and not cookie(query)


def test_wifi_is_offered_before_containers_and_never_an_interface_that_is_down(monkeypatch):
    listed = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "192.168.1.5", "eth0": "10.0.0.2"}
    interfaces = {
        name: [SimpleNamespace(family=socket.AF_INET, address=each)] for name, each in listed.items()
    }
    monkeypatch.setattr(addresses.psutil, "net_if_addrs", lambda: interfaces)
    states = {name: SimpleNamespace(isup=name != "eth0") for name in listed}
    monkeypatch.setattr(addresses.psutil, "net_if_stats", lambda: states)
    assert addresses.local_addresses() == ["192.168.1.5", "172.17.0.1"]
