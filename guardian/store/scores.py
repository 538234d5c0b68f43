"""What the judge has worked out. All of it can be computed again."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from guardian.store.database import IN_LIST, Database, as_list

LIKENESS = "0"
"""In place of a value's id: how like a post is to one that was corrected under no value."""


class StoredScore(NamedTuple):
    judged_as: str
    match: float
    stage: str
    passage: int
    """Which of the post's passages matched best."""
    correction_id: int | None
    exception: str | None


class Scores:
    def __init__(self, db: Database) -> None:
        self._db = db

    def of_texts(self, text_hashes: Iterable[str]) -> dict[str, dict[str, StoredScore]]:
        """By text hash, then by value id."""
        found: dict[str, dict[str, StoredScore]] = defaultdict(dict)
        for text, value_id, *score in self._db.rows(
            f"SELECT * FROM scores WHERE text_hash {IN_LIST}", as_list(text_hashes)
        ):
            found[text][str(value_id)] = StoredScore(*score)
        return found

    def save(self, value_id: str, by_text: Mapping[str, StoredScore], *, only_new: bool = False) -> None:
        """With `only_new`, a score that already answers the same reading is left as it is."""
        rows = self._db.rows(
            f"SELECT * FROM scores WHERE +value_id = ? AND text_hash {IN_LIST}", int(value_id), as_list(by_text)
        )
        saved = {text: StoredScore(*score) for text, _, *score in rows}

        def is_due(old: StoredScore | None, new: StoredScore) -> bool:
            return old is None or (old.judged_as != new.judged_as if only_new else old != new)

        self._db.run_each(
            "INSERT OR REPLACE INTO scores VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [(text, value_id, *score) for text, score in by_text.items() if is_due(saved.get(text), score)],
        )

    def clear(self, value_id: str) -> None:
        self._db.rows("DELETE FROM scores WHERE value_id = ?", int(value_id))

    def entailments(self, question: str, passage_hashes: Iterable[str]) -> dict[str, float]:
        rows = self._db.rows(
            f"SELECT passage_hash, logit FROM entailments WHERE question = ? AND passage_hash {IN_LIST}",
            *(question, as_list(passage_hashes)),
        )
        return {row["passage_hash"]: row["logit"] for row in rows}

    def save_entailments(self, answers: Iterable[tuple[str, str, float]]) -> None:
        """Each is a question, a passage's hash and a logit."""
        self._db.run_each("INSERT OR REPLACE INTO entailments VALUES (?, ?, ?)", answers)
