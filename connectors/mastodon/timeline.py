"""Reads timelines, and looks at stored posts again."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol
from urllib.parse import quote

from connectors.errors import NotFoundError
from connectors.mastodon.http import RefusedError, ServerFaultError, TokenRejectedError, next_cursor
from connectors.mastodon.signin import Account
from connectors.mastodon.statuses import read_entry
from connectors.post import Entry, Post

PAGE_SIZE = 40
LOOKUP_SIZE = 20

SourceKind = Literal["home", "list", "hashtag"]
_PATHS = {"home": "home", "list": "list/{}", "hashtag": "tag/{}"}


@dataclass(frozen=True)
class Page:
    entries: list[Entry]
    older: str | None
    """Where the next page starts. None at the end."""
    partial: bool = False
    """The server is still rebuilding the timeline, so the page may have holes."""
    unreadable: int = 0


class Timelines(Protocol):
    def page(self, kind: SourceKind, key: str, before: str | None) -> Page: ...

    def lookup(self, status_ids: Sequence[str]) -> list[Post]:
        """Those of the posts that come back from one call. Absence proves nothing."""
        ...

    def post(self, status_id: str) -> Post | None:
        """None only if the server says that the post is gone."""
        ...


class MastodonTimelines:
    def __init__(self, account: Account) -> None:
        self._api = account.api()

    def page(self, kind: SourceKind, key: str, before: str | None) -> Page:
        self._api.leave_room_for_other_apps()
        timeline = _PATHS[kind].format(quote(key, safe=""))
        response = self._api.call(lambda client: client.timeline(timeline, max_id=before, limit=PAGE_SIZE))
        partial = response.status_code == 206
        raw = [] if partial and not response.content else self._api.json(response, list)
        entries = [entry for status in raw if (entry := read_entry(status))]
        older = next_cursor(response) or (entries[-1].id if entries else None)
        return Page(entries, None if older == before else older, partial, unreadable=len(raw) - len(entries))

    def lookup(self, status_ids: Sequence[str]) -> list[Post]:
        self._api.leave_room_for_other_apps()
        try:
            raw = self._api.json(self._api.call(lambda client: client.statuses(list(status_ids))), list)
        except (NotFoundError, RefusedError, ServerFaultError):  # Mastodon has this call from 4.3.
            return []
        return [entry.post for status in raw if (entry := read_entry(status))]

    def post(self, status_id: str) -> Post | None:
        self._api.leave_room_for_other_apps()
        try:
            response = self._api.call(lambda client: client.status(quote(status_id, safe="")))
        except NotFoundError:
            return None
        except (TokenRejectedError, ServerFaultError):
            entry = None
        else:
            entry = read_entry(self._api.json(response, dict))
        if entry is None:
            raise RefusedError(cause=f"{self._api.server} would not show a post.", fix="Try again later.", code=403)
        return entry.post
