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
    statement: Generated
    reading: Reading
    value_id: str | None
    """The value that it would sharpen. None for a new one."""
    correction_id: str | None
    """The correction that it came of."""


class Proposals:
    def __init__(self, db: Database, outputs: Outputs) -> None:
        self._db, self._outputs = db, outputs

    def add(self, correction_id: str | None, statement: Generated, reading: Reading, sharpens: Value | None) -> None:
        """Nothing is added for a correction that has been undone meanwhile."""
        self._db.rows(
            """INSERT OR IGNORE INTO proposals SELECT NULL, ?1, ?2, ?3, ?4, ?5
               WHERE ?1 IS NULL OR ?1 IN (SELECT id FROM corrections)""",
            correction_id and int(correction_id),
            *((sharpens.id, sharpens.revision) if sharpens else (None, None)),
            *(READING.dump_json(reading).decode(), statement.log_id),
        )

    def waiting(self) -> list[Proposal]:
        """One lapses when its value changes, or its words are forgotten."""
        rows = self._db.rows(
            """SELECT p.* FROM proposals p LEFT JOIN stated_values v ON v.id = p.value_id
               WHERE p.revision IS v.revision AND v.removed_at IS NULL ORDER BY p.id"""
        )
        return [
            Proposal(
                str(row["id"]),
                statement,
                READING.validate_json(row["reading"]),
                row["value_id"] and str(row["value_id"]),
                row["correction_id"] and str(row["correction_id"]),
            )
            for row in rows
            if (statement := self._outputs.generated(str(row["log_id"])))
        ]

    def delete(self, proposal_id: str) -> None:
        self._db.rows("DELETE FROM proposals WHERE id = ?", row_id(proposal_id))
