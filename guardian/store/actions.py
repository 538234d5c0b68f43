"""Changes that the user has asked for in chat, and how far each has got."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from guardian.store.database import Database, row_id, stamp
from policies.values import Hours, Value

ActionState = Literal["proposed", "done", "declined", "undone"]


@dataclass(frozen=True)
class AddValue:
    drafts: tuple[Value, ...] = ()
    """While it waits for a yes. After that their words have one home, to which `value_ids` point."""
    value_ids: tuple[str, ...] = ()
    kind: Literal["add_value"] = "add_value"


@dataclass(frozen=True)
class RemoveValue:
    value_id: str
    kind: Literal["remove_value"] = "remove_value"


@dataclass(frozen=True)
class Forget:
    memory_ids: tuple[str, ...]
    request_id: str
    """The message that asked goes too: it may repeat what is to be forgotten."""
    kind: Literal["forget"] = "forget"


@dataclass(frozen=True)
class MoveReading:
    windows: tuple[Hours, ...]
    before: tuple[Hours, ...]
    kind: Literal["move_reading"] = "move_reading"


@dataclass(frozen=True)
class ReviseValue:
    value_id: str
    revision: int
    """The one to which undo goes back."""
    draft: Value | None = None
    """While it waits for a yes."""
    kind: Literal["revise_value"] = "revise_value"


@dataclass(frozen=True)
class SnoozeValue:
    value_id: str
    until: datetime | None
    before: datetime | None
    kind: Literal["snooze_value"] = "snooze_value"


@dataclass(frozen=True)
class Noted:
    """The versions of commitments, and the facts, that one message made. It waits for no yes."""

    memory_id: str
    revisions: tuple[int, ...] = ()
    fact_ids: tuple[str, ...] = ()
    kind: Literal["noted"] = "noted"


@dataclass(frozen=True)
class SavePosts:
    """Those that were not saved before. It waits for no yes."""

    post_ids: tuple[str, ...]
    kind: Literal["save_posts"] = "save_posts"


Single = AddValue | RemoveValue | ReviseValue | SnoozeValue | Forget | MoveReading | Noted | SavePosts


@dataclass(frozen=True)
class Several:
    changes: tuple[Annotated[Single, Field(discriminator="kind")], ...]
    kind: Literal["several"] = "several"


def parts_of(change: "Change") -> tuple[Single, ...]:
    return change.changes if isinstance(change, Several) else (change,)


def as_one(changes: Sequence[Single]) -> "Change":
    return changes[0] if len(changes) == 1 else Several(tuple(changes))


Change = Single | Several
"""All that the companion can do. Nothing here reaches Mastodon."""
_CHANGE: TypeAdapter[Change] = TypeAdapter(Annotated[Change, Field(discriminator="kind")])


@dataclass(frozen=True)
class StoredAction:
    id: str
    at: datetime
    state: ActionState
    change: Change
    log_id: str


class Actions:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, change: Change, state: ActionState, log_id: str, now: datetime) -> str:
        sql = "INSERT INTO actions VALUES (NULL, ?, ?, ?, ?) RETURNING id"
        return str(self._db.scalar(sql, stamp(now), state, _CHANGE.dump_json(change).decode(), int(log_id)))

    def update(self, action_id: str, state: ActionState, change: Change, now: datetime) -> None:
        sql = "UPDATE actions SET state = ?, change = ?, at = ? WHERE id = ?"
        self._db.rows(sql, state, _CHANGE.dump_json(change).decode(), stamp(now), row_id(action_id))

    def get(self, action_id: str) -> StoredAction | None:
        return next(iter(self._select("WHERE id = ?", row_id(action_id))), None)

    def newest(self, limit: int, offset: int = 0) -> list[StoredAction]:
        return self._select("ORDER BY id DESC LIMIT ? OFFSET ?", limit, offset)

    def done(self, limit: int) -> list[StoredAction]:
        """The last that was carried out comes first."""
        return self._select("WHERE state = 'done' ORDER BY at DESC, id DESC LIMIT ?", limit)

    def _select(self, clauses: str, *params: object) -> list[StoredAction]:
        return [
            StoredAction(str(action_id), datetime.fromisoformat(at), state, _CHANGE.validate_json(change), str(log_id))
            for action_id, at, state, change, log_id in self._db.rows(f"SELECT * FROM actions {clauses}", *params)
        ]
