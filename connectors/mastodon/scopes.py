"""What Guardian may do beyond reading, and the narrowest OAuth scopes for each."""

from collections.abc import Collection
from contextlib import suppress
from typing import Literal

from connectors.errors import GuardianError
from connectors.mastodon.http import Api

Permission = Literal["filters", "reactions"]
SCOPES: dict[Permission, tuple[str, ...]] = {
    "filters": ("write:filters",),
    # Mastodon has no scope for boosting alone.
    "reactions": ("write:favourites", "write:bookmarks", "write:statuses"),
}


def scopes_for(permissions: Collection[Permission]) -> tuple[str, ...]:
    return ("read", *(scope for permission in SCOPES if permission in permissions for scope in SCOPES[permission]))


def covers(scopes: Collection[str], permission: Permission) -> bool:
    return "write" in scopes or all(scope in scopes for scope in SCOPES[permission])


def scopes_of_app(api: Api) -> tuple[str, ...] | None:
    """The most that the token can have. Mastodon tells from 4.3."""
    with suppress(GuardianError):
        scopes = api.json(api.call(lambda client: client.app_verify_credentials()), dict).get("scopes")
        if isinstance(scopes, list) and scopes:
            return tuple(map(str, scopes))
    return None
