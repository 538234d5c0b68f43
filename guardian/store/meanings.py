"""What each message and note of the user's was understood to mean."""

from collections.abc import Sequence

from pydantic import TypeAdapter

from guardian.store.database import Database, row_id
from policies.meaning import Clause, importance_by, tells_something
from policies.memories import Memory

_CLAUSES = TypeAdapter(list[Clause])


class Meanings:
    def __init__(self, db: Database) -> None:
        self._db = db

    def of(self, memory_id: str) -> list[Clause] | None:
        """None until it has been understood."""
        saved = self._db.scalar("SELECT clauses FROM meanings WHERE memory_id = ?", row_id(memory_id))
        return _CLAUSES.validate_json(saved) if saved else None

    def save(self, memory: Memory, clauses: Sequence[Clause]) -> bool:
        """False if the memory was forgotten or edited meanwhile. A note tells something, whatever its form."""
        with self._db.transaction():
            if not self._db.row("SELECT 1 FROM memories WHERE id = ? AND text = ?", memory.id, memory.text):
                return False
            self._db.rows(
                "INSERT OR REPLACE INTO meanings VALUES (?, ?)", memory.id, _CLAUSES.dump_json(list(clauses)).decode()
            )
            if memory.kind == "chat" or tells_something(clauses):
                self._db.rows(
                    "UPDATE memories SET tells = ?, importance = ? WHERE id = ?",
                    *(tells_something(clauses), importance_by(clauses, memory.importance), memory.id),
                )
        return True
