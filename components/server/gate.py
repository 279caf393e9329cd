"""The middleware that every request passes: it decides who somebody is, or turns them away."""

from urllib.parse import quote, urlencode, urlsplit

import streamlit as st
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from components.server import sharing
from components.server.internals import guest_may_send
from components.server.uploads import Uploads
from models.home import HOST
from models.room import codes
from models.scheduling.addresses import is_loopback

_NAME_HEADER = b"x-overfitlab-visitor"  # `server.trustedUserHeaders` hands it to the pages
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip")
_COOKIE_SECONDS = 365 * 24 * 3600

_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Overfit Lab</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<body style="font: 1.1rem/1.5 system-ui; max-width: 26rem; margin: 15vh auto; padding: 0 1rem">
<h1>Overfit Lab</h1><p>{}</p></body></html>"""
_FORM = """</p><form><input name="join" aria-label="Join code" placeholder="xxxx-xxxx-xxxx-xxxx" required
autofocus autocapitalize="none" autocomplete="off" spellcheck="false" style="font: inherit; padding: .4rem">
<button style="font: inherit; padding: .4rem 1rem">Join</button></form><p>"""
_NOT_SHARED = (
    "This app is open only at 127.0.0.1, on the computer that runs it. To let others in, or to use a proxy, "
    "start it with <code>overfitlab --share</code>."
)


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app, self.uploads = app, Uploads()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        base = st.get_option("server.baseUrlPath").strip("/")
        if scope["type"] == "lifespan" or scope["path"] == f"/{base}".rstrip("/") + "/_stcore/health":
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        if scope["type"] == "http" and {"join", "presenter"} & set(request.query_params):
            return await _exchange_code(request)(scope, receive, send)
        if not (visitor := _identify(request)):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            return await _refusal(_how_to_join(request))(scope, receive, send)

        # The origin is checked already. Streamlit would ask a web service about any that it did not know.
        kept = [(name, value) for name, value in scope["headers"] if name not in (_NAME_HEADER, b"origin")]
        scope = {**scope, "headers": [*kept, (_NAME_HEADER, visitor.encode())]}
        if scope["type"] == "websocket":
            sharing.open_tabs[visitor] += 1
            try:
                return await self.app(scope, _screened(receive, send, request, visitor), send)
            finally:
                sharing.open_tabs[visitor] -= 1
        if visitor == HOST or scope["method"] != "PUT":
            return await self.app(scope, receive, send)
        with self.uploads.arriving(visitor, request) as reason:
            return await (PlainTextResponse(reason, 413) if reason else self.app)(scope, receive, send)


def _identify(request: HTTPConnection) -> str | None:
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    try:
        own_sites = {host, urlsplit(sharing.public_url()).netloc} - {""}
        if origin is not None and urlsplit(origin).netloc not in own_sites:
            return None
        if sharing.is_shared():
            return codes.current().holder(request.cookies)
        # The name matters as well as the address: any web site can point a name of its own at 127.0.0.1.
        local = is_loopback(request.client and request.client.host) and is_loopback(
            urlsplit(f"//{host}").hostname
        )
    except ValueError:
        return None
    proxied = request.scope["http_version"] == "1.0" or any(
        h.startswith(_PROXY_HEADERS) for h in request.headers
    )
    return HOST if local and not proxied else None


def _exchange_code(request: HTTPConnection) -> Response:
    """Swap the code in an address for a cookie, and go on to the same address without it."""
    join, key = (request.query_params.get(name, "") for name in ("join", "presenter"))
    if key in sharing.tickets:
        sharing.tickets.remove(key)
        key = codes.current().presenter
    earned = codes.current().admit(join, key, request.cookies) if sharing.is_shared() else {}
    if not earned and not _identify(request):
        return _refusal("That code is not right, or it has been replaced. Ask the presenter.")
    query = urlencode(
        [pair for pair in request.query_params.multi_items() if pair[0] not in ("join", "presenter")]
    )
    path = "/" + quote(request.scope["path"].lstrip("/"))
    if join and not query and path.strip("/") == st.get_option("server.baseUrlPath").strip("/"):
        path = path.rstrip("/") + "/room"  # the projector shows the bare address
    response = RedirectResponse(f"{path}?{query}" if query else path, 303, {"Cache-Control": "no-store"})
    for name, value in earned.items():
        response.set_cookie(name, value, _COOKIE_SECONDS, httponly=True, secure=request.url.scheme == "https")
    return response


def _how_to_join(request: HTTPConnection) -> str:
    if sharing.is_shared() and codes.current().has_joined(request.cookies):
        return "The code was replaced. Scan the presenter’s new QR code, or type the new join code."
    return "Scan the presenter’s QR code, or type the join code."


def _refusal(reason: str) -> Response:
    page = _PAGE.format(reason + _FORM if sharing.is_shared() else _NOT_SHARED)
    return HTMLResponse(page, 403, {"Cache-Control": "no-store"})


def _screened(receive: Receive, send: Send, request: HTTPConnection, visitor: str) -> Receive:
    """A websocket's messages, for as long as its cookie holds, less those that a guest may not send."""

    async def screened() -> Message:
        while (message := await receive())["type"] == "websocket.receive":
            if _identify(request) != visitor:
                await send({"type": "websocket.close", "code": 1008})
                return {"type": "websocket.disconnect", "code": 1008}
            if visitor == HOST or guest_may_send(message.get("bytes") or b""):
                break
        return message

    return screened
