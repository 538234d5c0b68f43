"""The log of generated outputs. Each entry's hash covers the one before it."""

import hashlib
import json
import secrets
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from guardian.store.database import IN_LIST, Database, as_list, row_id, stamp
from guardian.store.lineage import Lineage, link
from policies.disclosure import Disclosure, Generated

_CHAINED = ("id", "at", "purpose", "model", "details", "text_hash")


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
        self, text: str, *, purpose: str, model: str, inputs: Sequence[str], now: datetime, flag: str | None = None
    ) -> Output:
        salt = secrets.token_hex(16)
        details = json.dumps({"inputs": list(inputs), "flag": flag})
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
        return _output(row)

    def generated(self, log_id: str | None) -> Generated | None:
        """None once it is forgotten."""
        row = self._db.row("SELECT * FROM outputs WHERE id = ? AND text IS NOT NULL", row_id(log_id or ""))
        return _output(row).generated if row else None

    def newest(self, limit: int, offset: int = 0, containing: str = "") -> list[Output]:
        rows = self._db.rows(
            """SELECT * FROM outputs WHERE instr(casefold(coalesce(text, '')), ?) ORDER BY id DESC
               LIMIT ? OFFSET ?""",
            *(containing.casefold(), limit, offset),
        )
        return list(map(_output, rows))

    def blank(self, log_ids: Iterable[str]) -> None:
        self._db.rows(f"UPDATE outputs SET text = NULL, salt = NULL WHERE id {IN_LIST}", as_list(map(int, log_ids)))

    def verify(self) -> LogCheck:
        with self._db.transaction():
            rows, head = self._db.rows("SELECT * FROM outputs ORDER BY id"), self._db.state("log_head") or ""
        previous = ""
        for row in rows:
            if row["text"] is not None and _hash(row["salt"], row["text"]) != row["text_hash"]:
                return LogCheck(len(rows), f"The text of entry {row['id']} was changed.")
            if _chain_hash(previous, row) != row["chain_hash"]:
                return LogCheck(len(rows), f"Entry {row['id']} was changed or moved, or one before it was removed.")
            previous = row["chain_hash"]
        return LogCheck(len(rows), None if previous == head else "The newest entries were removed.")


def _hash(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def _chain_hash(previous: str, row: sqlite3.Row) -> str:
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
    )
