"""Favourites, boosts and bookmarks: all that Guardian ever does to a post."""

from typing import Literal
from urllib.parse import quote

from connectors.mastodon.http import Api

Reaction = Literal["favourite", "boost", "bookmark"]
_ACTIONS: dict[Reaction, str] = {"favourite": "favourite", "boost": "reblog", "bookmark": "bookmark"}


def send_reaction(api: Api, status_id: str, reaction: Reaction, *, on: bool) -> None:
    """Doing it twice is the same as doing it once."""
    action = _ACTIONS[reaction] if on else f"un{_ACTIONS[reaction]}"
    api.json(api.call(lambda client: getattr(client, f"status_{action}")(quote(status_id, safe=""))), dict)
