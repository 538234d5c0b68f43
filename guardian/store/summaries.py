"""Which posts each story's summary was written from. Its words are in the log."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from guardian.store.database import IN_LIST, Database, as_list


@dataclass(frozen=True)
class SummaryRow:
    sources: Mapping[str, str]
    """Each post's text hash, by its id."""
    story_size: int
    log_id: str | None
    """None if no try passed the checks."""


class SummaryRows:
    def __init__(self, db: Database) -> None:
        self._db = db

    def save(self, row: SummaryRow) -> None:
        self._db.rows(
            "INSERT OR REPLACE INTO summaries SELECT id, ?, ?, ? FROM posts WHERE id = ?",
            *(json.dumps(row.sources), row.story_size, row.log_id, int(next(iter(row.sources)))),
        )

    def under(self, post_ids: Iterable[str]) -> list[SummaryRow]:
        """Of the largest story first."""
        rows = self._db.rows(
            f"SELECT * FROM summaries WHERE post_id {IN_LIST} ORDER BY story_size DESC", as_list(map(int, post_ids))
        )
        return [
            SummaryRow(json.loads(each["sources"]), each["story_size"], each["log_id"] and str(each["log_id"]))
            for each in rows
        ]
