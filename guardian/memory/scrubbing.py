"""Takes what has left the record off the disk: out of the vectors, the backups and the file's free space."""

import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from filelock import FileLock, Timeout

from connectors.errors import UnavailableError
from guardian.home import BACKUPS, UNFINISHED_SCRUB, disk_explained
from guardian.mind.index import erase_vectors
from guardian.store import Store
from guardian.store.backups import scrub_backup
from guardian.store.traces import Traces
from guardian.store.work import Task

_BATCH = 100_000
# A scrub writes the whole file, so for deleted posts, of which each sync can find some, a large one waits longer.
_WAIT_PER_MEBIBYTE, _LONGEST_WAIT = timedelta(minutes=5), timedelta(days=1)


class Scrubber:
    def __init__(self, store: Store) -> None:
        self._store, self._traces = store, Traces(store.db)
        self._unfinished = store.folder / UNFINISHED_SCRUB

    def after_commit(self, memory_ids: Iterable[str]) -> None:
        """It is queued as well, so that a crash only puts it off."""
        with disk_explained(self._unfinished):
            self._unfinished.touch()
        self._store.work.add("scrub", [0, *memory_ids])
        self._store.db.after_commit(self.finish)

    def is_due(self, now: datetime) -> bool:
        """For what was deleted with no forgetting. Gives True once."""
        db, last = self._store.db, self._store.db.moment("scrubbed_at")
        wait = min(_WAIT_PER_MEBIBYTE * (db.path.stat().st_size >> 20), _LONGEST_WAIT)
        if not self._traces.last_erased() or self._store.work.waiting("scrub", 1) or (last and abs(now - last) < wait):
            return False
        db.set_moment("scrubbed_at", now)
        return True

    def step(self, _: Sequence[Task]) -> Sequence[Task]:
        """For the worker. The scrub strikes off its own tasks."""
        self.finish()
        return ()

    def finish(self) -> None:
        """The worker and whoever forgot may both come, and the second finds none."""
        store = self._store
        with self._lock("scrub"):
            while tasks := store.work.waiting("scrub", _BATCH):
                if memory_ids := [str(task.subject) for task in tasks if task.subject]:
                    erase_vectors(store, memory_ids)
                store.outputs.unquote_flags()
                erased = self._traces.last_erased()
                self._traces.scrub()
                self._scrub_backups()
                self._traces.strike_off(erased)
                store.work.finish(tasks)
            with store.db.transaction():  # Which waits for a forgetting that has yet to commit.
                if not store.work.waiting("scrub", 1):
                    self._unfinished.unlink(missing_ok=True)

    def _scrub_backups(self) -> None:
        folder = self._store.folder / BACKUPS
        try:
            for backup in folder.glob("*.db"):
                scrub_backup(backup, self._store.db.path)
            for draft in folder.glob("unfinished*"):
                draft.unlink()
            with suppress(Timeout, FileNotFoundError), self._lock("restore").acquire(blocking=False):
                shutil.rmtree(folder / "restoring")
        except (OSError, UnavailableError) as error:
            raise UnavailableError(
                cause=f"It is deleted, but a backup in {folder} may still hold it, and cannot be rewritten.",
                fix="Check the free disk space and the folder's permissions, or delete the backup.",
            ) from error

    def _lock(self, name: str) -> FileLock:
        return FileLock(self._store.folder / "locks" / f"{name}.lock")
