"""A plan as it is shown, and as it is stored."""

from dataclasses import dataclass
from datetime import date, datetime, time

from pydantic import BaseModel

from policies.attention import BareBlock, BlockKind
from policies.disclosure import Generated
from policies.memories import Memory
from policies.values import Hours


@dataclass(frozen=True)
class Block:
    kind: BlockKind
    start: time
    end: time
    title: str
    """The user's own words, or "Read your feed"."""
    memory_id: str | None = None
    next_steps: Generated | None = None
    uid: str | None = None
    """Of its commitment."""


@dataclass(frozen=True)
class Planned:
    """A commitment, as it falls on the plan's day."""

    uid: str
    title: str
    start: time | None
    end: time | None
    text: str
    """The user's words that made it, or with none its title."""
    id: str | None
    """Of the memory that has those words."""


@dataclass(frozen=True)
class Plan:
    date: date
    made_at: datetime | None
    """None while the plan has not been made."""
    intentions: Generated | None
    commitments: list[Planned]
    note: str | None
    """Why there are no intentions."""
    is_past: bool
    own_intentions: Memory | None
    """What the user wrote in place of Guardian's."""
    blocks: list[Block]
    reading_windows: list[Hours]
    quiet_hours: list[Hours]
    follow_ups: list[Planned]
    """The commitments that the companion will ask after, once."""
    revisions: list[Generated]
    """Why it has changed since it was made."""


class SavedPlan(BaseModel):
    """Ids and times only, so that what is forgotten drops out."""

    log_id: str | None = None
    note: str | None = None
    own_intentions_id: str | None = None
    slots: list[BareBlock] = []
    """Not those of commitments, which are read from their rows."""
    quiet_hours: list[Hours] = []
    written_for: list[str] = []
    """The uids of the commitments that its intentions were written from."""
    steps: dict[str, str] = {}
    """For the source of a block, the log's id of its next steps. Empty if the model wrote none."""
    revision_log_ids: list[str] = []
    edited: bool = False
