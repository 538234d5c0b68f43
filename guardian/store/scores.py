"""What the judge has worked out. All of it can be computed again."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from guardian.store.database import IN_LIST, Database, as_list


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

    def save(self, value_id: str, by_text: Mapping[str, StoredScore]) -> None:
        rows = self._db.rows(
            f"SELECT * FROM scores WHERE +value_id = ? AND text_hash {IN_LIST}", int(value_id), as_list(by_text)
        )
        saved = {text: tuple(score) for text, _, *score in rows}
        self._db.run_each(
            "INSERT OR REPLACE INTO scores VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [(text, value_id, *score) for text, score in by_text.items() if saved.get(text) != score],
        )

    def entailments(self, question: str, passage_hashes: Iterable[str]) -> dict[str, float]:
        rows = self._db.rows(
            f"SELECT passage_hash, logit FROM entailments WHERE question = ? AND passage_hash {IN_LIST}",
            *(question, as_list(passage_hashes)),
        )
        return {row["passage_hash"]: row["logit"] for row in rows}

    def save_entailments(self, question: str, logits: Mapping[str, float]) -> None:
        self._db.run_each(
            "INSERT OR REPLACE INTO entailments VALUES (?, ?, ?)", ((question, *each) for each in logits.items())
        )
