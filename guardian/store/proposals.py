"""Values that Guardian has proposed, and that wait for the user's yes."""

from dataclasses import dataclass

from guardian.store.database import Database, row_id
from guardian.store.outputs import Outputs
from guardian.store.values import READING
from policies.disclosure import Generated
from policies.values import Reading, Value


@dataclass(frozen=True)
class Proposal:
    id: str
    """That of the correction which led to it."""
    statement: Generated
    reading: Reading
    value_id: str | None
    """The value that it would sharpen. None for a new one."""


class Proposals:
    def __init__(self, db: Database, outputs: Outputs) -> None:
        self._db, self._outputs = db, outputs

    def add(self, correction_id: str, statement: Generated, reading: Reading, sharpens: Value | None) -> None:
        self._db.rows(
            "INSERT OR IGNORE INTO proposals SELECT id, ?, ?, ?, ? FROM corrections WHERE id = ?",
            *((sharpens.id, sharpens.revision) if sharpens else (None, None)),
            *(READING.dump_json(reading).decode(), statement.log_id, correction_id),
        )

    def waiting(self) -> list[Proposal]:
        """One lapses when its value changes, or its words are forgotten."""
        rows = self._db.rows(
            """SELECT p.* FROM proposals p LEFT JOIN stated_values v ON v.id = p.value_id
               WHERE p.revision IS v.revision AND v.removed_at IS NULL ORDER BY correction_id"""
        )
        return [
            Proposal(
                str(row["correction_id"]),
                statement,
                READING.validate_json(row["reading"]),
                row["value_id"] and str(row["value_id"]),
            )
            for row in rows
            if (statement := self._outputs.generated(str(row["log_id"])))
        ]

    def delete(self, proposal_id: str) -> None:
        self._db.rows("DELETE FROM proposals WHERE correction_id = ?", row_id(proposal_id))
