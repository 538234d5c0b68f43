"""Which posts the user has marked as read."""

import json
from collections.abc import Iterable, Iterator
from datetime import date, datetime

from guardian.store.database import IN_LIST, Database, as_list, stamp

UNREAD_SORTED = 8000
"""The briefing sorts so many of the latest unread posts, and only counts the others."""
_IDS = "SELECT json_group_array(id || '') FROM shown_posts WHERE"


class Marks:
    def __init__(self, db: Database) -> None:
        self._db = db

    def by_day(self, *, unread_only: bool) -> Iterator[tuple[date, list[str]]]:
        """The ids of each day's posts, the latest day first."""
        which, day = "marking = 0 AND" if unread_only else "", date.max.isoformat()
        while day := self._db.scalar(f"SELECT max(day) FROM posts WHERE {which} day < ?", day):
            yield date.fromisoformat(day), json.loads(self._db.scalar(f"{_IDS} {which} day = ?", day))

    def unread(self) -> list[str]:
        return list(json.loads(self._db.scalar(f"{_IDS} marking = 0")))

    def latest_unread(self) -> list[str]:
        return sorted(self.unread(), key=int, reverse=True)[:UNREAD_SORTED]

    def unread_at_home(self, up_to: datetime) -> list[str]:
        return list(json.loads(self._db.scalar(f"{_IDS} marking = 0 AND at_home AND feed_at <= ?", stamp(up_to))))

    def latest(self) -> int:
        """0 if nothing is marked."""
        return int(self._db.scalar("SELECT coalesce(max(marking), 0) FROM posts"))

    def mark(self, post_ids: Iterable[str]) -> None:
        self._db.rows(
            f"UPDATE posts SET marking = ? WHERE id {IN_LIST}", self.latest() + 1, as_list(map(int, post_ids))
        )

    def take_back_only(self, marking: int) -> None:
        self._db.rows("UPDATE posts SET marking = 0 WHERE marking = ?", marking)

    def loudest(self, post_ids: Iterable[str]) -> tuple[str, int]:
        """Who wrote most of these, and how many."""
        row = self._db.row(
            f"SELECT handle, count(*) FROM posts WHERE id {IN_LIST} GROUP BY 1 ORDER BY 2 DESC",
            as_list(map(int, post_ids)),
        )
        return (row[0], row[1]) if row else ("", 0)

    def take_back(self, since_marking: int) -> None:
        self._db.rows("UPDATE posts SET marking = 0 WHERE marking >= max(?, 1)", since_marking)
