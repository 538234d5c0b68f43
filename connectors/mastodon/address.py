"""From whatever a person types for their server to the address of its API."""

import ipaddress
import re
from contextlib import suppress

import httpx

from connectors.errors import InputError, NotFoundError
from connectors.mastodon.http import Api, RefusedError
from connectors.text import printable

_PASTED_AROUND = " \t\r\n<>\"'“”‘’\u00a0\u200b\u200e\u200f\ufeff"
_HANDLE = re.compile(r"@?([^@/\s:]+)@([^@/\s]+)/?")
_HOST = re.compile(r"[a-z0-9]([a-z0-9.-]*[a-z0-9])?|[0-9a-f:]+")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def server_origin(typed: str) -> str:
    """`mastodon.social`, `https://Mastodon.Social/` and `@me@mastodon.social` give the same origin."""
    text = typed.strip(_PASTED_AROUND)
    if handle := _HANDLE.fullmatch(text):
        text = handle[2]
    try:
        url = httpx.URL(text if "://" in text else f"//{text.lstrip('@')}")
        host = url.raw_host.decode().lower().rstrip(".")
    except (httpx.InvalidURL, UnicodeError):
        url, host = httpx.URL(), ""
    if not _HOST.fullmatch(host) or url.scheme not in ("", "http", "https") or not 0 <= (url.port or 0) < 2**16:
        raise InputError(
            cause=f"“{printable(typed)[:100]}” is not a server address.",
            fix="Type the server's name, such as mastodon.social, or your handle, such as @me@mastodon.social.",
        )
    # The token crosses a network only inside TLS.
    scheme = (url.scheme or "http") if is_loopback(host) else "https"
    port = url.port if url.port not in (None, {"http": 80, "https": 443}[scheme]) else None
    return str(httpx.URL(scheme=scheme, host=host, port=port))


def find_server(typed: str) -> str:
    """The origin that serves the API. A handle's domain may only point to it, by WebFinger."""
    origin = server_origin(typed)
    if server := _server_at(origin):
        return server
    handle = _HANDLE.fullmatch(typed.strip(_PASTED_AROUND))
    for profile in _webfinger(origin, handle[1], handle[2]) if handle else ():
        with suppress(InputError):
            if server := _server_at(server_origin(profile)):
                return server
    raise InputError(
        cause=f"{origin} answers, but it is not a Mastodon server.",
        fix="Type the address at which you read Mastodon in a browser, such as mastodon.social.",
    )


def _server_at(origin: str) -> str | None:
    """The origin that answers in the end, because a token does not follow a redirect."""
    api = Api(origin)
    try:
        answer = api.request("GET", "/api/v1/instance")
        return server_origin(answer.url) if "version" in api.json(answer, dict) else None
    except NotFoundError:
        return None
    except RefusedError as refusal:
        return origin if refusal.code == 401 else None  # A closed server describes itself to its members only.


def _webfinger(origin: str, user: str, domain: str) -> list[str]:
    """Addresses that may be on the user's server."""
    api = Api(origin)
    try:
        answer = api.request("GET", "/.well-known/webfinger", {"resource": f"acct:{user}@{domain.lower()}"})
        links = api.json(answer, dict).get("links")
    except (NotFoundError, RefusedError):
        return []
    links = links if isinstance(links, list) else []
    profiles = [str(link.get("href")) for link in links if isinstance(link, dict) and link.get("rel") == "self"]
    return [url for url in [*profiles, answer.url] if "://" in url]
