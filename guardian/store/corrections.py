"""The user's corrections, and what each one teaches."""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime

from guardian.store.database import IN_LIST, Database, as_list, row_id, stamp
from policies.verdicts import Correction, CorrectionAction


@dataclass(frozen=True)
class Lesson:
    correction_id: str
    post_id: str
    matches: bool


class Corrections:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(
        self,
        post_id: str,
        action: CorrectionAction,
        *,
        value_id: str | None,
        because: str | None,
        lessons: Mapping[str, bool],
        now: datetime,
    ) -> Correction:
        [row] = self._db.rows(
            """INSERT INTO corrections (post_id, action, value_id, because, at, lessons) VALUES (?, ?, ?, ?, ?, ?)
               RETURNING *""",
            *(post_id, action, value_id, because, stamp(now), json.dumps(lessons)),
        )
        return _correction(row)

    def note_outcome(self, correction_id: str, value_id: str, revision: int) -> None:
        """The user accepted its proposal, which made this revision."""
        self._db.rows(
            "UPDATE corrections SET led_to_value = ?, led_to_revision = ? WHERE id = ?",
            *(row_id(value_id), revision, row_id(correction_id)),
        )

    def outcome(self, correction_id: str) -> tuple[str, int] | None:
        row = self._db.row(
            "SELECT led_to_value, led_to_revision FROM corrections WHERE id = ? AND led_to_value", row_id(correction_id)
        )
        return (str(row[0]), row[1]) if row else None

    def followers(self, correction_id: str) -> list[str]:
        """The posts with a score that follows it."""
        rows = self._db.rows(
            """SELECT id FROM scores JOIN posts USING (text_hash) WHERE correction_id = ?1
               UNION SELECT post_id FROM picture_scores JOIN pictures ON id = picture_id WHERE correction_id = ?1""",
            row_id(correction_id),
        )
        return [str(row[0]) for row in rows]

    def delete(self, correction_id: str) -> None:
        self._db.rows("DELETE FROM corrections WHERE id = ?", row_id(correction_id))

    def by_ids(self, ids: Iterable[str]) -> list[Correction]:
        rows = self._db.rows(f"SELECT * FROM corrections WHERE id {IN_LIST}", as_list(map(row_id, ids)))
        return list(map(_correction, rows))

    def newest(self, limit: int, offset: int = 0) -> list[Correction]:
        rows = self._db.rows("SELECT * FROM corrections ORDER BY id DESC LIMIT ? OFFSET ?", limit, offset)
        return list(map(_correction, rows))

    def latest_by_post(self, post_ids: Iterable[str]) -> dict[str, Correction]:
        rows = self._db.rows(
            f"SELECT * FROM corrections WHERE post_id {IN_LIST} ORDER BY id", as_list(map(int, post_ids))
        )
        return {str(row["post_id"]): _correction(row) for row in rows}

    def under_no_value(self, limit: int) -> list[Correction]:
        """The latest word on each post, where that teaches no value. Newest first."""
        rows = self._db.rows(
            """SELECT * FROM (SELECT max(id), * FROM corrections WHERE post_id IS NOT NULL GROUP BY post_id)
               WHERE lessons = '{}' ORDER BY id DESC LIMIT ?""",
            limit,
        )
        return list(map(_correction, rows))

    def values_taught(self, correction_id: str) -> dict[str, bool]:
        lessons: dict[str, bool] = json.loads(
            self._db.scalar("SELECT lessons FROM corrections WHERE id = ?", correction_id) or "{}"
        )
        return lessons

    def overrulings(self) -> dict[str, tuple[int, int]]:
        """By value: how many posts the user said do not fall under it, and how many do."""
        rows = self._db.rows(
            """SELECT lesson.key, sum(NOT lesson.value), sum(lesson.value)
               FROM corrections c, json_each(c.lessons) lesson
               WHERE c.id IN (SELECT max(id) FROM corrections GROUP BY coalesce(post_id, -id)) GROUP BY lesson.key"""
        )
        return {value_id: (against, for_it) for value_id, against, for_it in rows}

    def lessons_for(self, value_id: str, limit: int) -> list[Lesson]:
        """The latest word on each post that still exists, newest first."""
        rows = self._db.rows(
            """SELECT max(c.id), post_id, lesson.value FROM corrections c, json_each(c.lessons) lesson
               WHERE lesson.key = ? AND post_id IS NOT NULL GROUP BY post_id ORDER BY 1 DESC LIMIT ?""",
            *(value_id, limit),
        )
        return [Lesson(str(correction_id), str(post_id), bool(matches)) for correction_id, post_id, matches in rows]


def _correction(row: sqlite3.Row) -> Correction:
    return Correction(
        id=str(row["id"]),
        post_id=row["post_id"] and str(row["post_id"]),
        action=row["action"],
        value_id=row["value_id"] and str(row["value_id"]),
        because=row["because"],
        at=datetime.fromisoformat(row["at"]),
    )
