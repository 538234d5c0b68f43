"""The names by which other devices reach Guardian, and Guardian reaches Ollama and a push service."""

import ipaddress
import os
import socket
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, AnyHttpUrl, ValidationError

from connectors.mastodon.address import is_loopback

UNKNOWN_HOST = (
    "Guardian does not answer to this host name. "
    "Use the address that `guardian serve` printed, or add the name to web.allowed_hosts."
)
ON_THIS_COMPUTER = {"0.0.0.0": "127.0.0.1", "::": "::1"}
"""Where a server that listens on every address is reached."""
_OLLAMA_PORT = 11434


def _origin(typed: str) -> str:
    try:
        url = AnyHttpUrl(typed if "://" in typed else f"https://{typed}")
    except ValidationError:
        url = None
    if url is None or url.path != "/" or url.query or url.fragment or url.username or "*" in str(url):
        raise ValueError('write a full name with no path, such as "https://guardian.example.net"')
    return str(url).rstrip("/")


def ollama_url(typed: str) -> str:
    """Takes what Ollama takes in OLLAMA_HOST: `box`, `box:8000`, `:8000`, `::1` or a whole address."""
    scheme, has_scheme, place = typed.strip().strip("\"'").strip().rpartition("://")
    with suppress(ValueError):
        place = f"[{ipaddress.IPv6Address(place)}]"
    with suppress(ValueError):
        parts = urlsplit(f"//{place}")
        host = ON_THIS_COMPUTER.get(parts.hostname or "0.0.0.0", parts.hostname or "")
        port = parts.port or (None if has_scheme else _OLLAMA_PORT)
        if not (parts.username or parts.query or parts.fragment):
            named = f"[{host}]" if ":" in host else host
            return str(AnyHttpUrl(f"{scheme or 'http'}://{named}:{port or ''}{parts.path}")).rstrip("/")
    raise ValueError(f"write an address, such as localhost:{_OLLAMA_PORT}")


def ollama_host() -> str | None:
    """None if the variable is wrong. It is another program's, so it must not stop someone who has no use for it."""
    with suppress(ValueError):
        return ollama_url(os.environ.get("OLLAMA_HOST", ""))
    return None


def _push_url(typed: str) -> str:
    with suppress(ValidationError):
        return str(AnyHttpUrl(typed if "://" in typed else f"https://{typed}"))
    raise ValueError("write a web address, such as https://ntfy.example.net/a-long-secret-topic")


PushUrl = Annotated[str, AfterValidator(lambda typed: typed and _push_url(typed))]
OllamaUrl = Annotated[str, AfterValidator(ollama_url)]
PublicUrl = Annotated[str, AfterValidator(lambda typed: typed and _origin(typed))]
HostName = Annotated[str, AfterValidator(lambda typed: urlsplit(_origin(typed)).hostname)]


@dataclass(frozen=True)
class OwnNames:
    """Those of one port."""

    bound_to: str
    public_url: str
    allowed_hosts: Sequence[str]

    def include(self, host_header: str) -> bool:
        """Any other name may be a web page's own, pointed at this computer to read its answers."""
        try:
            host = urlsplit(f"//{host_header}").hostname or ""
            named = (self.bound_to.lower(), urlsplit(self.public_url).hostname, *self.allowed_hosts)
            if is_loopback(host) or host in named:
                return True
            return not is_loopback(self.bound_to) and (
                host == socket.gethostname().lower() or bool(ipaddress.ip_address(host))
            )
        except ValueError:
            return False

    def scheme_at(self, host_header: str, seen: str) -> str:
        """A proxy ends HTTPS, and one on another machine is not believed when it says so."""
        return "https" if self.public_url == f"https://{host_header.lower()}" else seen
