"""Facts, each pointing at the words that told it."""

from collections.abc import Iterable
from datetime import datetime

from guardian.store.database import IN_LIST, Database, as_list, row_id
from policies.facts import Fact

_SELECT = """SELECT f.*, m.at, substr(m.text, words_start + 1, words_length) AS words
             FROM facts f JOIN memories m ON m.id = f.memory_id"""


class FactRows:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, fact: Fact) -> Fact:
        fact_id = self._db.scalar(
            """INSERT INTO facts SELECT NULL, ?, ?, ?, ?, ?, ?, id, instr(text, ?7) - 1, length(?7), NULL
               FROM memories WHERE id = ?8 RETURNING id""",
            *(fact.attribute, fact.value, fact.about, fact.thing, fact.holds, fact.is_news, fact.words, fact.memory_id),
        )
        return self.by_ids([str(fact_id)])[0]

    def mark_replaced(self, old: Fact, new: Fact) -> None:
        self._db.rows("UPDATE facts SET replaced_by = ? WHERE id = ?", new.id, old.id)

    def delete(self, ids: Iterable[str]) -> None:
        self._db.rows(f"DELETE FROM facts WHERE id {IN_LIST}", as_list(map(row_id, ids)))

    def by_ids(self, ids: Iterable[str]) -> list[Fact]:
        return self._select(f"f.id {IN_LIST}", as_list(map(row_id, ids)))

    def all(self) -> list[Fact]:
        """Oldest first, as every list here is."""
        return self._select("1")

    def current(self) -> list[Fact]:
        """With those that tell of an end."""
        return self._select("replaced_by IS NULL")

    def told_in(self, memory_ids: Iterable[str]) -> list[Fact]:
        return self._select(f"memory_id {IN_LIST}", as_list(map(row_id, memory_ids)))

    def _select(self, condition: str, *params: object) -> list[Fact]:
        return [
            Fact(
                *(row["attribute"], row["value"], row["about"], row["thing"]),
                since=datetime.fromisoformat(row["at"]),
                memory_id=str(row["memory_id"]),
                words=row["words"],
                holds=bool(row["holds"]),
                is_news=bool(row["is_news"]),
                replaced_by=row["replaced_by"] and str(row["replaced_by"]),
                id=str(row["id"]),
            )
            for row in self._db.rows(f"{_SELECT} WHERE {condition} ORDER BY m.at, f.id", *params)
        ]
