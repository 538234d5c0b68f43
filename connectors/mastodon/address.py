"""From whatever a person types for their server to the address of its API."""

import ipaddress
import re
from urllib.parse import urlsplit

import httpx

from connectors.errors import InputError, NotFoundError
from connectors.mastodon.http import Api, RefusedError
from connectors.text import printable

_HANDLE = re.compile(r"@?([^@/\s:]+)@([^@/\s]+)/?")
_HOST = re.compile(r"[a-z0-9]([a-z0-9.-]*[a-z0-9])?|[0-9a-f:]+")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def server_origin(typed: str) -> str:
    """`mastodon.social`, `https://Mastodon.Social/` and `@me@mastodon.social` give the same origin."""
    text = typed.strip().strip("<>\"'")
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
    if _speaks_mastodon(origin):
        return origin
    if (handle := _HANDLE.fullmatch(typed.strip())) and (home := _webfinger_home(origin, handle[1], handle[2])):
        return home
    raise InputError(
        cause=f"{origin} answers, but it is not a Mastodon server.",
        fix="Type the address at which you read Mastodon in a browser, such as mastodon.social.",
    )


def _speaks_mastodon(origin: str) -> bool:
    api = Api(origin)
    try:
        return "version" in api.json(api.request("GET", "/api/v1/instance"), dict)
    except NotFoundError:
        return False
    except RefusedError as refusal:
        return refusal.code == 401  # A closed server describes itself to its members only.


def _webfinger_home(origin: str, user: str, domain: str) -> str | None:
    api = Api(origin)
    try:
        answer = api.request("GET", "/.well-known/webfinger", {"resource": f"acct:{user}@{domain.lower()}"})
        links = api.json(answer, dict).get("links") or []
    except (NotFoundError, RefusedError):
        return None
    profiles = [str(link.get("href")) for link in links if isinstance(link, dict) and link.get("rel") == "self"]
    homes = (server_origin(url) for url in [*profiles, answer.url] if urlsplit(url).netloc)
    return next((home for home in homes if home != origin and _speaks_mastodon(home)), None)
