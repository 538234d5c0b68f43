"""Takes old posts out of the record, with the words that other rows have borrowed from them."""

import json
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

from guardian.store.database import IN_LIST, Database, as_list, stamp

_BORROWING = ("parent", "similar_correction")
_IN_THEIR_PLACE = "It rested on another post, which has expired."


class Expiry:
    def __init__(self, db: Database) -> None:
        self._db = db

    def due(self, fetched_before: datetime, limit: int = -1) -> list[str]:
        rows = self._db.rows(
            "SELECT id FROM posts WHERE fetched_at < ? ORDER BY fetched_at LIMIT ?", stamp(fetched_before), limit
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
        ids = as_list(map(int, post_ids))
        with self._db.transaction():
            corrections = {
                str(row[0]) for row in self._db.rows(f"SELECT id FROM corrections WHERE post_id {IN_LIST}", ids)
            }
            words = "".join(
                row[0] for row in self._db.rows(f"DELETE FROM posts WHERE id {IN_LIST} RETURNING words", ids)
            )
            self._take_out_of_digests("".join(words.split()), corrections)

    def _take_out_of_digests(self, unspaced_words: str, correction_ids: Collection[str]) -> None:
        """A saved verdict can quote the post that was replied to, or one that the user corrected."""
        for row_id, saved in self._db.rows("SELECT rowid, verdict FROM digest_posts"):
            verdict = json.loads(saved)
            stale = [
                reason
                for reason in verdict.get("reasons", ())
                if reason["decided_by"] in _BORROWING
                and (
                    reason.get("correction_id") in correction_ids
                    or "".join(reason["evidence"].split()) in unspaced_words
                )
            ]
            for reason in stale:
                reason["evidence"] = _IN_THEIR_PLACE
            if stale:
                self._db.rows("UPDATE digest_posts SET verdict = ? WHERE rowid = ?", json.dumps(verdict), row_id)
