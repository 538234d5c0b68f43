"""Where a search finds its candidates in the record. Their number is bounded, except for forgetting."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from guardian.store.database import Database, stamp

Span = tuple[datetime, datetime]

_ROWS_SCORED = 5000
_MATCHING = "FROM memory_words WHERE memory_words MATCH ?"


class MemorySearch:
    def __init__(self, db: Database) -> None:
        self._db = db

    def by_words(self, words: Iterable[str], limit: int, span: Span | None = None) -> dict[str, float]:
        """BM25 scores by id: the best of all, and the best within the span."""
        query = " OR ".join(self._telling(words))
        if not query:
            return {}
        matches = f"SELECT rowid AS id, -rank AS score {_MATCHING} ORDER BY rowid DESC LIMIT {_ROWS_SCORED}"
        rows = self._db.rows(f"SELECT * FROM ({matches}) ORDER BY score DESC LIMIT ?", query, limit)
        if span:
            rows += self._db.rows(
                f"""SELECT id, score FROM ({matches}) CROSS JOIN memories USING (id) WHERE at >= ? AND at < ?
                    ORDER BY score DESC LIMIT ?""",
                *(query, *map(stamp, span), limit),
            )
        return {str(memory_id): score for memory_id, score in rows}

    def with_all(self, words: Sequence[str]) -> list[str]:
        """Every one, however many. A script with no capitals may have no spaces either, so it is found inside words."""
        inside = [word for word in words if word.isalpha() and word.lower() == word.upper()]
        whole = " ".join(_phrase(word) for word in words if word not in inside)
        tests = [("instr(text, ?)", word) for word in inside]
        tests += [(f"id IN (SELECT rowid {_MATCHING})", whole)] if whole else []
        sql = f"SELECT id FROM memories WHERE {' AND '.join(test for test, _ in tests) or 0}"
        return [str(row[0]) for row in self._db.rows(sql, *(given for _, given in tests))]

    def weightiest_in(self, span: Span, limit: int) -> list[str]:
        rows = self._db.rows(
            """SELECT id FROM (SELECT id, importance FROM memories WHERE at >= ? AND at < ? ORDER BY at DESC LIMIT ?)
               ORDER BY importance DESC LIMIT ?""",
            *(*map(stamp, span), _ROWS_SCORED, limit),
        )
        return [str(row[0]) for row in rows]

    def last_recalled(self, limit: int) -> list[str]:
        return [
            str(row[0]) for row in self._db.rows("SELECT id FROM memories ORDER BY recalled_at DESC LIMIT ?", limit)
        ]

    def _telling(self, words: Iterable[str]) -> list[str]:
        """The rarest words that fit the budget."""
        sql = f"SELECT count(*) FROM (SELECT 1 {_MATCHING} LIMIT {_ROWS_SCORED})"
        counts = sorted((self._db.scalar(sql, phrase), phrase) for phrase in map(_phrase, words))
        kept, rows = [], 0
        for count, phrase in counts:
            rows += count
            if count and rows <= _ROWS_SCORED:
                kept.append(phrase)
        return kept


def _phrase(word: str) -> str:
    """Quoted, so that it is not read as query syntax."""
    return '"' + word.replace('"', '""') + '"'
