"""One request of an app: what of it goes on to the server, and what of the answer comes back."""

import re
from collections.abc import AsyncIterator, Iterable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from urllib.parse import urlencode

import httpx
from pydantic_core import to_json
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response, StreamingResponse

from guardian.gateway.upstream import Upstream

Query = Iterable[tuple[str, str]]

# Nothing else: a browser sends Guardian's own cookie to every port, and a proxy adds who and where the user is.
_SENT_ON = re.compile(
    r"accept.*|access-control-.*|authorization|content-.*|idempotency-key|if-.*|last-event-id|origin|range|user-agent"
)
_KEPT_BACK = re.compile(
    r"alt-svc|connection|date|keep-alive|server|set-cookie|strict-transport-security|trailer|transfer-encoding|upgrade"
)
_OF_THE_EXACT_BYTES = ("content-encoding", "content-length", "etag", "last-modified")
_ORIGIN_OF_API_URL = re.compile(r"(?:^|(?<=<))https?://[^/<>\s]+(?=/api/)")
_OWN_HEADERS = {
    "content-security-policy": "default-src 'none'; sandbox",  # No page of the server's runs under Guardian's name.
    "x-content-type-options": "nosniff",
}
_FOR_WEB_APPS = {"access-control-allow-origin": "*", "access-control-expose-headers": "Link"}
OWN_REPLY_HEADERS = _OWN_HEADERS | _FOR_WEB_APPS | {"cache-control": "private, no-store"}


class NoPageError(Exception):
    """The server answered with something else, which the app should see."""

    def __init__(self, answer: httpx.Response) -> None:
        self.answer = answer


@dataclass(frozen=True)
class Call:
    connection: HTTPConnection
    upstream: Upstream
    origin: str
    """The gateway's own, as apps know it."""
    until_answered: AsyncExitStack

    @property
    def token(self) -> str:
        headers = self.connection.headers
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return token.strip()
        return self.connection.query_params.get("access_token") or headers.get("sec-websocket-protocol", "")

    @property
    def headers(self) -> dict[str, str]:
        return {name: value for name, value in self.connection.headers.items() if _SENT_ON.fullmatch(name)}

    def url_at(self, origin: str, query: Query | None = None, path: str | None = None) -> httpx.URL:
        """What the app asked for, or the same with another query or path."""
        scope = self.connection.scope
        raw_path = scope["raw_path"] if path is None else path.encode()
        raw_query = scope["query_string"] if query is None else urlencode(list(query)).encode()
        return httpx.URL(origin, raw_path=raw_path + b"?" + raw_query if raw_query else raw_path)

    async def from_owner(self) -> bool:
        return await self.upstream.is_owner(self.token)

    async def relay(self) -> Response:
        """Both bodies go through as they come, unread."""
        request = self.connection
        assert isinstance(request, Request)
        has_body = "content-length" in request.headers or "transfer-encoding" in request.headers
        url = self.url_at(self.upstream.account.server)
        answer = await self.upstream.open(request.method, url, self.headers, request.stream() if has_body else None)
        self.until_answered.push_async_callback(answer.aclose)
        return self.passed_on(answer)

    def passed_on(self, answer: httpx.Response) -> Response:
        return StreamingResponse(answer.aiter_raw(), answer.status_code, self._headers_of(answer))

    async def open(self, url: httpx.URL) -> httpx.Response:
        """For an answer that may be changed. A verdict can change while the server would say "not modified"."""
        kept = {
            name: value for name, value in self.headers.items() if not name.startswith(("if-", "content-", "range"))
        }
        answer = await self.upstream.open("GET", url, kept | {"accept-encoding": "gzip"})
        self.until_answered.push_async_callback(answer.aclose)
        return answer

    async def fetch(self, query: Query | None = None, path: str | None = None) -> httpx.Response:
        return await self.upstream.whole(self.open(self.url_at(self.upstream.account.server, query, path)))

    def reply(self, answer: httpx.Response, body: object = None) -> Response:
        """The server's answer, with another body if one is given."""
        content = answer.content if body is None else to_json(body)
        return Response(content, answer.status_code, self._changed_headers_of(answer))

    def stream(self, answer: httpx.Response, body: AsyncIterator[str]) -> Response:
        return StreamingResponse(body, answer.status_code, self._changed_headers_of(answer))

    def _headers_of(self, answer: httpx.Response) -> dict[str, str]:
        answer.headers.encoding = "latin-1"
        headers = {name: value for name, value in answer.headers.items() if not _KEPT_BACK.fullmatch(name)}
        for name in {"link", "location"} & headers.keys():
            headers[name] = _ORIGIN_OF_API_URL.sub(lambda _: self.origin, headers[name])
        return headers | _OWN_HEADERS

    def _changed_headers_of(self, answer: httpx.Response) -> dict[str, str]:
        headers = {name: value for name, value in self._headers_of(answer).items() if name not in _OF_THE_EXACT_BYTES}
        return headers | {"cache-control": "private, no-store"}


def own_reply(body: object, status: int = 200) -> Response:
    return Response(to_json(body), status, OWN_REPLY_HEADERS, "application/json")


def refusal(status: int, message: str) -> Response:
    """In Mastodon's shape, which apps show."""
    return own_reply({"error": message}, status)
