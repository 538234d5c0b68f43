"""The SQLite record: connections, transactions and migrations."""

import json
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from connectors.errors import NotReadyError, UnavailableError
from guardian.home import BACKUPS, disk_explained

MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
IN_LIST = "IN (SELECT value FROM json_each(?))"
"""Takes `as_list(...)`, however long."""
_OLDEST_SQLITE = (3, 37)  # Ubuntu 22.04 has this one, so no query may use a later feature, such as ->>.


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
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise NotReadyError(
                cause="This Python's SQLite is older than {}.{}, which Guardian needs.".format(*_OLDEST_SQLITE),
                fix="Install Guardian with a newer Python, such as one from uv or conda-forge.",
            )
        self.path = path
        self._local = threading.local()
        with disk_explained(path.parent), FileLock(path.parent / "locks" / "migrate.lock"):
            refuse_newer(path)
            if not path.exists():
                path.touch(mode=0o600)
            self._migrate()

    def rows(self, sql: str, *params: object) -> list[sqlite3.Row]:
        with explained(self.path):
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
        with explained(self.path), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield
        for action in self._local.after_commit:
            action()

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """A transaction that is taken back, with all that waits for its commit."""
        with self.transaction():
            waiting = list(self._local.after_commit)
            self.rows("SAVEPOINT rehearsal")
            try:
                yield
            finally:
                if self._connection.in_transaction:  # A full disk ends it.
                    self.rows("ROLLBACK TO rehearsal")
                self._local.after_commit = waiting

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
            self._local.connection = connected(self.path)
        connection: sqlite3.Connection = self._local.connection
        return connection

    def _migrate(self) -> None:
        version = self.scalar("PRAGMA user_version")
        self.rows("PRAGMA journal_mode = WAL")
        if version < current_format():
            if version:
                self._back_up(version)
            with explained(self.path), self._connection:
                self._connection.executescript(f"BEGIN IMMEDIATE; {migrations_between(version, current_format())}")
            self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def _back_up(self, version: int) -> None:
        """The copy gets its name only when it is whole."""
        draft = self.path.parent / BACKUPS / "unfinished"
        draft.parent.mkdir(mode=0o700, exist_ok=True)
        for leftover in draft.parent.glob("unfinished*"):
            leftover.unlink()
        draft.touch(mode=0o600)
        try:
            with explained(draft), closing(sqlite3.connect(draft)) as copy:
                self._connection.backup(copy)
            draft.replace(draft.with_name(f"guardian-format-{version}.db"))
        finally:
            draft.unlink(missing_ok=True)


def connected(path: Path) -> sqlite3.Connection:
    opened = sqlite3.connect(path, timeout=30, isolation_level=None)
    opened.row_factory = sqlite3.Row
    opened.create_function("casefold", 1, str.casefold, deterministic=True)  # lower() knows ASCII only.
    opened.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
    return opened


def current_format() -> int:
    return len(MIGRATIONS)


def migrations_between(old: int, new: int) -> str:
    scripts = (script.read_text(encoding="utf-8") for script in MIGRATIONS[old:new])
    return "\n".join([*scripts, f"PRAGMA user_version = {new};"])


def refuse_newer(path: Path) -> None:
    """Only reads: an ordinary connection would fold the write-ahead log into the file as it closed."""
    if not path.exists():
        return
    mode = "mode=ro" if path.with_name(f"{path.name}-wal").exists() else "immutable=1"
    with explained(path), closing(sqlite3.connect(f"{path.absolute().as_uri()}?{mode}", uri=True, timeout=30)) as seen:
        [(version,)] = seen.execute("PRAGMA user_version")
    if version > current_format():
        raise NotReadyError(
            cause=f"{path} was written by a newer Guardian (format {version}), and was left untouched.",
            fix="Upgrade Guardian.",
        )


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Faults that a user can mend get a message. Bugs stay bugs."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        fix = _FIXES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if fix is None:
            raise
        raise UnavailableError(cause=f"Guardian cannot use {path}: {error}.", fix=fix) from error


_REPLACE_IT = "Put a backup in its place, or move it away and then run `guardian restore FILE` or start afresh."
_FIXES = {
    sqlite3.SQLITE_FULL: "Free some disk space. What was saved before is whole.",
    sqlite3.SQLITE_IOERR: "Check the disk and its free space.",
    sqlite3.SQLITE_BUSY: "Close the other program that is writing to it.",
    sqlite3.SQLITE_READONLY: "Check the permissions of its folder.",
    sqlite3.SQLITE_CANTOPEN: "Check the permissions of its folder.",
    sqlite3.SQLITE_CORRUPT: _REPLACE_IT,
    sqlite3.SQLITE_NOTADB: _REPLACE_IT,
}
