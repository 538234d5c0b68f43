"""Reads who has mentioned the user, and what the user has replied to."""

from dataclasses import replace
from urllib.parse import quote

import requests

from connectors.mastodon.http import Api, next_cursor
from connectors.mastodon.statuses import read_entry, read_mention
from connectors.mastodon.timeline import PAGE_SIZE, Page
from connectors.post import Entry

# For servers that do not know `types`, as Mastodon before 3.5.
_OTHER_TYPES = ["follow", "follow_request", "favourite", "reblog", "poll"]


def mentions_page(api: Api, my_id: str, before: str | None) -> Page:
    """An entry's id and time are the notification's. What the user's notification policy filters is not asked for."""
    api.leave_room_for_other_apps()
    response = api.call(
        lambda client: client.notifications(
            types=["mention"], exclude_types=_OTHER_TYPES, max_id=before, limit=PAGE_SIZE
        )
    )
    raw = api.json(response, list)
    entries = [_addressed(entry, my_id) for each in raw if (entry := read_mention(each))]
    return Page(entries, _older(response, raw, before))


def own_page(api: Api, my_id: str, before: str | None) -> Page:
    """Asked by their author, Mastodon lists direct messages here too."""
    api.leave_room_for_other_apps()
    response = api.call(
        lambda client: client.account_statuses(
            quote(my_id, safe=""), exclude_reblogs=True, max_id=before, limit=PAGE_SIZE
        )
    )
    raw = api.json(response, list)
    return Page([entry for each in raw if (entry := read_entry(each))], _older(response, raw, before))


def _addressed(entry: Entry, my_id: str) -> Entry:
    """The notification says that it mentions the user, whatever its own list holds."""
    return replace(entry, post=replace(entry.post, mention_ids=tuple(dict.fromkeys([*entry.post.mention_ids, my_id]))))


def _older(response: requests.Response, raw: list[object], before: str | None) -> str | None:
    ids = [str(each["id"]) for each in raw if isinstance(each, dict) and each.get("id")]
    older = next_cursor(response) or (ids[-1] if ids else None)
    return None if older == before else older
