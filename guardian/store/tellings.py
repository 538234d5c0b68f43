"""Which reminders have been told, in each way: ids and times, and no title."""

from datetime import date, datetime
from typing import Literal

from guardian.store.database import Database, stamp
from policies.reminders import Ring, Telling

Way = Literal["page", "desktop", "push"]
"""A page has told once the user dismisses its banner."""


class Tellings:
    def __init__(self, db: Database) -> None:
        self._db = db

    def by_uid(self, way: Way) -> dict[str, Telling]:
        rows = self._db.rows("SELECT uid, day, place, at, failures FROM tellings WHERE way = ?", way)
        return {
            uid: Telling(date.fromisoformat(day), place, datetime.fromisoformat(at), failures)
            for uid, day, place, at, failures in rows
        }

    def save(self, way: Way, ring: Ring, now: datetime, failures: int = 0) -> None:
        sql = "INSERT OR REPLACE INTO tellings VALUES (?, ?, ?, ?, ?, ?)"
        self._db.rows(sql, ring.uid, way, ring.occurrence.own_day.isoformat(), ring.place, stamp(now), failures)
