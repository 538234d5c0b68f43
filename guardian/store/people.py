"""The people whom a wish may name."""

import json
from collections.abc import Sequence
from urllib.parse import urlsplit

from connectors import post
from guardian.store.database import Database
from policies.values import KnownPerson

_POSTS_WITH_BOOSTERS = 5000


def known_people(db: Database, followed: Sequence[post.Person]) -> list[KnownPerson]:
    """Those whom the user follows, then the authors and boosters of the posts that are shown."""
    authors = db.scalar(
        """SELECT json_group_object(handle, coalesce(json_extract(post, '$.author_name'), ''))
           FROM posts WHERE id IN (SELECT max(id) FROM shown_posts GROUP BY handle)"""
    )
    boosters = db.scalar(
        """SELECT json_group_array(DISTINCT value)
           FROM (SELECT boosted_by FROM shown_posts ORDER BY id DESC LIMIT ?), json_each(boosted_by)""",
        _POSTS_WITH_BOOSTERS,
    )
    home = urlsplit(db.scalar("SELECT server FROM posts ORDER BY id DESC LIMIT 1") or "").hostname
    named = [(each.acct, each.name, True) for each in followed]
    named += [(handle, name, False) for handle, name in json.loads(authors).items()]
    named += [(acct, "", False) for acct in json.loads(boosters)]
    people: dict[str, KnownPerson] = {}
    for acct, name, is_followed in named:
        handle = (f"{acct}@{home}" if home and "@" not in acct else acct).lower()
        people.setdefault(handle, KnownPerson(handle, name, is_followed))
    return list(people.values())
