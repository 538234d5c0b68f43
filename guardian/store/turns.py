"""What came with each reply, and what the companion has brought up already."""

import json
from dataclasses import dataclass, field
from typing import Literal

from pydantic import TypeAdapter

from guardian.store.database import Database, as_list, row_id
from policies.commitments import Timing
from policies.meaning import Act


@dataclass(frozen=True)
class Clarification:
    """What Guardian has asked about one clause of a message."""

    asks: Literal["when", "day", "which", "whether", "other_time", "instead", "series"]
    memory_id: str
    clause: int
    act: Act
    uids: tuple[str, ...] = ()
    timing: Timing | None = None


@dataclass(frozen=True)
class LooseEnds:
    """What a reply leaves for the next message to pick up: what "it" would mean, and what was asked."""

    uids: tuple[str, ...] = ()
    value_ids: tuple[str, ...] = ()
    question: Clarification | None = None


@dataclass(frozen=True)
class Attachments:
    action_id: str | None = None
    proposal_id: str | None = None
    post_ids: tuple[str, ...] = ()
    noted_id: str | None = None
    written_id: str | None = None
    """Where the log has the model's own part of the reply."""
    thread: LooseEnds = field(default_factory=LooseEnds)


_THREAD = TypeAdapter(LooseEnds)


class Turns:
    def __init__(self, db: Database) -> None:
        self._db = db

    def attach(self, reply_id: str, attached: Attachments) -> None:
        if attached != Attachments():
            self._db.rows(
                """INSERT INTO attachments VALUES
                   (?, (SELECT id FROM actions WHERE id = ?), (SELECT id FROM proposals WHERE id = ?), ?,
                    (SELECT id FROM actions WHERE id = ?), ?, ?)""",
                *(reply_id, attached.action_id, attached.proposal_id, as_list(attached.post_ids)),
                *(attached.noted_id, attached.written_id, _THREAD.dump_json(attached.thread).decode()),
            )

    def attachments(self, reply_id: str) -> Attachments:
        row = self._db.row("SELECT * FROM attachments WHERE reply_id = ?", row_id(reply_id))
        if row is None:
            return Attachments()
        ids = {name: row[name] and str(row[name]) for name in ("action_id", "proposal_id", "noted_id", "written_id")}
        thread = _THREAD.validate_json(row["thread"])
        return Attachments(**ids, post_ids=tuple(json.loads(row["post_ids"])), thread=thread)

    def bring_up(self, memory_id: str) -> bool:
        """Whether this is the first time."""
        sql = "INSERT OR IGNORE INTO brought_up SELECT id FROM memories WHERE id = ? RETURNING 1"
        return bool(self._db.rows(sql, row_id(memory_id)))
