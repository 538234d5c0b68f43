"""The posts that Guardian has asked the user about."""

from dataclasses import dataclass
from datetime import date

from guardian.store.database import Database, row_id


@dataclass(frozen=True)
class StoredQuestion:
    id: str
    post_id: str
    value_id: str


class Questions:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, day: date, post_id: str, value_id: str) -> None:
        self._db.rows(
            "INSERT OR IGNORE INTO questions (day, post_id, value_id) SELECT ?, id, ? FROM posts WHERE id = ?",
            *(day.isoformat(), value_id, post_id),
        )

    def count_on(self, day: date) -> int:
        return int(self._db.scalar("SELECT count(*) FROM questions WHERE day = ?", day.isoformat()))

    def posts_ever_asked(self) -> set[str]:
        return {str(row[0]) for row in self._db.rows("SELECT post_id FROM questions")}

    def unanswered_on(self, day: date) -> list[StoredQuestion]:
        rows = self._db.rows(
            """SELECT id, post_id, value_id FROM questions q WHERE day = ? AND NOT dismissed
               AND EXISTS (SELECT 1 FROM shown_posts WHERE id = q.post_id)
               AND NOT EXISTS (SELECT 1 FROM corrections WHERE post_id = q.post_id) ORDER BY id""",
            day.isoformat(),
        )
        return [StoredQuestion(*map(str, row)) for row in rows]

    def dismiss(self, question_id: str) -> bool:
        return bool(self._db.row("UPDATE questions SET dismissed = 1 WHERE id = ? RETURNING 1", row_id(question_id)))
