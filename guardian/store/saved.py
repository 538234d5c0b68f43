"""Which posts are saved for later."""

import json

from guardian.store.database import Database, row_id


class SavedRows:
    def __init__(self, db: Database) -> None:
        self._db = db

    def latest_first(self) -> list[str]:
        """Without those that a mute hides."""
        shown = "SELECT post_id FROM saved_posts WHERE post_id NOT IN hidden_posts ORDER BY id DESC"
        return list(json.loads(self._db.scalar(f"SELECT json_group_array(post_id || '') FROM ({shown})")))

    def add(self, post_id: str) -> None:
        self._db.rows("INSERT OR IGNORE INTO saved_posts (post_id) SELECT id FROM posts WHERE id = ?", row_id(post_id))

    def remove(self, post_id: str) -> None:
        self._db.rows("DELETE FROM saved_posts WHERE post_id = ?", row_id(post_id))
