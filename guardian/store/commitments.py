"""Commitments, with a row for each version."""

from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta

from pydantic import TypeAdapter

from guardian.store.database import IN_LIST, Database, as_list, row_id, stamp
from policies.commitments import Commitment, Timing

_TIMING = TypeAdapter(Timing)
_SELECT = """SELECT c.*, coalesce(substr(m.text, words_start + 1, words_length), '') AS words
             FROM commitments c LEFT JOIN memories m ON m.id = c.memory_id"""
_IS_CURRENT = (
    "c.title != '' AND NOT EXISTS (SELECT 1 FROM commitments later WHERE later.uid = c.uid AND later.id > c.id)"
)
"""One has no title between an edit of its words and their being understood again."""


class CommitmentRows:
    def __init__(self, db: Database, now: Callable[[], datetime]) -> None:
        self._db, self._now = db, now

    def add(self, version: Commitment) -> Commitment:
        """As the newest version of its uid."""
        return self.by_revisions([self._put(version, None)])[0]

    def rewrite(self, version: Commitment) -> None:
        """In the place of the version that has, or had, its revision."""
        self._put(version, version.revision)

    def get(self, uid: str) -> Commitment | None:
        return next(iter(self._select(f"uid = ? AND {_IS_CURRENT}", uid)), None)

    def by_revisions(self, revisions: Iterable[int]) -> list[Commitment]:
        return self._select(f"c.id {IN_LIST}", as_list(revisions))

    def versions(self, uid: str) -> list[Commitment]:
        """Oldest first, as every list here is."""
        return self._select("uid = ?", uid)

    def citing(self, memory_ids: Iterable[str]) -> list[Commitment]:
        """Every version that goes if those memories do."""
        ids = as_list(map(row_id, memory_ids))
        return self._select(f"memory_id {IN_LIST} OR changed_by {IN_LIST}", ids, ids)

    def around(self, since: date, through: date = date.max) -> list[Commitment]:
        """As they stand, and not cancelled: all that may fall on those days."""
        sql = f"last_day >= ? AND first_day <= ? AND NOT cancelled AND {_IS_CURRENT}"
        return self._select(sql, since.isoformat(), through.isoformat())

    def may_ring(self, since: date) -> list[Commitment]:
        """Without most of an imported calendar: what has no alarm, and what was long past when it came."""
        sql = f"""last_day >= ? AND last_day >= date(known_at, '-1 day') AND (c.source != 'import' OR lead IS NOT NULL)
                  AND NOT cancelled AND {_IS_CURRENT}"""
        return self._select(sql, since.isoformat())

    def as_imported(self) -> dict[str, Commitment]:
        """The first version of each, by uid."""
        return {each.uid: each for each in reversed(self._select("c.source = 'import'"))}

    def imported_uids(self) -> list[str]:
        return [row[0] for row in self._db.rows("SELECT DISTINCT uid FROM commitments WHERE source = 'import'")]

    def changes_by_uid(self) -> dict[str, int]:
        return {row[0]: row[1] for row in self._db.rows("SELECT uid, changes FROM commitment_changes")}

    def remove(self, uids: Iterable[str]) -> None:
        """With every version, and all that is noted of them."""
        listed = as_list(uids)
        for table in ("commitments", "commitment_changes"):
            self._db.rows(f"DELETE FROM {table} WHERE uid {IN_LIST}", listed)

    def take_back(self, version: Commitment) -> None:
        """With all that came after it."""
        self._db.rows("DELETE FROM commitments WHERE uid = ? AND id >= ?", version.uid, version.revision)

    def delete(self, versions: Iterable[Commitment]) -> None:
        self._db.rows(f"DELETE FROM commitments WHERE id {IN_LIST}", as_list(each.revision for each in versions))

    def rename_uid(self, uid: str, new_uid: str) -> None:
        self._db.rows("UPDATE commitments SET uid = ? WHERE uid = ?", new_uid, uid)

    def take_edited_blocks(self, memory_id: str) -> list[tuple[str, str | None, str | None]]:
        """The day, start and end of each block that an earlier format's plan had for that memory."""
        sql = "DELETE FROM edited_blocks WHERE memory_id = ? RETURNING day, starts, ends"
        return [(row[0], row[1], row[2]) for row in self._db.rows(sql, row_id(memory_id))]

    def _put(self, version: Commitment, revision: int | None) -> int:
        timing = version.timing
        last = timing.until if timing.rule else timing.day
        text = self._db.scalar("SELECT text FROM memories WHERE id = ?", version.memory_id) or ""
        revision = self._db.scalar(
            "INSERT OR REPLACE INTO commitments VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
            *(revision, version.uid, version.title, _TIMING.dump_json(timing).decode()),
            # A day to spare on each side, for other zones.
            (timing.day - timedelta(days=1)).isoformat(),
            (last + timedelta(days=timing.days) if last else date.max).isoformat(),
            *(version.is_reminder, version.lead, version.cancelled, version.source, version.memory_id),
            *(max(0, text.find(version.words)), len(version.words), version.changed_by, stamp(self._now())),
        )
        return int(revision or 0)

    def _select(self, condition: str, *params: object) -> list[Commitment]:
        return [
            Commitment(
                *(row["uid"], row["title"], _TIMING.validate_json(row["timing"])),
                is_reminder=bool(row["is_reminder"]),
                lead=row["lead"],
                cancelled=bool(row["cancelled"]),
                source=row["source"],
                memory_id=row["memory_id"] and str(row["memory_id"]),
                words=row["words"],
                changed_by=row["changed_by"] and str(row["changed_by"]),
                revision=row["id"],
                known_at=datetime.fromisoformat(row["known_at"]),
            )
            for row in self._db.rows(f"{_SELECT} WHERE {condition} ORDER BY c.id", *params)
        ]
