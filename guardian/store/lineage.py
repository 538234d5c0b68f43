"""What was derived from what. It gives citations, the log's inputs and forgetting."""

from collections.abc import Iterable
from typing import Literal

from guardian.store.database import IN_LIST, Database, as_list

Kind = Literal["memory", "output", "value", "correction", "commitment", "post"]


def link(kind: Kind, thing_id: str) -> str:
    return f"{kind}:{thing_id}"


def ids_among(links: Iterable[str], kind: Kind) -> list[str]:
    return [each.partition(":")[2] for each in links if each.startswith(f"{kind}:")]


class Lineage:
    def __init__(self, db: Database) -> None:
        self._db = db

    def record(self, child: str, parents: Iterable[str]) -> None:
        self._db.run_each("INSERT OR IGNORE INTO derived_from VALUES (?, ?)", ((child, parent) for parent in parents))

    def children(self, parent: str) -> list[str]:
        return [row[0] for row in self._db.rows("SELECT child FROM derived_from WHERE parent = ?", parent)]

    def parents(self, child: str) -> list[str]:
        return [row[0] for row in self._db.rows("SELECT parent FROM derived_from WHERE child = ?", child)]

    def with_descendants(self, roots: Iterable[str]) -> list[str]:
        rows = self._db.rows(
            """WITH RECURSIVE family (member) AS (
                   SELECT value FROM json_each(?) UNION SELECT child FROM derived_from, family WHERE parent = member
               ) SELECT member FROM family""",
            as_list(roots),
        )
        return [row[0] for row in rows]

    def erase(self, children: Iterable[str]) -> None:
        self._db.rows(f"DELETE FROM derived_from WHERE child {IN_LIST}", as_list(children))
