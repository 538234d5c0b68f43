"""The imports, which are known by their memories alone, so that no file's name outlasts them."""

from dataclasses import dataclass
from datetime import datetime

from guardian.store.database import Database, row_id
from policies.memories import IMPORTED

_IMPORTED = f"source GLOB '{IMPORTED}*'"
_GROUP = "coalesce(import_id, source)"


@dataclass(frozen=True)
class Import:
    id: str
    """That of its first memory."""
    name: str
    """Its first file's, or that of the folder or archive which holds that."""
    files: int
    memories: int
    first_at: datetime
    last_at: datetime


class Imports:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> list[Import]:
        """The latest first."""
        rows = self._db.rows(
            f"""SELECT whole.*, source FROM (
                    SELECT min(id) AS id, count(DISTINCT source) AS files, count(*) AS size, min(at) AS first_at,
                        max(at) AS last_at
                    FROM memories WHERE {_IMPORTED} GROUP BY {_GROUP}
                ) AS whole JOIN memories USING (id) ORDER BY id DESC"""
        )
        return [
            Import(
                *(str(row["id"]), row["source"].removeprefix(IMPORTED).split("/")[0], row["files"], row["size"]),
                *map(datetime.fromisoformat, (row["first_at"], row["last_at"])),
            )
            for row in rows
        ]

    def memories_of(self, import_id: str) -> list[str]:
        sql = f"SELECT id FROM memories WHERE {_IMPORTED} AND {_GROUP} = (SELECT {_GROUP} FROM memories WHERE id = ?)"
        return [str(row[0]) for row in self._db.rows(sql, row_id(import_id))]

    def of_earlier_formats(self) -> dict[str, dict[str, str]]:
        """For each file's name, its texts by fingerprint, in the order in which they were stored."""
        found: dict[str, dict[str, str]] = {}
        sql = f"SELECT source, fingerprint, text FROM memories WHERE import_id IS NULL AND {_IMPORTED} ORDER BY id"
        for source, fingerprint, text in self._db.rows(sql):
            found.setdefault(source.removeprefix(IMPORTED), {})[fingerprint] = text
        return found
