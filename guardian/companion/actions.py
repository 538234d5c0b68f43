"""Carries out a change once the user has confirmed it, and undoes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from connectors.errors import NotFoundError, NotReadyError
from guardian.clock import Clock
from guardian.companion.planning.planner import Planner
from guardian.feed.values import StatedValues
from guardian.memory.loss import Loss
from guardian.memory.stream import MemoryStream
from guardian.models.generate import LoggedModel
from guardian.store import Store
from guardian.store.actions import ActionState, AddValue, Change, Forget, MoveReading, RemoveValue, StoredAction
from policies.disclosure import Generated
from policies.memories import Memory

UNDO_FORGETTING_WITHIN = timedelta(minutes=10)


@dataclass(frozen=True)
class Action:
    id: str
    kind: str
    state: ActionState
    description: Generated
    memories: list[Memory]
    """Those that it would forget."""
    can_undo: bool


class Actor:
    def __init__(
        self,
        store: Store,
        values: StatedValues,
        memory: MemoryStream,
        planner: Planner,
        model: LoggedModel,
        clock: Clock,
    ) -> None:
        self._store, self._values, self._memory = store, values, memory
        self._planner, self._model, self._clock = planner, model, clock
        self._just_forgotten: dict[str, tuple[datetime, Callable[[], None]]] = {}
        """How to bring each back, and until when. Never on disk, so that forgetting is real at once."""

    def propose(self, change: Change, description: str, inputs: Sequence[str]) -> Action:
        with self._store.db.transaction():
            described = self._model.say("action", description, inputs)
            return self.get(self._store.actions.add(change, described.log_id, self._clock.now()))

    def loss_by(self, forgetting: Forget) -> Loss:
        return self._memory.loss(forgetting.memory_ids)

    def get(self, action_id: str) -> Action:
        return self._shown(self._stored(action_id))

    def newest(self, limit: int, offset: int = 0) -> list[Action]:
        return list(map(self._shown, self._store.actions.newest(limit, offset)))

    def done(self) -> list[Action]:
        return list(map(self._shown, self._store.actions.done()))

    def confirm(self, action_id: str) -> Action:
        with self._store.db.transaction():
            change = self._stored(action_id, must_be="proposed").change
            match change:
                case Forget():
                    self._forget(action_id, change)
                case AddValue(drafts):
                    held = {each.id for each in self._values.all()}  # Undo must leave one that was added meanwhile.
                    saved = self._values.save_all(drafts)
                    change = AddValue(value_ids=tuple(each.id for each in saved if each.id not in held))
                case RemoveValue(value_id):
                    self._values.remove(value_id)
                case MoveReading(windows):
                    change = MoveReading(windows, before=tuple(self._planner.usual_reading()))
                    self._planner.read_at(windows)
            return self._set(action_id, "done", change)

    def decline(self, action_id: str) -> Action:
        change = self._stored(action_id, must_be="proposed").change
        return self._set(action_id, "declined", AddValue() if isinstance(change, AddValue) else change)

    def undo(self, action_id: str) -> Action:
        with self._store.db.transaction():
            change = self._stored(action_id, must_be="done").change
            match change:
                case AddValue(value_ids=value_ids):
                    for value_id in filter(self._store.values.get, value_ids):
                        self._values.remove(value_id)
                case RemoveValue(value_id):
                    self._values.revert(value_id, self._values.history(value_id)[-1].revision)
                case MoveReading(_, before):
                    self._planner.read_at(before)
                case Forget():
                    self._remember_again(action_id)
            return self._set(action_id, "undone", change)

    def _forget(self, action_id: str, change: Forget) -> None:
        memories = self._store.memories
        bring_back = self._memory.way_back(memories.by_ids(change.memory_ids))
        self._memory.forget([each.id for each in memories.by_ids([*change.memory_ids, change.request_id])])
        self._just_forgotten[action_id] = self._clock.now() + UNDO_FORGETTING_WITHIN, bring_back

    def _remember_again(self, action_id: str) -> None:
        if action_id not in self._undoable_forgettings():
            raise NotReadyError(cause="That is forgotten for good.", fix="Tell Guardian again, if you want it kept.")
        self._just_forgotten.pop(action_id)[1]()

    def _undoable_forgettings(self) -> set[str]:
        now = self._clock.now()
        self._just_forgotten = {key: held for key, held in self._just_forgotten.items() if now < held[0]}
        return set(self._just_forgotten)

    def _set(self, action_id: str, state: ActionState, change: Change) -> Action:
        self._store.actions.update(action_id, state, change, self._clock.now())
        return self.get(action_id)

    def _stored(self, action_id: str, must_be: ActionState | None = None) -> StoredAction:
        action = self._store.actions.get(action_id)
        if action is None:
            raise NotFoundError(cause="No action has that id.", fix="See the ids with `guardian actions list`.")
        if must_be not in (None, action.state):
            raise NotReadyError(cause=f"That action is {action.state}, not {must_be}.", fix="Ask for it again in chat.")
        return action

    def _shown(self, action: StoredAction) -> Action:
        change, description = action.change, self._store.outputs.generated(action.log_id)
        assert description  # An action goes with its log entry's text.
        forgets = isinstance(change, Forget)
        memories = self._store.memories.by_ids(change.memory_ids if isinstance(change, Forget) else ())
        can_undo = action.state == "done" and (not forgets or action.id in self._undoable_forgettings())
        return Action(action.id, change.kind, action.state, description, memories, can_undo)
