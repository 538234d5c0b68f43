"""The user's server and its streaming host: the only two places that the gateway talks to."""

import asyncio
import hashlib
import logging
import time
from collections.abc import AsyncIterator, Awaitable
from contextlib import aclosing, suppress
from functools import partial
from typing import Any

import httpx
from pydantic_core import from_json

from connectors.errors import InputError
from connectors.mastodon import transport
from connectors.mastodon.address import is_loopback, server_origin
from connectors.mastodon.signin import Account

_OWNER_TRUSTED_SECONDS = 120
_TOKENS_REMEMBERED = 1000
_TIMEOUT = httpx.Timeout(120, connect=20)  # A server is silent while it takes in a video, and between heartbeats.

logging.getLogger("httpx").setLevel(logging.WARNING)  # It would log queries, which can hold a token.


class Upstream:
    def __init__(self, account: Account) -> None:
        self.account = account
        self.is_local = is_loopback(httpx.URL(account.server).host)
        client = partial(httpx.AsyncClient, timeout=_TIMEOUT, trust_env=not self.is_local, follow_redirects=False)
        self._reusing, self._fresh = client(), client(limits=httpx.Limits(max_keepalive_connections=0))
        self._owners: dict[bytes, tuple[float, bool]] = {}
        self._streaming: str | None = None

    async def open(
        self, method: str, url: httpx.URL, headers: dict[str, str], body: AsyncIterator[bytes] | None = None
    ) -> httpx.Response:
        """With its body unread. A request that the client did not build takes none of its cookies."""
        request = httpx.Request(method, url, headers=httpx.Headers(headers, encoding="latin-1"), content=body)
        # Some servers close a kept connection just as it is used again, and only a read can be sent twice.
        if method == "GET" and body is None:
            with suppress(httpx.ReadError, httpx.RemoteProtocolError):
                return await self._reusing.send(request, stream=True)
        return await self._fresh.send(request, stream=True)

    async def whole(self, opening: Awaitable[httpx.Response]) -> httpx.Response:
        """With its body read, within the same deadline and size as in a sync."""
        body = bytearray()
        try:
            async with asyncio.timeout(transport.ANSWER_SECONDS), aclosing(await opening) as answer:
                async for piece in answer.aiter_bytes():
                    body += piece
                    if len(body) > transport.ANSWER_BYTES:
                        raise transport.TooLargeError(self.account.server)
        except TimeoutError:
            raise transport.TooSlowError(self.account.server) from None
        answer.headers.pop("content-encoding", None)
        return httpx.Response(answer.status_code, headers=answer.headers, content=bytes(body))

    async def is_owner(self, token: str) -> bool:
        if not (token and token.isascii() and token.isprintable()):
            return False
        key = hashlib.sha256(token.encode()).digest()
        until, confirmed = self._owners.get(key, (0, False))
        if time.monotonic() < until:
            return confirmed
        answer = await self._ask("/api/v1/accounts/verify_credentials", token)
        confirmed = answer.is_success and str(json_of(answer, dict).get("id")) == self.account.id
        if len(self._owners) >= _TOKENS_REMEMBERED:
            self._owners.clear()
        if answer.status_code in (200, 401, 403):
            self._owners[key] = time.monotonic() + _OWNER_TRUSTED_SECONDS, confirmed
        return confirmed

    async def streaming_origin(self) -> str:
        if self._streaming is None:
            answer = await self._ask("/api/v1/instance", self.account.access_token)
            named = nested(json_of(answer, dict), "urls").get("streaming_api")
            if not named:
                answer = await self._ask("/api/v2/instance", self.account.access_token)
                named = nested(json_of(answer, dict), "configuration", "urls").get("streaming")
            if not answer.is_success:
                return self.account.server
            self._streaming = self._checked(named)
        return self._streaming

    def _checked(self, named: object) -> str:
        """A server elsewhere may not point the gateway at this computer."""
        with suppress(InputError):
            if isinstance(named, str) and named.startswith(("ws://", "wss://", "http://", "https://")):
                origin = server_origin("http" + named[2:] if named.startswith("ws") else named)
                if self.is_local or not is_loopback(httpx.URL(origin).host):
                    return origin
        return self.account.server

    async def _ask(self, path: str, token: str) -> httpx.Response:
        headers = {"Authorization": f"Bearer {token}", "User-Agent": "Guardian"}
        return await self.whole(self.open("GET", httpx.URL(self.account.server + path), headers))


def json_of(answer: httpx.Response, expected: type) -> Any:
    """An empty one, if the answer holds anything else."""
    with suppress(ValueError):
        if isinstance(body := from_json(answer.content), expected):
            return body
    return expected()


def nested(document: dict[str, Any], *keys: str) -> dict[str, Any]:
    for key in keys:
        document = found if isinstance(found := document.get(key), dict) else {}
    return document
