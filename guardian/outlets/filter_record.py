"""What the record holds on filter sync."""

from collections.abc import Collection, Mapping
from datetime import datetime, timedelta

from connectors.mastodon.filters import new_mark
from guardian.outlets.filter_plan import OwnFilter
from guardian.store.database import IN_LIST, Database, as_list, stamp

_TRIES = 3
_LEFT_ALONE_FOR = timedelta(hours=1)


class FilterRecord:
    """Filters are kept by account, so that one left behind is found again when its account comes back."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def own(self, account: str) -> list[OwnFilter]:
        rows = self._db.rows(
            "SELECT value_id, mark, filter_id, posts FROM own_filters WHERE account = ? ORDER BY rowid", account
        )
        return [OwnFilter(**row) for row in rows]

    def servers_left_with_filters(self, account: str) -> list[str]:
        """Those of other accounts."""
        rows = self._db.rows("SELECT DISTINCT account FROM own_filters WHERE account != ?", account)
        return [row["account"].split()[0] for row in rows]

    def intend(self, account: str, value_id: str) -> str:
        """The mark for the value's filter."""
        self._db.rows("INSERT OR IGNORE INTO own_filters VALUES (?, ?, ?, NULL, 0)", account, value_id, new_mark())
        return next(own.mark for own in self.own(account) if own.value_id == value_id)

    def note(self, account: str, value_id: str, filter_id: str | None, posts: int) -> None:
        self._db.rows(
            "UPDATE own_filters SET filter_id = ?, posts = ? WHERE account = ? AND value_id = ?",
            *(filter_id, posts, account, value_id),
        )

    def note_gone(self, account: str, filter_id: str) -> None:
        self._db.rows("UPDATE own_filters SET filter_id = NULL WHERE account = ? AND filter_id = ?", account, filter_id)

    def count_posts(self, account: str, value_id: str, more: int) -> None:
        self._db.rows(
            "UPDATE own_filters SET posts = posts + ? WHERE account = ? AND value_id = ?", more, account, value_id
        )

    def keep_only(self, account: str, value_ids: Collection[str]) -> None:
        self._db.rows(
            f"DELETE FROM own_filters WHERE account = ? AND value_id NOT {IN_LIST}", account, as_list(value_ids)
        )

    def is_restored(self) -> bool:
        """Whether the server may hold filters that were made after the record was exported."""
        return bool(self._db.state("filters_restored"))

    def note_caught_up(self) -> None:
        self._db.set_state("filters_restored", None)

    def names(self) -> dict[str, str]:
        return {str(row["value_id"]): row["name"] for row in self._db.rows("SELECT * FROM filter_names")}

    def save_names(self, names: Mapping[str, str]) -> None:
        self._db.run_each("INSERT OR REPLACE INTO filter_names VALUES (?, ?)", names.items())

    def note_refusal(self, server: str, status_id: str, now: datetime) -> None:
        self._db.rows(
            """INSERT INTO filter_refusals SELECT id, 1, ? FROM posts WHERE server = ? AND status_id = ?
               ON CONFLICT DO UPDATE SET tries = tries + 1, at = excluded.at""",
            *(stamp(now), server, status_id),
        )

    def refused(self, now: datetime) -> set[str]:
        """Status ids that are not worth another call yet."""
        rows = self._db.rows(
            "SELECT status_id FROM filter_refusals CROSS JOIN posts ON id = post_id WHERE tries >= ? AND at > ?",
            *(_TRIES, stamp(now - _LEFT_ALONE_FOR)),
        )
        return {row["status_id"] for row in rows}
