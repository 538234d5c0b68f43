"""The SQLite record: connections, transactions and migrations."""

import json
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from connectors.errors import NotReadyError, UnavailableError

MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
IN_LIST = "IN (SELECT value FROM json_each(?))"
"""Takes `as_list(...)`, however long."""


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


def as_list(items: Iterable[str | int]) -> str:
    return json.dumps(list(items))


def row_id(opaque_id: str) -> int:
    """0, which no row has, for anything that is not an id."""
    return int(opaque_id) if opaque_id.isascii() and opaque_id.isdigit() and len(opaque_id) < 19 else 0


class Database:
    """Each thread has its own connection. Many threads and processes can use one file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()
        with FileLock(path.parent / "locks" / "migrate.lock"):
            if not path.exists():
                path.touch(mode=0o600)
            self._migrate()

    def rows(self, sql: str, *params: object) -> list[sqlite3.Row]:
        with self._explained():
            return self._connection.execute(sql, params).fetchall()

    def row(self, sql: str, *params: object) -> sqlite3.Row | None:
        return next(iter(self.rows(sql, *params)), None)

    def scalar(self, sql: str, *params: object) -> Any:
        row = self.row(sql, *params)
        return row[0] if row else None

    def run_each(self, sql: str, params: Iterable[tuple[object, ...]]) -> None:
        with self.transaction():
            self._connection.executemany(sql, params)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """One inside another joins it."""
        if self._connection.in_transaction:
            yield
            return
        self._local.after_commit = []
        with self._explained(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield
        for action in self._local.after_commit:
            action()

    def after_commit(self, action: Callable[[], None]) -> None:
        if self._connection.in_transaction:
            self._local.after_commit.append(action)
        else:
            action()

    def state(self, key: str) -> str | None:
        found: str | None = self.scalar("SELECT value FROM state WHERE key = ?", key)
        return found

    def set_state(self, key: str, value: str | None) -> None:
        if value is None:
            self.rows("DELETE FROM state WHERE key = ?", key)
        else:
            self.rows("INSERT OR REPLACE INTO state VALUES (?, ?)", key, value)

    def moment(self, key: str) -> datetime | None:
        saved = self.state(key)
        return datetime.fromisoformat(saved) if saved else None

    def set_moment(self, key: str, moment: datetime | None) -> None:
        self.set_state(key, stamp(moment) if moment else None)

    @property
    def _connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            opened = sqlite3.connect(self.path, timeout=30, isolation_level=None)
            opened.row_factory = sqlite3.Row
            opened.create_function("casefold", 1, str.casefold, deterministic=True)  # lower() knows ASCII only.
            opened.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
            self._local.connection = opened
        connection: sqlite3.Connection = self._local.connection
        return connection

    def _migrate(self) -> None:
        version = self.scalar("PRAGMA user_version")
        if version > len(MIGRATIONS):
            raise NotReadyError(
                cause=f"{self.path} was written by a newer Guardian (format {version}), and was left untouched.",
                fix="Upgrade Guardian.",
            )
        self.rows("PRAGMA journal_mode = WAL")
        for number, script in enumerate(MIGRATIONS[version:], start=version + 1):
            with self._explained(), self._connection:
                sql = script.read_text(encoding="utf-8")
                self._connection.executescript(f"BEGIN IMMEDIATE; {sql}\nPRAGMA user_version = {number};")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Faults that a user can mend get a message. Bugs stay bugs."""
        try:
            yield
        except sqlite3.DatabaseError as error:
            fix = _FIXES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if fix is None:
                raise
            raise UnavailableError(cause=f"Guardian cannot use {self.path}: {error}.", fix=fix) from error


_FIXES = {
    sqlite3.SQLITE_FULL: "Free some disk space. What was saved before is whole.",
    sqlite3.SQLITE_IOERR: "Check the disk and its free space.",
    sqlite3.SQLITE_BUSY: "Close the other program that is writing to it.",
    sqlite3.SQLITE_READONLY: "Check the permissions of its folder.",
    sqlite3.SQLITE_CANTOPEN: "Check the permissions of its folder.",
    sqlite3.SQLITE_CORRUPT: "Put a backup in its place, or move it away to start afresh.",
    sqlite3.SQLITE_NOTADB: "Put a backup in its place, or move it away to start afresh.",
}
