"""Puts an archive's record in the place of an empty one, in one transaction, even under a running server."""

import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from connectors.errors import InputError, NotReadyError
from guardian.home import Home, disk_explained, replacing
from guardian.store import Store
from guardian.upkeep.own_files import files_to_write
from guardian.upkeep.tables import opened, quoted, tables_of, without_triggers
from guardian.upkeep.unpacking import unpack
from policies.words import counted

# Not posts, which the server still has, nor what Guardian wrote: signing in brings both before anyone can restore.
_USERS_OWN = ("stated_values", "corrections", "commitments", "memories WHERE log_id IS NULL")
# The demo's timeline stays with the demo, and only a server can say which hosts its pictures may come from.
_OF_THIS_COMPUTER = ("demo_began", "media_origins", "sync_problem", "wait_until")


@dataclass(frozen=True)
class Restored:
    values: int
    memories: int
    corrections: int
    posts: int
    log_entries: int
    settings: bool
    """Whether config.toml was written."""
    notes: list[str]
    """What was left out, and what the user has still to do."""


def question_before_restoring(here: Store) -> str | None:
    if posts := _posts_in(here):
        return (
            f"The archive will take the place of the {counted(posts, 'post')} here, "
            "and of any sources, plans and digests. Restore it?"
        )
    return None


def restore_from(home: Home, path: Path, agree: Callable[[str], None] | None = None) -> Restored:
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(cause=f"{path} cannot be read: {error.strerror}.", fix="Check the path.") from None
    with file:
        return restore(home, file, agree)


def restore(home: Home, file: IO[bytes], agree: Callable[[str], None] | None = None) -> Restored:
    """All or nothing. `agree` is given a question before anything is replaced, and raises to say no."""
    home.create()
    here = Store(home.data)
    with disk_explained(home.data), home.lock("restore"), opened(home.record) as record, _staging(home) as folder:
        _refuse_users_data(record, home)
        staged, files = unpack(file, folder)
        notes: list[str] = []
        to_write = files_to_write(home, files, notes)
        if agree and (question := question_before_restoring(here)):
            agree(question)
        record.execute("ATTACH ? AS staged", [str(staged.db.path)])
        with home.lock("work"), home.lock("picture-work"), home.lock("slow-work"), home.lock("sync"):
            if replaced := _posts_in(here):
                notes.append(f"The archive took the place of the {counted(replaced, 'post')} here.")
            _fit_to(here, staged)
            with _undone_on_failure(list(to_write)), record:
                record.execute("BEGIN IMMEDIATE")
                _refuse_users_data(record, home)
                _copy_staged(record)
                for path, content in to_write.items():
                    with replacing(path) as written:
                        written.write(content)
        record.execute("PRAGMA main.wal_checkpoint(TRUNCATE)")
    log = here.outputs.verify()
    if log.fault:
        notes.append(f"The log in the archive is not whole. {log.fault}")
    if here.db.state("account") and not (home.demo or (home.data / "account.json").exists()):
        notes.append("An archive holds no sign-in. Sign in again, in Settings or with `guardian login SERVER`.")
    counts = (here.db.scalar(f"SELECT count(*) FROM {table}") for table in ("memories", "corrections", "posts"))
    memories, corrections, posts = counts
    return Restored(len(here.values.all()), memories, corrections, posts, log.entries, home.config in to_write, notes)


def _posts_in(store: Store) -> int:
    return int(store.db.scalar("SELECT count(*) FROM posts"))


@contextmanager
def _staging(home: Home) -> Iterator[Path]:
    """Among the backups, so that what a crash leaves goes the way that they do."""
    folder = home.backups / "restoring"
    shutil.rmtree(folder, ignore_errors=True)
    home.backups.mkdir(mode=0o700, exist_ok=True)
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):
            home.backups.rmdir()


def _refuse_users_data(record: sqlite3.Connection, home: Home) -> None:
    if any(record.execute(f"SELECT 1 FROM main.{table} LIMIT 1").fetchall() for table in _USERS_OWN):
        raise NotReadyError(
            cause=f"{home.data} already holds your values, memories, commitments or corrections. Nothing was changed.",
            fix="Stop Guardian, move that folder away and start again. "
            "To keep it where it is, set GUARDIAN_HOME to a new folder for `guardian restore`.",
        )


def _fit_to(here: Store, staged: Store) -> None:
    """Whoever is signed in here stays signed in."""
    if (account := here.db.state("account")) not in (None, staged.db.state("account")):
        staged.sources.start_over()
        staged.db.set_state("account", account)
    for key in _OF_THIS_COMPUTER:
        staged.db.set_state(key, here.db.state(key))
    staged.db.set_state("server_learnt_at", None)
    staged.db.set_state("filters_restored", "yes")  # The server may hold filters that were made after the export.
    staged.work.add("check_index")


def _copy_staged(record: sqlite3.Connection) -> None:
    with without_triggers(record):
        for table, columns in tables_of(record).items():
            name, listed = quoted(table), quoted(*columns)
            record.execute(f"DELETE FROM main.{name}")
            record.execute(f"INSERT INTO main.{name} ({listed}) SELECT {listed} FROM staged.{name} NOT INDEXED")


@contextmanager
def _undone_on_failure(paths: list[Path]) -> Iterator[None]:
    before = {path: path.read_bytes() if path.exists() else None for path in paths}
    try:
        yield
    except BaseException:
        for path, content in before.items():
            if content is None:
                path.unlink(missing_ok=True)
            elif path.read_bytes() != content:
                path.write_bytes(content)
        raise
