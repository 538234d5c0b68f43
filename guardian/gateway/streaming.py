"""Live posts, by server-sent events and by WebSocket, with verdicts."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any

import httpx
from starlette.responses import Response
from starlette.websockets import WebSocket, WebSocketDisconnect
from websockets import ClientConnection, ConnectionClosed, InvalidHandshake, InvalidStatus, Subprotocol, connect

from connectors.mastodon.transport import ANSWER_BYTES
from guardian.app import Guardian
from guardian.gateway.call import Call, refusal
from guardian.gateway.verdicts import StatusJudge

_JUDGED_STREAMS = ("user", "list")
_END_OF_EVENT = re.compile(r"\r?\n\r?\n")


class LiveVerdicts:
    """A stream outlasts changes of the settings, so each event goes to the Guardian of that moment."""

    def __init__(self, call: Call, current: Callable[[], Guardian]) -> None:
        self._call, self._current = call, current
        self._owner = False

    async def on(self, stream: object, event: object, payload: object) -> object:
        """The payload to send, or None to leave the event out."""
        app, status = self._current(), _object_in(payload)
        if stream not in _JUDGED_STREAMS or event not in ("update", "status.update") or "id" not in status:
            return payload
        # The server ends a stream when its token is revoked, so one confirmation lasts.
        self._owner = self._owner or await self._call.from_owner()
        if not self._owner or app.accounts.current() != self._call.upstream.account:
            return payload
        folded = await StatusJudge(app, self._call.upstream.account).mark([status])
        # An app may be showing the post that an edit is for.
        return None if folded and event == "update" and app.settings.gateway.folded == "omit" else json.dumps(status)


async def events(call: Call, live: LiveVerdicts, stream: str) -> Response:
    answer = await call.open(call.url_at(await call.upstream.streaming_origin()))
    if not answer.headers.get("content-type", "").startswith("text/event-stream"):
        return call.passed_on(answer)
    return call.stream(answer, _judged_events(answer, live, stream))


async def _judged_events(answer: httpx.Response, live: LiveVerdicts, stream: str) -> AsyncIterator[str]:
    unread = ""
    with suppress(httpx.HTTPError):  # The app sees the stream end, and opens another.
        async for text in answer.aiter_text():
            *blocks, unread = _END_OF_EVENT.split(unread + text)
            if len(unread) > ANSWER_BYTES:
                return
            for block in blocks:
                yield await _judged_event(block.replace("\r\n", "\n").split("\n"), live, stream)
            while unread.startswith(":") and "\n" in unread:  # Mastodon's heartbeat has no empty line after it.
                heartbeat, _, unread = unread.partition("\n")
                yield heartbeat + "\n"


async def _judged_event(lines: list[str], live: LiveVerdicts, stream: str) -> str:
    def field(name: str) -> str:
        return "\n".join(line.partition(":")[2].removeprefix(" ") for line in lines if line.startswith(f"{name}:"))

    data = field("data")
    payload = await live.on(stream, field("event"), data)
    if payload is None:
        return ":\n"
    if payload != data:
        lines = [*(line for line in lines if not line.startswith("data:")), f"data: {payload}"]
    return "\n".join(lines) + "\n\n"


class _NeverRedirected(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        return exc


async def socket(call: Call, live: LiveVerdicts, app_side: WebSocket) -> Response | None:
    """Until either side closes. A response is a refusal to begin."""
    url = call.url_at(await call.upstream.streaming_origin())
    try:
        server_side = await _NeverRedirected(
            "ws" + str(url).removeprefix("http"),
            additional_headers={name: value for name, value in call.headers.items() if name == "authorization"},
            user_agent_header=call.headers.get("user-agent", "Guardian"),
            # Browsers cannot send a header, so web apps send the token as the protocol.
            subprotocols=list(map(Subprotocol, app_side.scope["subprotocols"])) or None,
            proxy=None if call.upstream.is_local else True,
            max_size=ANSWER_BYTES,
        )
    except InvalidStatus as refused:
        code = refused.response.status_code
        return refusal(code if code >= 400 else 502, f"Your server refused the stream, with status {code}.")
    except (OSError, InvalidHandshake, ValueError):
        return refusal(502, "Guardian could not reach your server's streaming host. Try again later.")
    async with server_side:
        await app_side.accept(server_side.subprotocol)
        upward = asyncio.create_task(_to_server(app_side, server_side))
        try:
            with suppress(WebSocketDisconnect, RuntimeError):  # The app has gone.
                await _to_app(server_side, app_side, live)
        finally:
            upward.cancel()
    return None


async def _to_server(app_side: WebSocket, server_side: ClientConnection) -> None:
    with suppress(ConnectionClosed):
        while (message := await app_side.receive())["type"] == "websocket.receive":
            await server_side.send(message.get("bytes") or message.get("text") or "")
    await server_side.close()


async def _to_app(server_side: ClientConnection, app_side: WebSocket, live: LiveVerdicts) -> None:
    with suppress(ConnectionClosed):
        async for frame in server_side:
            if isinstance(frame, bytes):
                await app_side.send_bytes(frame)
            elif judged := await _judged_frame(frame, live, app_side.query_params.get("stream", "")):
                await app_side.send_text(judged)
    await app_side.close(1000 if server_side.close_code == 1000 else 1011)


async def _judged_frame(frame: str, live: LiveVerdicts, opened_for: str) -> str | None:
    message = _object_in(frame)
    named, payload = message.get("stream"), message.get("payload")
    stream = named[0] if isinstance(named, list) and named else opened_for
    judged = await live.on(stream, message.get("event"), payload)
    return frame if judged == payload else None if judged is None else json.dumps(message | {"payload": judged})


def _object_in(text: object) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(text, str) and isinstance(found := json.loads(text), dict):
            return found
    return {}
