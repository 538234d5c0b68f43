"""What the judge has worked out. All of it can be computed again."""

import json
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
    exception: int | None
    """Which of the value's excepted subjects the post is about."""
    untaught: float | None = None
    """What `match` would be with no corrections. None if the value has had none."""


_COLUMNS = ", ".join(StoredScore._fields)
_OF_NO_VALUE = "question NOT IN (SELECT value FROM judged_values, json_each(questions))"


class Scores:
    def __init__(self, db: Database) -> None:
        self._db = db

    def of_texts(self, text_hashes: Iterable[str]) -> dict[str, dict[str, StoredScore]]:
        """By text hash, then by value id."""
        found: dict[str, dict[str, StoredScore]] = defaultdict(dict)
        # As one row: SQLite lets go of Python's lock at every row, and waits for it behind any busy thread.
        packed = self._db.scalar(
            f"""SELECT json_group_array(json_array(text_hash, value_id, {_COLUMNS}))
                FROM scores WHERE text_hash {IN_LIST}""",
            as_list(text_hashes),
        )
        for text, value_id, *score in json.loads(packed):
            found[text][str(value_id)] = StoredScore(*score)
        return found

    def save(self, value_id: str, by_text: Mapping[str, StoredScore], *, only_new: bool = False) -> None:
        """With `only_new`, a score that already answers the same reading is left as it is."""
        rows = self._db.rows(
            f"SELECT text_hash, {_COLUMNS} FROM scores WHERE +value_id = ? AND text_hash {IN_LIST}",
            *(int(value_id), as_list(by_text)),
        )
        saved = {text: StoredScore(*score) for text, *score in rows}

        def is_due(old: StoredScore | None, new: StoredScore) -> bool:
            return old is None or (old.judged_as != new.judged_as if only_new else old != new)

        self._db.run_each(
            f"INSERT OR REPLACE INTO scores (text_hash, value_id, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [(text, value_id, *score) for text, score in by_text.items() if is_due(saved.get(text), score)],
        )

    def clear(self, value_id: str, but_those_as: str | None = None) -> None:
        """With the answers to its claims. They are filed by a hash, on which a guess at the value could be tried."""
        with self._db.transaction():
            self._db.rows("DELETE FROM scores WHERE value_id = ? AND judged_as IS NOT ?", int(value_id), but_those_as)
            if but_those_as or self._db.rows("DELETE FROM judged_values WHERE value_id = ? RETURNING 1", int(value_id)):
                self._db.rows(f"DELETE FROM entailments WHERE {_OF_NO_VALUE}")

    def keep_only(self, passage_hashes: Iterable[str]) -> None:
        """Drops the scores of texts that no post has, and the answers about other passages or for no saved value."""
        self._db.rows("DELETE FROM scores WHERE text_hash NOT IN (SELECT text_hash FROM posts)")
        self._db.rows(
            f"DELETE FROM entailments WHERE {_OF_NO_VALUE} OR NOT passage_hash {IN_LIST}", as_list(passage_hashes)
        )

    def mark_of_inputs(self, post_ids: Iterable[str]) -> str:
        """Changes whenever these posts or the corrections do. It reads no post's text."""
        return str(
            self._db.scalar(
                f"""SELECT json_array(
                        (SELECT group_concat(id || text_hash) FROM shown_posts WHERE id {IN_LIST}),
                        (SELECT group_concat(id || ' ' || coalesce(post_id, '')) FROM corrections))""",
                as_list(map(int, post_ids)),
            )
        )

    def entailments(self, question: str, passage_hashes: Iterable[str]) -> dict[str, float]:
        rows = self._db.rows(
            f"SELECT passage_hash, logit FROM entailments WHERE question = ? AND passage_hash {IN_LIST}",
            *(question, as_list(passage_hashes)),
        )
        return {row["passage_hash"]: row["logit"] for row in rows}

    def save_entailments(self, answers: Iterable[tuple[str, str, float]]) -> None:
        """Each is a question, a passage's hash and a logit."""
        self._db.run_each("INSERT OR REPLACE INTO entailments VALUES (?, ?, ?)", answers)
