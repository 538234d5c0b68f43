"""The timelines that Guardian reads, how far it has got in each, and the gaps."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from datetime import datetime

from connectors.mastodon.http import LONGEST_WAIT
from connectors.mastodon.timeline import SourceKind
from connectors.post import Entry, Person
from guardian.store.database import IN_LIST, Database, as_list, row_id, stamp


@dataclass(frozen=True)
class Source:
    id: str
    kind: SourceKind
    key: str
    title: str
    walk: int
    resume_before: str | None
    overlap: int
    """How many entries of earlier walks this walk has met."""
    walked_at: datetime | None


@dataclass(frozen=True)
class Gap:
    """Between these two syncs, more arrived than the server keeps."""

    source: str
    after: datetime
    before: datetime


class Sources:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> list[Source]:
        return [
            Source(
                **{
                    **row,
                    "id": str(row["id"]),
                    "walked_at": row["walked_at"] and datetime.fromisoformat(row["walked_at"]),
                }
            )
            for row in self._db.rows("SELECT * FROM sources ORDER BY id")
        ]

    def get(self, source_id: str) -> Source | None:
        return next((source for source in self.all() if source.id == source_id), None)

    def add(self, kind: SourceKind, key: str, title: str) -> Source:
        self._db.rows("INSERT OR IGNORE INTO sources (kind, key, title) VALUES (?, ?, ?)", kind, key, title)
        return next(source for source in self.all() if (source.kind, source.key) == (kind, key))

    def remove(self, source_id: str) -> None:
        self._db.rows("DELETE FROM sources WHERE id = ?", row_id(source_id))

    def start_over(self) -> None:
        """Another account has other lists and other timelines. Hashtags carry over."""
        with self._db.transaction():
            hashtags = [source for source in self.all() if source.kind == "hashtag"]
            self._db.rows("DELETE FROM sources")
            self.set_followed([])
            self.set_exclusive_lists([])
            self._db.set_moment("mutes_read_at", None)
            self.add("home", "", "Home")
            for hashtag in hashtags:
                self.add(hashtag.kind, hashtag.key, hashtag.title)

    def wait_until(self, now: datetime) -> datetime | None:
        """The end of a wait that the server asked for, if that lies ahead."""
        until = self._db.moment("wait_until")
        return until if until and now < until <= now + LONGEST_WAIT else None

    def exclusive_lists(self) -> set[str]:
        """Those that were added unasked, whether or not the user has removed them since."""
        return set(json.loads(self._db.state("exclusive_lists") or "[]"))

    def set_exclusive_lists(self, list_ids: Iterable[str]) -> None:
        self._db.set_state("exclusive_lists", as_list(sorted(list_ids)))

    def followed(self) -> list[Person]:
        """Empty until the server has told."""
        return [Person(*each) for each in json.loads(self._db.state("followed") or "[]")]

    def set_followed(self, people: Sequence[Person]) -> None:
        self._db.set_state("followed", json.dumps(list(map(astuple, people))))

    def save_page(self, source: Source, entry_ids: Sequence[str], older: str | None) -> int:
        """The walk's overlap so far."""
        met = self._db.scalar(
            f"SELECT count(*) FROM entries WHERE source_id = ? AND walk < ? AND entry_id {IN_LIST}",
            *(source.id, source.walk, as_list(entry_ids)),
        )
        self._db.run_each(
            "INSERT OR IGNORE INTO entries VALUES (?, ?, ?)", ((source.id, each, source.walk) for each in entry_ids)
        )
        self._db.rows("UPDATE sources SET resume_before = ?, overlap = overlap + ? WHERE id = ?", older, met, source.id)
        return source.overlap + int(met)

    def seen_among(self, source: Source, entries: Sequence[Entry]) -> set[str]:
        rows = self._db.rows(
            f"SELECT entry_id FROM entries WHERE source_id = ? AND entry_id {IN_LIST}",
            *(source.id, as_list(entry.id for entry in entries)),
        )
        return {row[0] for row in rows}

    def drop_old_entries(self, keep: int) -> None:
        """Keeps at least `keep` of each timeline, in whole walks, since one walk's entries have no order."""
        self._db.run_each(
            """DELETE FROM entries WHERE source_id = ?1
               AND walk < (SELECT walk FROM entries WHERE source_id = ?1 ORDER BY walk DESC LIMIT 1 OFFSET ?2)""",
            [(source.id, keep) for source in self.all()],
        )

    def taken_in_walk(self, source: Source) -> int:
        return int(
            self._db.scalar("SELECT count(*) FROM entries WHERE source_id = ? AND walk = ?", source.id, source.walk)
        )

    def has_earlier_entries(self, source: Source) -> bool:
        return bool(
            self._db.row("SELECT 1 FROM entries WHERE source_id = ? AND walk < ? LIMIT 1", source.id, source.walk)
        )

    def end_walk(self, source: Source, now: datetime) -> None:
        self._db.rows(
            "UPDATE sources SET walk = walk + 1, resume_before = NULL, overlap = 0, walked_at = ? WHERE id = ?",
            *(stamp(now), source.id),
        )

    def add_gap(self, gap: Gap, now: datetime) -> None:
        self._db.rows(
            "INSERT INTO gaps VALUES (?, ?, ?, ?)", gap.source, stamp(gap.after), stamp(gap.before), stamp(now)
        )

    def gaps_found(self, since: datetime, until: datetime) -> list[Gap]:
        rows = self._db.rows("SELECT * FROM gaps WHERE found_at BETWEEN ? AND ?", stamp(since), stamp(until))
        return [Gap(row["source"], *(datetime.fromisoformat(row[end]) for end in ("after", "before"))) for row in rows]
