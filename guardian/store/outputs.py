"""The log of generated outputs. Each entry's hash covers the one before it."""

import hashlib
import json
import math
import re
import secrets
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from guardian.store.database import IN_LIST, Database, as_list, row_id, stamp
from guardian.store.lineage import Lineage, ids_among, link
from policies.disclosure import Disclosure, Generated

_CHAINED = ("id", "at", "purpose", "model", "details", "text_hash")
_VERIFIED_AT_ONCE = 500
_Row = sqlite3.Row | dict[str, object]


@dataclass(frozen=True)
class Output:
    id: str
    at: datetime
    purpose: str
    model: str
    text: str
    inputs: tuple[str, ...]
    flag: str | None
    """Why the text was stopped or cut short."""
    forgotten: bool
    log_id: str
    """The same as `id`: every generated text comes with these two fields."""
    disclosure: Disclosure
    digest: str | None = None
    """Ollama's digest of the model, or its Hugging Face revision."""
    persona: str | None = None
    """The version of the persona."""
    replaces: str | None = None
    """The stopped entry in whose place this was shown."""

    @property
    def generated(self) -> Generated:
        return Generated(self.text, self.id, self.disclosure)


@dataclass(frozen=True)
class LogCheck:
    entries: int
    fault: str | None


class Outputs:
    def __init__(self, db: Database, lineage: Lineage) -> None:
        self._db, self._lineage = db, lineage

    def append(
        self,
        text: str,
        *,
        purpose: str,
        model: str,
        inputs: Sequence[str],
        now: datetime,
        flag: str | None = None,
        digest: str | None = None,
        persona: str | None = None,
        replaces: str | None = None,
    ) -> Output:
        """Blank from the start if a memory among the inputs was forgotten while the text was being written."""
        salt = secrets.token_hex(16)
        details = json.dumps(
            {"inputs": list(inputs), "flag": flag, "digest": digest, "persona": persona, "replaces": replaces}
        )
        with self._db.transaction():
            previous = self._db.state("log_head") or ""
            [row] = self._db.rows(
                "INSERT INTO outputs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, '') RETURNING *",
                *(stamp(now), purpose, model, details, text, salt, _hash(salt, text)),
            )
            head = _chain_hash(previous, row)
            self._db.rows("UPDATE outputs SET chain_hash = ? WHERE id = ?", head, row["id"])
            self._db.set_state("log_head", head)
            self._lineage.record(link("output", row["id"]), inputs)
            if self._any_forgotten(ids_among(inputs, "memory")):
                self.blank([row["id"]])
                return replace(_output(row), text="", forgotten=True)
        return _output(row)

    def _any_forgotten(self, memory_ids: Sequence[str]) -> bool:
        return bool(
            self._db.scalar(
                """SELECT count(*) FROM json_each(?) WHERE value NOT IN (SELECT id FROM memories)
                   AND value <= (SELECT seq FROM sqlite_sequence WHERE name = 'memories')""",
                as_list(map(row_id, memory_ids)),
            )
        )

    def generated(self, log_id: str | None) -> Generated | None:
        """None once it is forgotten."""
        row = self._db.row("SELECT * FROM outputs WHERE id = ? AND text IS NOT NULL", row_id(log_id or ""))
        return _output(row).generated if row else None

    def digest_of(self, log_id: str) -> str | None:
        row = self._db.row("SELECT * FROM outputs WHERE id = ?", row_id(log_id))
        return _output(row).digest if row else None

    def by_ids(self, log_ids: Iterable[str]) -> list[Output]:
        rows = self._db.rows(f"SELECT * FROM outputs WHERE id {IN_LIST}", as_list(map(row_id, log_ids)))
        return list(map(_output, rows))

    def quoting(self, statement: str) -> list[Output]:
        """Those that quote a value's wording, or propose it."""
        sql = "SELECT * FROM outputs WHERE instr(text, '“' || ?1 || '”') OR (purpose = 'proposal' AND text = ?1)"
        return list(map(_output, self._db.rows(sql, statement)))

    def with_first_parts(self, log_ids: Iterable[str]) -> list[str]:
        return [part.id for each in self.by_ids(log_ids) for part in self._parts(each)]

    def whole(self, log_id: str) -> Output | None:
        """As `newest` lists it."""
        return next(map(self._joined, self.by_ids([log_id])), None)

    def newest(self, limit: int, offset: int = 0, containing: str = "", flagged: bool = False) -> list[Output]:
        """A reply with an aside is listed once, whole."""
        rows = self._db.rows(
            """SELECT * FROM outputs o
               WHERE (NOT ? OR json_extract(details, '$.flag') IS NOT NULL) AND instr(casefold(coalesce(text, '')), ?)
               AND NOT (purpose = 'chat' AND EXISTS (
                   SELECT 1 FROM derived_from JOIN outputs whole ON whole.id = substr(child, 8)
                   WHERE parent = 'output:' || o.id AND child GLOB 'output:*' AND whole.purpose = 'chat'
               )) ORDER BY id DESC LIMIT ? OFFSET ?""",
            *(flagged, containing.casefold(), limit, offset),
        )
        return [self._joined(_output(row)) for row in rows]

    def _parts(self, output: Output) -> list[Output]:
        """A reply is logged as it ends. If code adds an aside, the whole is logged too, and comes last here."""
        given = self.by_ids(ids_among(output.inputs, "output")) if output.purpose == "chat" else []
        return [*(part for each in given if each.purpose == "chat" for part in self._parts(each)), output]

    def _joined(self, output: Output) -> Output:
        parts = self._parts(output)
        own = {link("output", part.id) for part in parts}
        inputs = tuple(dict.fromkeys(each for part in parts for each in part.inputs if each not in own))
        return replace(output, inputs=inputs, persona=parts[0].persona, replaces=parts[0].replaces)

    def blank(self, log_ids: Iterable[str]) -> None:
        """Also blanks a stopped text that one of these replaced, since both begin with the same words."""
        ids = as_list(map(int, log_ids))
        rows = self._db.rows(
            f"""SELECT id, chain_hash FROM outputs WHERE id {IN_LIST}
                OR id IN (SELECT json_extract(details, '$.replaces') FROM outputs WHERE id {IN_LIST})""",
            *(ids, ids),
        )
        self._db.run_each("UPDATE outputs SET text = NULL, salt = ? WHERE id = ?", ((_seal(r), r["id"]) for r in rows))

    def unquote_flags(self) -> None:
        """In formats 1 and 2 a flag could quote a word of its text. Once that is forgotten, the word goes too."""
        for row in self._db.rows(r"SELECT * FROM outputs WHERE text IS NULL AND instr(details, '\u201c')"):
            before = self._db.scalar("SELECT chain_hash FROM outputs WHERE id < ? ORDER BY id DESC LIMIT 1", row["id"])
            mended = dict(row) | {"details": re.sub(r"\\u201c.*\\u201d", "A word", row["details"])}
            # The chain covers the flag, so a seal must take its place. One that was tampered with gets none.
            seal = row["salt"] if _fault_in(row, before or "") else _seal_of_mended(before or "", mended)
            sql = "UPDATE outputs SET text = NULL, details = ?, salt = ? WHERE id = ?"
            self._db.rows(sql, mended["details"], seal, row["id"])

    def verify(self) -> LogCheck:
        """Checks the log as it stood at the start, a batch at a time, while others go on writing."""
        [(count, last, head)] = self._db.rows(
            "SELECT count(*), max(id), coalesce((SELECT value FROM state WHERE key = 'log_head'), '') FROM outputs"
        )
        previous, after = "", -math.inf
        while rows := self._db.rows(
            "SELECT * FROM outputs WHERE id > ? AND id <= ? ORDER BY id LIMIT ?", after, last, _VERIFIED_AT_ONCE
        ):
            for row in rows:
                if fault := _fault_in(row, previous):
                    return LogCheck(count, fault)
                previous, after = row["chain_hash"], row["id"]
        return LogCheck(count, None if previous == head else "The newest entries were removed.")


def _fault_in(row: sqlite3.Row, previous: str) -> str | None:
    if row["text"] is None and row["salt"] == _seal_of_mended(previous, row):
        return None
    if _chain_hash(previous, row) != row["chain_hash"]:
        return f"Entry {row['id']} was changed or moved, or one before it was removed."
    if row["text"] is not None:
        return (
            None
            if _hash(row["salt"], row["text"]) == row["text_hash"]
            else f"The text of entry {row['id']} was changed."
        )
    # Format 1 left no seal, and its entries are known by having no digest field.
    forgotten = row["salt"] == _seal(row) or (row["salt"] is None and "digest" not in json.loads(row["details"]))
    return None if forgotten else f"The text of entry {row['id']} was blanked, and not by forgetting."


def _hash(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=repr).encode()).hexdigest()


def _seal(row: sqlite3.Row) -> str:
    """Forgetting leaves this in place of the salt."""
    return _hash("forgotten", row["chain_hash"])


def _seal_of_mended(previous: str, row: _Row) -> str:
    return _hash("mended", _chain_hash(previous, row), row["chain_hash"])


def _chain_hash(previous: str, row: _Row) -> str:
    return _hash(previous, *(row[column] for column in _CHAINED))


def _output(row: sqlite3.Row) -> Output:
    details = json.loads(row["details"])
    return Output(
        id=str(row["id"]),
        at=datetime.fromisoformat(row["at"]),
        purpose=row["purpose"],
        model=row["model"],
        text=row["text"] or "",
        inputs=tuple(details["inputs"]),
        flag=details["flag"],
        forgotten=row["text"] is None,
        log_id=str(row["id"]),
        disclosure=Disclosure(row["model"]),
        digest=details.get("digest"),
        persona=details.get("persona"),
        replaces=details.get("replaces"),
    )
