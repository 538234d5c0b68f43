"""Decides what becomes of each request that an app sends."""

from collections.abc import Callable
from contextlib import AsyncExitStack, suppress

import httpx
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import RedirectResponse, Response
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket

from connectors.errors import GuardianError
from guardian.addresses import UNKNOWN_HOST, OwnNames
from guardian.app import Guardian
from guardian.gateway import discovery, raised, streaming, timelines
from guardian.gateway.call import Call, NoPageError, own_reply, refusal
from guardian.gateway.upstream import Upstream


class Gateway:
    """An ASGI application. `current` gives the Guardian that is running now."""

    def __init__(self, current: Callable[[], Guardian], bound_to: str = "127.0.0.1") -> None:
        self._current, self._bound_to = current, bound_to
        self._upstream: Upstream | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return
        connection = Request(scope, receive) if scope["type"] == "http" else WebSocket(scope, receive, send)
        # If the server breaks off in the middle of a body, so does the gateway.
        with suppress(ClientDisconnect, httpx.HTTPError):
            async with AsyncExitStack() as until_answered:
                if response := await self._answer(connection, until_answered):
                    await response(scope, receive, send)

    async def _answer(self, connection: HTTPConnection, until_answered: AsyncExitStack) -> Response | None:
        app, host = self._current(), connection.headers.get("host", "")
        public_url = app.settings.gateway.public_url
        if not OwnNames(self._bound_to, public_url, app.settings.web.allowed_hosts).include(host):
            return refusal(400, UNKNOWN_HOST)
        if app.home.demo:
            return refusal(503, "Guardian is showing its demo, which has no server. Leave the demo in its Settings.")
        path = connection.scope["path"]
        if not path.startswith("/") or {".", ".."} & set(path.split("/")):
            return refusal(404, "The Mastodon API has no such path.")
        try:
            account = app.accounts.required()
            if self._upstream is None or self._upstream.account != account:
                self._upstream = Upstream(account)
            scheme = "https" if connection.scope["scheme"] in ("https", "wss") else "http"
            call = Call(connection, self._upstream, public_url or f"{scheme}://{host}", until_answered)
            return await self._route(call, app, [part for part in path.split("/") if part])
        except NoPageError as other:
            return call.reply(other.answer)
        except httpx.InvalidURL:
            return refusal(400, "That is not an address of the Mastodon API.")
        except httpx.HTTPError:
            return refusal(502, f"Guardian could not reach {account.server}. Try again later.")
        except GuardianError as error:
            return refusal(503, str(error))

    async def _route(self, call: Call, app: Guardian, path: list[str]) -> Response | None:
        connection, live = call.connection, streaming.LiveVerdicts(call, self._current)
        method = connection.scope.get("method")
        match method, *path:
            case None, "api", "v1", "streaming", *_ if isinstance(connection, WebSocket):
                return await streaming.socket(call, live, connection)
            case None, *_:
                return refusal(404, "Streams are at /api/v1/streaming.")
            case "GET", "api", "v1", "streaming", *_:
                stream = ":".join(path[3:]) or connection.query_params.get("stream", "")
                return await streaming.events(call, live, stream)
            case "GET", "api", "v1", "timelines", "list", raised.LIST_ID if await call.from_owner():
                return await raised.timeline(call, app)
            case "GET", "api", "v1", "timelines", "home" | "list", *_ if await call.from_owner():
                return await timelines.timeline(call, app)
            case ("GET", "api", "v1", "lists") if await call.from_owner():
                return await raised.among_lists(call)
            case _, "api", "v1", "lists", raised.LIST_ID, *members if await call.from_owner():
                return own_reply([] if members else raised.LIST) if method == "GET" else refusal(403, raised.READ_ONLY)
            case "GET", "api", "v1" | "v2", "instance":
                return await discovery.rewritten(call, discovery.instance)
            case "GET", ".well-known", "oauth-authorization-server":
                return await discovery.rewritten(call, discovery.oauth)
            case "GET", ".well-known", "host-meta" | "host-meta.json" as name:
                return discovery.host_meta(call, as_json=name.endswith(".json"))
            case (_, "api" | ".well-known" | "nodeinfo", *_) | (_, "oauth", "token" | "revoke" | "userinfo"):
                return await call.relay()
            case "GET" | "HEAD", *_:
                # The server's own pages, the sign-in above all: no password crosses Guardian.
                return RedirectResponse(str(call.url_at(call.upstream.account.server)), 302)
        return refusal(404, "The Mastodon API has no such path.")
