"""The words of a memory that lie outside the memory stream, and those that SQLite leaves behind."""

from collections.abc import Iterable

from connectors.errors import UnavailableError
from guardian.store.database import IN_LIST, Database, as_list


class Traces:
    def __init__(self, db: Database) -> None:
        self._db = db

    def erase_explanations(self, correction_ids: Iterable[str]) -> None:
        self._db.rows(f"UPDATE corrections SET because = NULL WHERE id {IN_LIST}", as_list(map(int, correction_ids)))

    def erase_wording(self, value_id: str, statement: str) -> None:
        """It must not be in force."""
        self._db.rows("DELETE FROM value_revisions WHERE value_id = ? AND statement = ?", value_id, statement)
        self._db.rows(
            "DELETE FROM filter_names WHERE value_id = ? AND value_id NOT IN (SELECT value_id FROM value_revisions)",
            value_id,
        )

    def last_erased(self) -> int:
        """0 when nothing waits to be scrubbed."""
        return int(self._db.scalar("SELECT coalesce(max(rowid), 0) FROM erased"))

    def strike_off(self, up_to: int) -> None:
        self._db.rows("DELETE FROM erased WHERE rowid <= ?", up_to)

    def scrub(self) -> None:
        """Writes the word indexes and the file anew, since they keep what was deleted, and empties the journal."""
        self._db.rows("INSERT INTO memory_words (memory_words) VALUES ('rebuild')")
        self._db.rows("INSERT INTO post_words (post_words) VALUES ('optimize')")
        self._db.rows("VACUUM")
        if self._db.scalar("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise UnavailableError(
                cause=f"It is deleted, but a copy stays on the disk while another program reads {self._db.path}.",
                fix="Close that program. Guardian will then remove the copy.",
            )
