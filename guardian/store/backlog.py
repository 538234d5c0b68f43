"""Which posts the judge has yet to read closely. Triggers queue a post that is new, edited, or unread again."""

import json
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime

from guardian.store.database import IN_LIST, Database, as_list, stamp
from guardian.store.posts import StoredPost

LESSONS_REACH = 6000
"""A correction changes the verdicts of so many of the latest posts. Their vectors are kept for that."""
_STILL_MATTERS = "(marking = 0 OR fetched_at >= ?)"
_IN_REACH = f"id > (SELECT max(id) FROM posts) - {LESSONS_REACH}"
_FOLLOWS_AN_UNDONE = """text_hash IN (
    SELECT text_hash FROM scores WHERE value_id = ? AND correction_id > 0
    AND correction_id NOT IN (SELECT id FROM corrections))"""


class Backlog:
    def __init__(self, db: Database) -> None:
        self._db = db

    def follow(self, value_id: str, judged_as: str, taught: str, questions: Sequence[str], since: datetime) -> bool:
        """Queues the unread posts, and those fetched `since`, if the value or its lessons have changed.

        Whether it was judged as something else before.
        """
        with self._db.transaction():
            before = self._db.row("SELECT judged_as, taught FROM judged_values WHERE value_id = ?", int(value_id))
            if before and tuple(before) == (judged_as, taught):
                return False
            self._db.rows(
                """INSERT INTO judged_values (value_id, judged_as, taught, questions) VALUES (?, ?, ?, ?)
                   ON CONFLICT DO UPDATE
                   SET judged_as = excluded.judged_as, taught = excluded.taught, questions = excluded.questions""",
                *(int(value_id), judged_as, taught, as_list(questions)),
            )
            is_same = before is not None and before["judged_as"] == judged_as
            self._db.rows(
                f"""INSERT OR IGNORE INTO backlog SELECT id, ? FROM posts
                    WHERE {_STILL_MATTERS} AND {_IN_REACH if is_same else "true"} OR {_FOLLOWS_AN_UNDONE}""",
                *(int(value_id), stamp(since), int(value_id)),
            )
        return before is not None and not is_same

    def latest(self, *, at_home: bool, limit: int) -> list[str]:
        return self._ids("SELECT id FROM shown_posts WHERE at_home = ? ORDER BY id DESC LIMIT ?", at_home, limit)

    def in_reach(self, since: datetime) -> list[str]:
        return self._ids(f"SELECT id FROM shown_posts WHERE {_STILL_MATTERS} AND {_IN_REACH}", stamp(since))

    def next(self, limit: int, besides: Collection[str] = ()) -> list[str]:
        """Home first, and then the newest."""
        return self._ids(
            f"""SELECT id FROM shown_posts WHERE id IN (SELECT post_id FROM backlog) AND NOT id {IN_LIST}
                ORDER BY at_home DESC, id DESC LIMIT ?""",
            *(as_list(map(int, besides)), limit),
        )

    def values_for(self, post_ids: Iterable[str]) -> list[str]:
        """Those under which any of these posts waits."""
        return self._ids(
            f"SELECT DISTINCT value_id AS id FROM backlog JOIN shown_posts ON id = post_id WHERE post_id {IN_LIST}",
            as_list(map(int, post_ids)),
        )

    def settle(self, value_id: str, read: Iterable[StoredPost]) -> None:
        """A post that was edited meanwhile goes on waiting."""
        self._db.rows(
            """DELETE FROM backlog WHERE value_id = ? AND post_id IN (
                   SELECT posts.id FROM json_each(?) CROSS JOIN posts ON posts.id = key AND text_hash = value)""",
            *(int(value_id), json.dumps({each.id: each.text_hash for each in read})),
        )

    def _ids(self, query: str, *params: object) -> list[str]:
        return list(map(str, json.loads(self._db.scalar(f"SELECT json_group_array(id) FROM ({query})", *params))))
