"""A fictional timeline, so that Guardian can be tried with no account. Every person and post in it is invented."""

import re
import tomllib
from collections.abc import Sequence
from datetime import datetime, timedelta
from html import escape
from importlib.resources import files
from itertools import zip_longest
from typing import Any

from connectors.mastodon.signin import Account
from connectors.mastodon.statuses import read_entry
from connectors.mastodon.timeline import Page, SourceKind
from connectors.post import Entry, Post
from guardian.clock import Clock
from policies.values import Reading, Value

DEMO_ACCOUNT = Account(server="https://fiction.example", id="you", acct="you", access_token="")
DEMO_PICTURES = f"{DEMO_ACCOUNT.server}/pictures/"
"""Pages load these from Guardian's own files."""
DEMO_VALUES = (
    Value("", "More birds", Reading("raise", "birds")),
    Value("", "No politics", Reading("fold", "politics")),
)
_EARLIER_POSTS_EVERY = timedelta(minutes=6)
_NEW_POSTS_EVERY = timedelta(minutes=1)


class DemoTimelines:
    """The `earlier` posts are there from the start, and the `later` ones arrive by the clock."""

    def __init__(self, began: datetime, clock: Clock) -> None:
        script = tomllib.loads(files(__name__).joinpath("timeline.toml").read_text(encoding="utf-8"))
        earlier, later = script["earlier"], script["later"]
        times = [began - _EARLIER_POSTS_EVERY * (len(earlier) - index) for index in range(len(earlier))]
        times += [began + _NEW_POSTS_EVERY * (index + 1) for index in range(len(later))]
        statuses: list[dict[str, Any]] = []
        for post, at in zip(earlier + later, times, strict=True):
            statuses.append(_status(post, at, statuses))
        entries = [entry for status in reversed(statuses) if (entry := read_entry(status))]
        self._entries: list[Entry] = [entry for entry in entries if entry.at and entry.at <= clock.now()]

    def page(self, kind: SourceKind, key: str, before: str | None) -> Page:
        return Page(
            [each for each in self._entries if kind == "home" or f"#{key}" in each.post.body.lower()], older=None
        )

    def lookup(self, status_ids: Sequence[str]) -> list[Post]:
        return [entry.post for entry in self._entries if entry.id in status_ids]

    def post(self, status_id: str) -> Post | None:
        return next(iter(self.lookup([status_id])), None)


def _status(post: dict[str, Any], at: datetime, earlier: list[dict[str, Any]]) -> dict[str, Any]:
    number, drawing = len(earlier) + 1, f"{DEMO_PICTURES}{post['drawing']}.svg" if "drawing" in post else None
    options = zip_longest(post.get("poll", []), post.get("votes", []))
    status = {
        "id": number,
        "created_at": at,
        "account": _account(post["by"]),
        "content": f"<p>{'<br>'.join(escape(post['says']).splitlines())}</p>",
        "emojis": [
            {"shortcode": name, "url": f"{DEMO_PICTURES}{name}.svg"} for name in re.findall(r":(\w+):", post["says"])
        ],
        "visibility": post.get("visibility", "public"),
        "language": post.get("language"),
        "spoiler_text": post.get("warning"),
        "in_reply_to_id": number - 1 if post.get("replies") else None,
        "mentions": [{"id": DEMO_ACCOUNT.id}] if "@you" in post["says"] else [],
        "media_attachments": [{"type": "image", "description": post["picture"], "url": drawing}]
        if "picture" in post
        else [],
        "poll": {
            "options": [{"title": title, "votes_count": votes} for title, votes in options],
            "expired": "votes" in post,
        },
        "card": post["card"] | {"image": drawing} if "card" in post else None,
        "quote": earlier[post["quotes"] - 1] if "quotes" in post else None,
    }
    return status | {"account": _account(post["boosted_by"]), "reblog": status} if "boosted_by" in post else status


def _account(name: str) -> dict[str, str]:
    return {"id": name, "acct": f"{name}@fiction.example", "display_name": f"{name.title()} (fictional)"}
