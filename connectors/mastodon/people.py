"""Whom the user follows, mutes, blocks and keeps in lists. A server that lacks one of these routes has none."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal
from urllib.parse import quote

from connectors.errors import NotFoundError
from connectors.mastodon.http import Api, RefusedError, next_cursor
from connectors.mastodon.statuses import read_people
from connectors.post import Person
from connectors.text import printable

MOST_PAGES = 100
_PAGE_SIZE = 80


@dataclass(frozen=True)
class UserList:
    id: str
    title: str
    exclusive: bool
    """The server keeps its members' posts out of Home."""


def lists_of(api: Api) -> list[UserList]:
    with suppress(NotFoundError, RefusedError):
        return [
            UserList(str(each.get("id")), printable(str(each.get("title"))), each.get("exclusive") is True)
            for each in api.json(api.call(lambda client: client.lists()), list)
            if isinstance(each, dict)
        ]
    return []


def following(api: Api, account_id: str) -> list[Person]:
    me = quote(account_id, safe="")
    return read_people(_paged(api, lambda client, **page: client.account_following(me, **page), MOST_PAGES)[0])


def shut_out(api: Api, how: Literal["mutes", "blocks"], pages: int) -> tuple[list[tuple[str, str]], bool]:
    """The id and acct of the latest, and whether they are all."""
    found, whole = _paged(api, lambda client, **page: getattr(client, how)(**page), pages)
    return [(each.id, each.acct) for each in read_people(found)], whole


def blocked_domains(api: Api, pages: int) -> tuple[list[str], bool]:
    """The latest, and whether they are all."""
    found, whole = _paged(api, lambda client, **page: client.domain_blocks(**page), pages)
    return [printable(each).lower() for each in found if isinstance(each, str) and each], whole


def _paged(api: Api, method: Callable[..., Any], pages: int) -> tuple[list[object], bool]:
    found: list[object] = []
    before = None
    with suppress(NotFoundError, RefusedError):
        for _ in range(pages):
            api.leave_room_for_other_apps()
            answer = api.call(partial(method, limit=_PAGE_SIZE, max_id=before))
            page = api.json(answer, list)
            found += page
            if not page or next_cursor(answer) in (None, before):
                return found, True
            before = next_cursor(answer)
    return found, False
