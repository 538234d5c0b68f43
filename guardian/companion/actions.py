"""Carries out a change once the user has confirmed it, and undoes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from connectors.errors import NotFoundError, NotReadyError
from guardian.clock import Clock
from guardian.companion.planning.planner import Planner
from guardian.feed.saved import Saved
from guardian.feed.values import StatedValues
from guardian.memory.loss import Loss
from guardian.memory.stream import MemoryStream
from guardian.models.generate import LoggedModel
from guardian.store import Store
from guardian.store.actions import (
    ActionState,
    AddValue,
    Change,
    Forget,
    MoveReading,
    Noted,
    RemoveValue,
    ReviseValue,
    SavePosts,
    Single,
    SnoozeValue,
    StoredAction,
    as_one,
    parts_of,
)
from guardian.store.lineage import link
from policies.disclosure import Generated
from policies.memories import Memory
from policies.values import Value

UNDO_FORGETTING_WITHIN = timedelta(minutes=10)
_DONE_LOOKED_AT = 20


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
        saved: Saved,
        model: LoggedModel,
        clock: Clock,
    ) -> None:
        self._store, self._values, self._memory = store, values, memory
        self._planner, self._saved, self._model, self._clock = planner, saved, model, clock
        self._just_forgotten: dict[str, tuple[datetime, Callable[[], None]]] = {}
        """How to bring each back, and until when. Never on disk, so that forgetting is real at once."""

    def propose(self, change: Change, description: str, inputs: Sequence[str]) -> Action:
        with self._store.db.transaction():
            described = self._model.say("action", description, inputs)
            return self.get(self._store.actions.add(change, "proposed", described.log_id, self._clock.now()))

    def loss_by(self, forgetting: Forget) -> Loss:
        return self._memory.loss(forgetting.memory_ids)

    def values_with_the_words_of(self, memories: Sequence[Memory]) -> list[Value]:
        return [each for each in self._values.all() if any(each.statement == one.text for one in memories)]

    def get(self, action_id: str) -> Action:
        return self._shown(self._stored(action_id))

    def newest(self, limit: int, offset: int = 0) -> list[Action]:
        return list(map(self._shown, self._store.actions.newest(limit, offset)))

    def done(self) -> list[Action]:
        return list(map(self._shown, self._store.actions.done(_DONE_LOOKED_AT)))

    def note(self, noted: Noted, description: str, inputs: Sequence[str]) -> Action:
        """Records what is done already, so that it can be undone."""
        described = self._model.say("action", description, inputs)
        rows = self._store.commitments
        uids = {each.uid for each in rows.by_revisions(noted.revisions)}
        self._planner.explain([version for uid in uids for version in rows.versions(uid)[-2:]], described)
        return self.get(self._store.actions.add(noted, "done", described.log_id, self._clock.now()))

    def save_posts(self, post_ids: Sequence[str], description: str, inputs: Sequence[str]) -> Action:
        with self._store.db.transaction():
            for post_id in reversed(post_ids):  # The list has the latest saved first.
                self._saved.save(post_id)
            log_id = self._model.say("action", description, inputs).log_id
            return self.get(self._store.actions.add(SavePosts(tuple(post_ids)), "done", log_id, self._clock.now()))

    def sources_of(self, action_id: str) -> list[str]:
        """Links to what its description was made from."""
        return self._store.lineage.parents(link("output", self._stored(action_id).log_id))

    def changes_of(self, action_id: str) -> tuple[Single, ...]:
        return parts_of(self._stored(action_id).change)

    def confirm(self, action_id: str) -> Action:
        with self._store.db.transaction():
            changes = parts_of(self._stored(action_id, must_be="proposed").change)
            # Last, since it takes the request with it.
            ordered = sorted(changes, key=lambda each: isinstance(each, Forget))
            return self._set(action_id, "done", as_one([self._carry_out(action_id, each) for each in ordered]))

    def decline(self, action_id: str) -> Action:
        changes = parts_of(self._stored(action_id, must_be="proposed").change)
        return self._set(action_id, "declined", as_one(list(map(_without_words, changes))))

    def undo(self, action_id: str) -> Action:
        with self._store.db.transaction():
            change = self._stored(action_id, must_be="done").change
            for each in reversed(parts_of(change)):
                self._take_back(action_id, each)
            return self._set(action_id, "undone", change)

    def _carry_out(self, action_id: str, change: Single) -> Single:
        """Gives it with what its undoing needs."""
        match change:
            case Forget():
                self._forget(action_id, change)
            case AddValue(drafts):
                held = {each.id for each in self._values.all()}  # Undo must leave one that was added meanwhile.
                saved = self._values.save_all(drafts)
                return AddValue(value_ids=tuple(each.id for each in saved if each.id not in held))
            case RemoveValue(value_id):
                self._values.remove(value_id)
            case ReviseValue(value_id, _, draft) if draft:
                before = self._values.get(value_id)
                self._values.save(draft)
                return ReviseValue(value_id, before.revision)
            case SnoozeValue(value_id, until):
                self._values.snooze(value_id, until)
            case MoveReading(windows):
                change = MoveReading(windows, before=tuple(self._planner.usual_reading()))
                self._planner.read_at(windows)
        return change

    def _take_back(self, action_id: str, change: Single) -> None:
        store = self._store
        match change:
            case AddValue(value_ids=value_ids):
                for value_id in filter(store.values.get, value_ids):
                    self._values.remove(value_id)
            case RemoveValue(value_id):
                self._values.revert(value_id, self._values.history(value_id)[-1].revision)
            case ReviseValue(value_id, revision):
                self._values.revert(value_id, revision)
            case SnoozeValue(value_id, _, before):
                self._values.snooze(value_id, before if before and before > self._clock.now() else None)
            case MoveReading(_, before):
                self._planner.read_at(before)
            case Forget():
                self._remember_again(action_id)
            case SavePosts(post_ids):
                for post in store.posts.by_ids(post_ids):
                    self._saved.remove(post.id)
            case Noted(memory_id, revisions, fact_ids):
                for version in store.commitments.by_revisions(revisions):
                    store.commitments.take_back(version)
                store.facts.delete(fact_ids)
                store.memories.revive(memory_id)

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
        doomed = [each for part in parts_of(change) if isinstance(part, Forget) for each in part.memory_ids]
        can_undo = action.state == "done" and (not doomed or action.id in self._undoable_forgettings())
        return Action(action.id, change.kind, action.state, description, self._store.memories.by_ids(doomed), can_undo)


def _without_words(change: Single) -> Single:
    if isinstance(change, ReviseValue):
        return replace(change, draft=None)
    return AddValue() if isinstance(change, AddValue) else change
