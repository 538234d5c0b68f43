"""Stated values. An edit adds a revision, so every earlier wording is kept."""

import json
import sqlite3
from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter

from guardian.store.database import Database, row_id, stamp
from policies.values import Reading, Snooze, Value

READING = TypeAdapter(Reading)


@dataclass(frozen=True)
class Revision:
    revision: int
    statement: str
    reading: Reading
    at: datetime
    by_hand: frozenset[str] = frozenset()


class Values:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> list[Value]:
        rows = self._db.rows(
            """SELECT r.*, snoozed_at, snoozed_until
               FROM stated_values v JOIN value_revisions r ON r.value_id = v.id AND r.revision = v.revision
               WHERE removed_at IS NULL ORDER BY v.id"""
        )
        return [
            Value(str(row["value_id"]), row["statement"], _reading(row), row["revision"], _snooze(row), _by_hand(row))
            for row in rows
        ]

    def get(self, value_id: str) -> Value | None:
        return next((value for value in self.all() if value.id == value_id), None)

    def save(
        self,
        statement: str,
        reading: Reading,
        now: datetime,
        value_id: str | None = None,
        by_hand: frozenset[str] = frozenset(),
    ) -> Value:
        """A removed value comes back."""
        with self._db.transaction():
            [saved] = self._db.rows(
                """INSERT INTO stated_values (id, revision) VALUES (?, 1)
                   ON CONFLICT DO UPDATE SET revision = revision + 1, removed_at = NULL RETURNING *""",
                value_id and row_id(value_id),
            )
            self._db.rows(
                """INSERT INTO value_revisions (value_id, revision, statement, reading, at, by_hand)
                   VALUES (?, ?, ?, ?, ?, ?)""",
                *(saved["id"], saved["revision"], statement, READING.dump_json(reading).decode(), stamp(now)),
                json.dumps(sorted(by_hand)),
            )
        return Value(str(saved["id"]), statement, reading, saved["revision"], _snooze(saved), by_hand)

    def outdated(self) -> dict[str, datetime]:
        """The values that an earlier reader read, each with the time when its sentence was said."""
        rows = self._db.rows(
            """SELECT id, min(said.at) AS at FROM stated_values v
               JOIN value_revisions r ON r.value_id = v.id AND r.revision = v.revision
               JOIN value_revisions said ON said.value_id = v.id AND said.statement = r.statement
               WHERE removed_at IS NULL AND r.is_outdated GROUP BY id"""
        )
        return {str(row["id"]): datetime.fromisoformat(row["at"]) for row in rows}

    def keep_reading(self, value_id: str) -> None:
        self._db.rows("UPDATE value_revisions SET is_outdated = 0 WHERE value_id = ?", row_id(value_id))

    def set_snooze(self, value_id: str, snooze: Snooze) -> None:
        self._db.rows(
            "UPDATE stated_values SET snoozed_at = ?, snoozed_until = ? WHERE id = ?",
            *(stamp(snooze.since), stamp(snooze.until), row_id(value_id)),
        )

    def remove(self, value_id: str, now: datetime) -> None:
        self._db.rows("UPDATE stated_values SET removed_at = ? WHERE id = ?", stamp(now), row_id(value_id))

    def history(self, value_id: str) -> list[Revision]:
        rows = self._db.rows("SELECT * FROM value_revisions WHERE value_id = ? ORDER BY revision", row_id(value_id))
        return [
            Revision(row["revision"], row["statement"], _reading(row), datetime.fromisoformat(row["at"]), _by_hand(row))
            for row in rows
        ]


def _reading(row: sqlite3.Row) -> Reading:
    return READING.validate_json(row["reading"])


def _by_hand(row: sqlite3.Row) -> frozenset[str]:
    return frozenset(json.loads(row["by_hand"]))


def _snooze(row: sqlite3.Row) -> Snooze | None:
    ends = row["snoozed_at"], row["snoozed_until"]
    return Snooze(*map(datetime.fromisoformat, ends)) if all(ends) else None
