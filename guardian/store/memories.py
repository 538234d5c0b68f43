"""The memory stream's rows."""

import hashlib
import json
import secrets
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from guardian.store.database import IN_LIST, Database, as_list, row_id, stamp
from guardian.store.lineage import Lineage, link
from policies.disclosure import Disclosure
from policies.memories import IMPORTED, Memory, MemoryKind, importance_of, usual_source

_LONGEST_SUPERSEDED = 200
_SELECT = """SELECT m.*, o.model, (
                 SELECT json_group_array(substr(parent, 8)) FROM derived_from
                 WHERE child = 'memory:' || m.id AND parent LIKE 'memory:%'
             ) AS cites
             FROM memories m LEFT JOIN outputs o ON o.id = m.log_id"""


@dataclass(frozen=True)
class NewMemory:
    kind: MemoryKind
    text: str
    at: datetime
    speaker: str | None = None
    conversation: str | None = None
    ref: str | None = None
    log_id: str | None = None
    sources: Sequence[str] = ()
    """Links to what it came from. Those to memories are its citations."""
    source: str | None = None
    """None for the usual one of its kind."""
    fingerprint: str | None = None
    import_id: int | None = None
    importance: int | None = None
    """None to have it judged from the text."""


class Memories:
    def __init__(self, db: Database, lineage: Lineage) -> None:
        self._db, self._lineage = db, lineage

    def add(self, new: NewMemory, memory_id: str | None = None) -> Memory:
        """With `memory_id`, it takes the place of one that was just deleted."""
        with self._db.transaction():
            if memory_id and new.fingerprint:
                self._db.rows("DELETE FROM forgotten_imports WHERE hash = ?", *self._salted([new.fingerprint]))
            memory_id = self._db.scalar(
                """INSERT INTO memories (id, kind, text, at, speaker, conversation, ref, importance, recalled_at,
                   log_id, source, fingerprint, import_id, tells)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id""",
                *(memory_id, new.kind, new.text, stamp(new.at), new.speaker, new.conversation, new.ref),
                *(new.importance or importance_of(new.kind, new.text), stamp(new.at), new.log_id),
                *(new.source or usual_source(new.kind), new.fingerprint, new.import_id, new.kind != "reply"),
            )
            written_as = [link("output", new.log_id)] if new.log_id else []
            self._lineage.record(link("memory", str(memory_id)), [*new.sources, *written_as])
            return self.by_ids([str(memory_id)])[0]

    def delete(self, ids: Iterable[str]) -> None:
        self._db.rows(f"DELETE FROM memories WHERE id {IN_LIST}", as_list(map(row_id, ids)))

    def reword(self, memory: Memory, text: str) -> None:
        """What Guardian wrote becomes a note of the user's. What it means is worked out anew."""
        new = replace(memory, kind="note", source="user") if memory.log_id else memory
        with self._db.transaction():
            if memory.log_id:
                self._lineage.erase([link("memory", memory.id)])
                self._db.rows("UPDATE memories SET log_id = NULL, conversation = NULL WHERE id = ?", memory.id)
            self._db.rows(
                "UPDATE memories SET text = ?, kind = ?, source = ?, importance = ?, tells = 1 WHERE id = ?",
                *(text, new.kind, new.source, importance_of(new.kind, text), memory.id),
            )

    def supersede(self, old_id: str, new_id: str) -> None:
        """A long memory says more than the one thing that changed, and is not marked."""
        sql = "UPDATE memories SET superseded_by = ?1 WHERE id = ? AND id != ?1 AND length(text) <= ?"
        self._db.rows(sql, int(new_id), int(old_id), _LONGEST_SUPERSEDED)

    def revive(self, successor_id: str) -> None:
        self._db.rows("UPDATE memories SET superseded_by = NULL WHERE superseded_by = ?", int(successor_id))

    def by_ids(self, ids: Iterable[str]) -> list[Memory]:
        return self._select(f"WHERE m.id {IN_LIST} ORDER BY m.at, m.id", as_list(map(row_id, ids)))

    def all_ids(self) -> set[str]:
        return {str(row[0]) for row in self._db.rows("SELECT id FROM memories")}

    def count(self) -> int:
        return int(self._db.scalar("SELECT count(*) FROM memories"))

    def count_unindexed(self) -> int:
        return int(self._db.scalar("SELECT count(*) FROM work WHERE kind = 'index'"))

    def known_fingerprints(self, fingerprints: Iterable[str]) -> set[str]:
        """Those of entries that are stored, or were forgotten."""
        salted = self._salted(fingerprints)
        stored = self._db.rows(
            f"SELECT fingerprint FROM memories WHERE fingerprint {IN_LIST}", as_list(salted.values())
        )
        forgotten = self._db.rows(f"SELECT hash FROM forgotten_imports WHERE hash {IN_LIST}", as_list(salted))
        return {row[0] for row in stored} | {salted[row[0]] for row in forgotten}

    def keep_out_of_imports(self, ids: Iterable[str]) -> None:
        sql = f"SELECT fingerprint FROM memories WHERE fingerprint IS NOT NULL AND id {IN_LIST}"
        if fingerprints := [row[0] for row in self._db.rows(sql, as_list(map(row_id, ids)))]:
            self._db.rows("INSERT OR IGNORE INTO state VALUES ('import_salt', ?)", secrets.token_hex(16))
            self._db.run_each("INSERT OR IGNORE INTO forgotten_imports VALUES (?)", zip(self._salted(fingerprints)))

    def copy_of(self, memory: Memory) -> NewMemory:
        """All that it takes to add a text of the user's again, once it is deleted."""
        return NewMemory(
            *(memory.kind, memory.text, memory.at, memory.speaker, memory.conversation, memory.ref),
            sources=self._lineage.parents(link("memory", memory.id)),
            source=memory.source,
            fingerprint=self._db.scalar("SELECT fingerprint FROM memories WHERE id = ?", memory.id),
            import_id=self._db.scalar("SELECT import_id FROM memories WHERE id = ?", memory.id),
        )

    def corrections_with(self, words: str) -> list[str]:
        sql = "SELECT id FROM memories WHERE kind = 'correction' AND instr(text, ?)"
        return [str(row[0]) for row in self._db.rows(sql, words)]

    def newest(
        self, limit: int, offset: int = 0, *, span: tuple[datetime, datetime] | None = None, kind: str | None = None
    ) -> list[Memory]:
        start, end = map(stamp, span) if span else ("", "A")  # Every stamp sorts between these.
        clauses = "WHERE m.at >= ? AND m.at < ? AND kind = coalesce(?, kind) ORDER BY m.at DESC, m.id DESC"
        return self._select(f"{clauses} LIMIT ? OFFSET ?", start, end, kind, limit, offset)

    def latest_of(self, kinds: Iterable[MemoryKind], limit: int) -> list[Memory]:
        """Oldest first."""
        clauses = f"WHERE +kind {IN_LIST} ORDER BY m.at DESC, m.id DESC LIMIT ?"
        return self._select(clauses, as_list(kinds), limit)[::-1]

    def between(self, start: datetime, end: datetime, kinds: Iterable[MemoryKind]) -> list[Memory]:
        clauses = f"WHERE kind {IN_LIST} AND m.at >= ? AND m.at < ? ORDER BY m.at, m.id"
        return self._select(clauses, as_list(kinds), stamp(start), stamp(end))

    def in_conversation(self, conversation: str) -> list[Memory]:
        return self._select("WHERE conversation = ? ORDER BY m.id", conversation)

    def turn_before(self, said: Memory) -> str | None:
        """The id of the user's last message before it in its conversation."""
        sql = "SELECT id FROM memories WHERE id < ? AND conversation = ? AND kind = ? ORDER BY id DESC LIMIT 1"
        found = self._db.scalar(sql, int(said.id), said.conversation, said.kind) if said.conversation else None
        return str(found) if found else None

    def importance_after(self, memory_id: int, kinds: Iterable[MemoryKind]) -> int:
        sql = f"""SELECT total(importance) FROM memories
                  WHERE id > ? AND +kind {IN_LIST} AND speaker IS NULL AND source NOT GLOB ?"""
        return int(self._db.scalar(sql, memory_id, as_list(kinds), f"{IMPORTED}*"))

    def last_turn_before(self, moment: datetime) -> datetime | None:
        found = self._db.scalar("SELECT max(at) FROM memories WHERE kind = 'chat' AND at < ?", stamp(moment))
        return datetime.fromisoformat(found) if found else None

    def last_id(self) -> int:
        return int(self._db.scalar("SELECT coalesce(max(id), 0) FROM memories"))

    def mark_recalled(self, ids: Iterable[str], now: datetime) -> None:
        self._db.rows(f"UPDATE memories SET recalled_at = ? WHERE id {IN_LIST}", stamp(now), as_list(map(int, ids)))

    def _salted(self, fingerprints: Iterable[str]) -> dict[str, str]:
        """Each under its salted hash."""
        salt = self._db.state("import_salt") or ""
        return {hashlib.sha256((salt + each).encode()).hexdigest(): each for each in fingerprints}

    def _select(self, clauses: str, *params: object) -> list[Memory]:
        return [_memory(row) for row in self._db.rows(f"{_SELECT} {clauses}", *params)]


def _memory(row: sqlite3.Row) -> Memory:
    return Memory(
        id=str(row["id"]),
        kind=row["kind"],
        text=row["text"],
        at=datetime.fromisoformat(row["at"]),
        importance=row["importance"],
        recalled_at=datetime.fromisoformat(row["recalled_at"]),
        speaker=row["speaker"],
        conversation=row["conversation"],
        ref=row["ref"],
        cites=tuple(sorted(json.loads(row["cites"]), key=int)),
        log_id=row["log_id"] and str(row["log_id"]),
        disclosure=Disclosure(row["model"]) if row["log_id"] else None,
        source=row["source"],
        superseded_by=row["superseded_by"] and str(row["superseded_by"]),
        tells=bool(row["tells"]),
    )
