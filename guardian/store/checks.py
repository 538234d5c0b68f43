"""Whose turn it is to be looked at again on the server, for an edit or a deletion."""

import json
from collections.abc import Iterable
from datetime import datetime
from itertools import chain, zip_longest

from guardian.store.database import IN_LIST, Database, as_list, stamp

_PASSED_ON = """id IN (SELECT post_id FROM digest_posts
                      UNION SELECT * FROM (SELECT id FROM posts ORDER BY feed_at DESC LIMIT 2000))"""
"""What a digest or a feed reader can get."""


class Checks:
    def __init__(self, db: Database, server: str) -> None:
        self._db, self._server = db, server

    def due(self, since: datetime, now: datetime, limit: int) -> list[str]:
        """Status ids that were not checked `since`. By turns the newest at home, where most edits happen, the longest
        unchecked of those that are passed on, and the longest unchecked of all."""
        turns = [
            ("+at_home", "feed_at DESC, length(status_id) DESC, status_id DESC"),
            (_PASSED_ON, "checked_at"),
            ("1", "checked_at"),
        ]
        # A check in the future was made under a wrong clock.
        self._db.rows("UPDATE posts SET checked_at = '' WHERE checked_at > ?", stamp(now))
        found = [
            self._db.scalar(
                f"""SELECT json_group_array(status_id) FROM (SELECT status_id FROM shown_posts
                    WHERE +server = ? AND +checked_at < ? AND {test} ORDER BY {order} LIMIT ?)""",
                *(self._server, stamp(since), limit),
            )
            for test, order in turns
        ]
        return list(dict.fromkeys(filter(None, chain(*zip_longest(*map(json.loads, found))))))[:limit]

    def mark(self, status_ids: Iterable[str], at: datetime | None) -> None:
        """With no time, they come first."""
        self._db.rows(
            f"UPDATE posts SET checked_at = ? WHERE server = ? AND status_id {IN_LIST}",
            *(stamp(at) if at else "", self._server, as_list(status_ids)),
        )
