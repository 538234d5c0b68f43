"""What every request passes first, and what every response carries."""

import asyncio
import re
from contextlib import suppress
from itertools import accumulate

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from guardian.addresses import UNKNOWN_HOST, OwnNames
from guardian.limits import MAX_ARCHIVE_BYTES, MAX_REQUEST_BYTES, MAX_SOUND_BYTES
from guardian.web.access import Access
from guardian.web.running import Running

MAX_JSON_DEPTH = 32
CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'; img-src 'self'"
)
"""It ends with the sources of pictures, so that a page can add to them."""
_HEADERS = {
    "Content-Security-Policy": CONTENT_POLICY,
    "Permissions-Policy": "microphone=(self), camera=()",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}
_STREAMED_TO_DISK = ("/api/v1/restore", "/api/v1/memory-uploads")
_BYTES_ALLOWED = dict.fromkeys(_STREAMED_TO_DISK, MAX_ARCHIVE_BYTES) | {"/api/v1/transcriptions": MAX_SOUND_BYTES}
_STOPPED = "Guardian was stopped before it had finished this. Start it again, and try once more."
_JSON_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_STEP_OF_BRACKET = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")  # Read as signed bytes: one in, one out.
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[{]}"))


class Guard:
    def __init__(self, app: ASGIApp, running: Running, access: Access, bound_to: str) -> None:
        self._app, self._running, self._access, self._bound_to = app, running, access, bound_to

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        begun = False

        async def send_with_headers(message: Message) -> None:
            nonlocal begun
            if message["type"] == "http.response.start":
                begun = True
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                headers.setdefault("Cache-Control", "no-cache" if scope["path"].startswith("/static/") else "no-store")
                if scope["scheme"] == "https" and "set-cookie" in headers:
                    headers["set-cookie"] += "; Secure"
            await send(message)

        try:
            with suppress(ClientDisconnect):
                await self._app(scope, await self._admit(Request(scope, receive)), send_with_headers)
        except HTTPException as refusal:
            answer = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
            await answer(scope, receive, send_with_headers)
        except asyncio.CancelledError:
            if not begun:
                await JSONResponse({"detail": _STOPPED}, 503)(scope, receive, send_with_headers)
            raise

    async def _admit(self, request: Request) -> Receive:
        """Raises, or gives the way to the request's body."""
        headers, web = request.headers, self._running.app.settings.web
        names, host = OwnNames(self._bound_to, web.public_url, web.allowed_hosts), headers.get("host", "")
        if not names.include(host):
            raise HTTPException(400, UNKNOWN_HOST)
        request.scope["scheme"] = names.scheme_at(host, request.scope["scheme"])
        length = int(headers.get("content-length", 0))
        if request.scope["path"].startswith("/api/") and (length or "transfer-encoding" in headers):
            self._access.check_caller(request)  # FastAPI reads a body before it asks who sent it.
        if "transfer-encoding" in headers:
            raise HTTPException(411, "The request does not say how long it is. Send it with a Content-Length.")
        if length > (limit := _BYTES_ALLOWED.get(request.scope["path"], MAX_REQUEST_BYTES)):
            raise HTTPException(413, f"The request is over the limit of {limit // 2**20:,} MiB. Send it in parts.")
        is_json = "json" in headers.get("content-type", "").lower() and request.scope["path"] not in _BYTES_ALLOWED
        return await _shallow_json(request) if is_json else request.receive


async def _shallow_json(request: Request) -> Receive:
    body = await request.body()
    steps = _JSON_STRING.sub(b"", body).translate(_STEP_OF_BRACKET, _NOT_BRACKETS)
    if MAX_JSON_DEPTH + 1 in accumulate(memoryview(steps).cast("b")):
        raise HTTPException(422, f"The JSON is nested deeper than the limit of {MAX_JSON_DEPTH}. Send it flatter.")
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def receive() -> Message:
        return unread.pop() if unread else await request.receive()

    return receive
