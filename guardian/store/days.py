"""A day's plan and its digest. They hold ids, not text, so what is forgotten drops out of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from pydantic import TypeAdapter

from guardian.store.database import Database, stamp
from policies.verdicts import Verdict

_VERDICT = TypeAdapter(Verdict)
DayKind = Literal["plan", "digest"]


@dataclass(frozen=True)
class DayRecord:
    made_at: datetime
    by_schedule: bool
    body: str


class Days:
    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, kind: DayKind, day: date) -> DayRecord | None:
        row = self._db.row("SELECT * FROM days WHERE kind = ? AND day = ?", kind, day.isoformat())
        return DayRecord(datetime.fromisoformat(row["made_at"]), bool(row["by_schedule"]), row["body"]) if row else None

    def latest(self, kind: DayKind, limit: int) -> list[date]:
        """Newest first."""
        rows = self._db.rows("SELECT day FROM days WHERE kind = ? ORDER BY day DESC LIMIT ?", kind, limit)
        return [date.fromisoformat(row[0]) for row in rows]

    def save(self, kind: DayKind, day: date, record: DayRecord) -> None:
        self._db.rows(
            """INSERT INTO days VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
               made_at = excluded.made_at, by_schedule = by_schedule OR excluded.by_schedule, body = excluded.body""",
            *(kind, day.isoformat(), stamp(record.made_at), record.by_schedule, record.body),
        )

    def digest_posts(self, day: date) -> dict[str, Verdict]:
        rows = self._db.rows("SELECT post_id, verdict FROM digest_posts WHERE day = ? ORDER BY rowid", day.isoformat())
        return {str(post_id): _VERDICT.validate_json(verdict) for post_id, verdict in rows}

    def save_digest_posts(self, day: date, verdicts: Mapping[str, Verdict]) -> None:
        self._db.rows("DELETE FROM digest_posts WHERE day = ?", day.isoformat())
        self._db.run_each(
            "INSERT INTO digest_posts SELECT ?, id, ? FROM posts WHERE id = ?",
            (
                (day.isoformat(), _VERDICT.dump_json(each.without_words()).decode(), id_)
                for id_, each in verdicts.items()
            ),
        )
