"""Where a server keeps its pictures."""

from contextlib import suppress
from urllib.parse import urlsplit

from connectors.errors import InputError, NotFoundError
from connectors.mastodon.address import is_loopback, server_origin
from connectors.mastodon.http import Api, RefusedError


def media_origins(api: Api) -> list[str]:
    """From the server's own thumbnail and its own members' avatars. A post could name any host."""
    me = api.json(api.call(lambda client: client.account_verify_credentials()), dict)
    pictures = [me.get("avatar"), me.get("header")]
    with suppress(NotFoundError, RefusedError):
        about = api.json(api.call(lambda client: client.instance_v1()), dict)
        pictures.append(about.get("thumbnail"))
        # A default picture lies on the server itself, so one more chance of an uploaded one is worth having.
        admin = about.get("contact_account")
        if isinstance(admin, dict) and "@" not in str(admin.get("acct")):
            pictures.append(admin.get("avatar"))
    origins = set()
    for address in pictures:
        if isinstance(address, str) and address.startswith(("https://", "http://")):
            with suppress(InputError):
                origins.add(server_origin(address))
    return sorted(origin for origin in origins if _is_local(api.server) or not _is_local(origin))


def _is_local(origin: str) -> bool:
    return is_loopback(urlsplit(origin).hostname or "")
