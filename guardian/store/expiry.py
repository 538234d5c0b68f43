"""Takes old posts out of the record, and mends the dates that a wrong clock gave to others."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from guardian.store.database import IN_LIST, Database, as_list, stamp


class Expiry:
    def __init__(self, db: Database) -> None:
        self._db = db

    def due(self, fetched_before: datetime, limit: int = -1) -> list[str]:
        """A saved post never is."""
        rows = self._db.rows(
            """SELECT id FROM posts WHERE fetched_at < ? AND id NOT IN (SELECT post_id FROM saved_posts)
               ORDER BY fetched_at LIMIT ?""",
            *(stamp(fetched_before), limit),
        )
        return [str(row[0]) for row in rows]

    def latest_server_time(self) -> datetime | None:
        """The latest date that the server gave. Where it gave none, or one to come, `feed_at` is the fetch."""
        found = self._db.scalar("SELECT feed_at FROM posts WHERE feed_at < fetched_at ORDER BY feed_at DESC LIMIT 1")
        return datetime.fromisoformat(found) if found else None

    def bring_back(self, fetched_after: datetime, now: datetime) -> None:
        """For posts that were fetched while the clock was ahead."""
        self._db.rows(
            """UPDATE posts SET fetched_at = ?1, checked_at = ?1, feed_at = min(feed_at, ?1), day = NULL
               WHERE fetched_at > ?2""",
            *(stamp(now), stamp(fetched_after)),
        )

    def bring_forward(self, up_to: datetime, slack: timedelta) -> None:
        """For posts that were fetched while the clock was behind, and so seem older than earlier arrivals."""
        self._db.rows(
            """UPDATE posts SET fetched_at = latest, feed_at = iif(feed_at = fetched_at, latest, feed_at), day = NULL
               FROM (SELECT id AS post_id, fetched_at AS at, max(fetched_at) OVER (ORDER BY id) AS latest
                     FROM posts WHERE fetched_at <= ?)
               WHERE id = post_id AND julianday(latest) - julianday(at) > ?""",
            *(stamp(up_to), slack / timedelta(days=1)),
        )

    def remove(self, post_ids: Sequence[str]) -> None:
        self._db.rows(f"DELETE FROM posts WHERE id {IN_LIST}", as_list(map(int, post_ids)))
