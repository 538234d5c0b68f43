"""Which mentions and direct messages are dealt with. It holds ids, and no words."""

import json
from collections.abc import Iterable

from guardian.store.database import IN_LIST, Database, as_list

_TO_THE_USER = "protection IN ('direct', 'mention')"
_OPEN = f"""{_TO_THE_USER} AND NOT EXISTS (
    SELECT 1 FROM answered WHERE answered.server = post.server AND answered.status_id = post.status_id
)"""
_ADD = "INSERT INTO answered (server, status_id, how)"
_A_REPLY_COUNTS_MORE = "ON CONFLICT DO UPDATE SET how = 'replied' WHERE how != 'replied'"


class Answered:
    def __init__(self, db: Database) -> None:
        self._db = db

    def open_ids(self) -> list[str]:
        """Of the posts that still wait."""
        ids = self._db.scalar(f"SELECT json_group_array(id || '') FROM shown_posts AS post WHERE {_OPEN}")
        return list(json.loads(ids))

    def dismiss(self, server: str, status_id: str) -> None:
        self._db.rows(f"{_ADD} VALUES (?, ?, 'dismissed') ON CONFLICT DO NOTHING", server, status_id)

    def dismiss_all(self) -> None:
        self._db.rows(f"{_ADD} SELECT server, status_id, 'dismissed' FROM posts AS post WHERE {_OPEN}")

    def bring_back(self, server: str, status_id: str) -> None:
        self._db.rows(
            "DELETE FROM answered WHERE server = ? AND status_id = ? AND how = 'dismissed'", server, status_id
        )

    def note_replies(self, server: str, to_status_ids: Iterable[str]) -> None:
        self._db.rows(
            f"{_ADD} SELECT ?, value, 'replied' FROM json_each(?) WHERE true {_A_REPLY_COUNTS_MORE}",
            *(server, as_list(to_status_ids)),
        )

    def extend_up_threads(self) -> None:
        """A reply to the last of someone's messages in a row answers them all."""
        self._db.rows(
            f"""WITH RECURSIVE run (server, status_id, handle, parent) AS (
                    SELECT server, status_id, handle, json_extract(post, '$.reply_to')
                    FROM posts JOIN answered USING (server, status_id) WHERE {_TO_THE_USER} AND how = 'replied'
                    UNION SELECT posts.server, posts.status_id, posts.handle, json_extract(post, '$.reply_to')
                    FROM run JOIN posts
                    ON (posts.server, posts.status_id, +posts.handle) = (run.server, run.parent, run.handle)
                )
                {_ADD} SELECT server, status_id, 'replied' FROM run WHERE true {_A_REPLY_COUNTS_MORE}"""
        )

    def gone_among(self, server: str, status_ids: Iterable[str]) -> set[str]:
        found = f"SELECT status_id FROM answered WHERE server = ? AND status_id {IN_LIST} AND gone"
        return {row[0] for row in self._db.rows(found, server, as_list(status_ids))}

    def drop_old(self, keep: int) -> None:
        """Keeps those of stored posts, and the latest `keep` of the gone ones and of the other replies."""
        self._db.run_each(
            """DELETE FROM answered WHERE id IN (
                   SELECT id FROM answered WHERE gone = ? AND NOT EXISTS (
                       SELECT 1 FROM posts WHERE posts.server = answered.server AND posts.status_id = answered.status_id
                   ) ORDER BY id DESC LIMIT -1 OFFSET ?
               )""",
            [(gone, keep) for gone in (False, True)],
        )
