"""The queue of background work. It is in the record, so it survives a crash."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from guardian.store.database import Database

WorkKind = Literal[
    "check_index", "score", "propose", "index", "refine", "filters", "scrub", "understand", "expire", "backlog",
    "brief", "summarise", "withdraw", "pictures",
]  # fmt: skip


@dataclass(frozen=True)
class Task:
    kind: WorkKind
    subject: int
    """The id of the value, the correction or the memory."""
    ticket: int


class WorkQueue:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.changed = threading.Event()
        """Wakes this process's worker."""

    def add(self, kind: WorkKind, subjects: Iterable[int | str] = (0,)) -> None:
        self._db.run_each(
            "INSERT INTO work (kind, subject) VALUES (?, ?) ON CONFLICT DO UPDATE SET ticket = ticket + 1",
            ((kind, int(subject)) for subject in subjects),
        )
        self._db.after_commit(self.changed.set)

    def waiting(self, kind: WorkKind, limit: int) -> list[Task]:
        """The newest first. Messages are understood in order, since one may change what another told."""
        order = "ASC" if kind == "understand" else "DESC"
        rows = self._db.rows(f"SELECT * FROM work WHERE kind = ? ORDER BY subject {order} LIMIT ?", kind, limit)
        return [Task(**row) for row in rows]

    def finish(self, tasks: Iterable[Task]) -> None:
        self._db.run_each(
            "DELETE FROM work WHERE kind = ? AND subject = ? AND ticket = ?",
            ((task.kind, task.subject, task.ticket) for task in tasks),
        )

    def count(self) -> int:
        return int(self._db.scalar("SELECT count(*) FROM work"))
