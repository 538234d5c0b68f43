"""Stating, editing and removing values. Only the user does any of these."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from types import MappingProxyType
from typing import Any

from connectors.errors import InputError, NotFoundError, NotReadyError
from guardian.clock import Clock
from guardian.limits import checked_text
from guardian.models.types import Embedder
from guardian.store import Store
from guardian.store.database import row_id
from guardian.store.lineage import link
from guardian.store.memories import NewMemory
from guardian.store.people import known_people
from guardian.store.values import Revision
from guardian.understanding.wishes import read_wishes
from guardian.understanding.wishes.tags import Leaning
from policies.revising import PARTS, carried_over, does_the_same, nearest, says_the_same, set_by_hand
from policies.values import MAX_STATEMENT_LENGTH, SELECTING, Description, Reading, Snooze, Value, Wish

MAX_VALUES = 100
Changes = Mapping[str, Any]
"""Parts of a reading. `every_post` clears those that select posts, so that it covers them all."""
_NONE: Changes = MappingProxyType({})


class StatedValues:
    def __init__(self, store: Store, embedder: Embedder, clock: Clock) -> None:
        self._store, self._embedder, self._clock = store, embedder, clock

    def all(self) -> list[Value]:
        return self._store.values.all()

    def get(self, value_id: str) -> Value:
        if value := self._store.values.get(value_id):
            return value
        raise NotFoundError(cause="No value has that id.", fix="See the ids with `guardian values list`.")

    def history(self, value_id: str) -> list[Revision]:
        """A removed value keeps its history."""
        return self._store.values.history(value_id) or self._store.values.history(self.get(value_id).id)

    def drafts(self, statement: str | None, changes: Changes = _NONE, value_id: str | None = None) -> list[Value]:
        """The values that there would be, one for each wish. One that is held already comes with its id.

        A new sentence is read afresh, and `changes` then overrule the reading.
        """
        if value_id:
            first, *others = self._reworded(self.get(value_id), statement)
            return [self._changed(first, changes), *self._as_held(others, but=value_id)]
        statement = _checked(statement)
        wishes = self.read(statement)
        if "action" in changes or any(part in changes for part in SELECTING):
            meant = Reading("none", **{part: changes[part] for part in SELECTING if part in changes})
            wishes = [nearest(wishes, meant)]
        drafts = [self._changed(each, changes) for each in _as_values(statement, wishes)]
        return self._as_held(drafts, by_sentence=not changes)

    def draft(self, statement: str | None, changes: Changes = _NONE, value_id: str | None = None) -> Value:
        """Of the first wish alone."""
        return self.drafts(statement, changes, value_id)[0]

    def read(self, text: str, leaning: Leaning | None = None, at: datetime | None = None) -> list[Wish]:
        """`leaning` is the direction of whatever states none."""
        people = known_people(self._store.db, self._store.sources.followed())
        wishes = read_wishes(text, now=self._clock.local(at), embedder=self._embedder, people=people, leaning=leaning)
        return [replace(wish, words=wish.words.rstrip(",; ") or text) for wish in wishes]

    def state(self, statement: str | None, changes: Changes = _NONE, value_id: str | None = None) -> Value:
        """Saves a value for each wish, and gives the first."""
        return self.save_all(self.drafts(statement, changes, value_id))[0]

    def save_all(self, drafts: Sequence[Value]) -> list[Value]:
        """All or none."""
        with self._store.db.transaction():
            saved = (self.save(each if each.id else _does_as_held(each, self.all()) or each) for each in drafts)
            return list({value.id: value for value in saved}.values())

    def save(self, draft: Value) -> Value:
        """Adds a value, or revises one. Saying the same thing again changes nothing."""
        now = self._clock.now()
        with self._store.db.transaction():
            held = {value.id: value for value in self.all()}
            for value in held.values():
                if (value.statement, value.reading) == (draft.statement, draft.reading) and draft.id in ("", value.id):
                    return value
            old = held.get(draft.id)
            if old is None and len(held) >= MAX_VALUES:
                raise InputError(cause=f"You have {MAX_VALUES} values, which is the limit.", fix="Remove one first.")
            value = self._store.values.save(draft.statement, draft.reading, now, draft.id or None, draft.by_hand)
            if old is None or old.statement != draft.statement:
                self._store.memories.add(NewMemory("value", value.statement, now, sources=[link("value", value.id)]))
            self._store.work.add("score", [value.id])
        return value

    def answer(self, value_id: str, number: int) -> list[Value]:
        """Takes a choice, counted from 1. Its first reading becomes this value's, and any others become values."""
        with self._store.db.transaction():
            value = self.get(value_id)
            choices = value.reading.choices
            if not choices:
                raise NotReadyError(cause="This value has no choices waiting.", fix="Reword it, or set it by hand.")
            if not 1 <= number <= len(choices):
                raise InputError(cause=f"There is no choice {number}.", fix=f"Choose from 1 to {len(choices)}.")
            first, *others = choices[number - 1].readings
            drafts = [carried_over(value, first, first), *(Value("", value.statement, each) for each in others)]
            drafts = self._as_held(drafts, but=value_id, by_sentence=False)
            if drafts[0].id != value_id:
                self._store.values.remove(value_id, self._clock.now())
            return self.save_all(drafts)

    def revert(self, value_id: str, revision: int) -> Value:
        """Makes a new revision that equals an earlier one. A removed value comes back."""
        for each in self.history(value_id):
            if each.revision == revision:
                return self.save(Value(str(row_id(value_id)), each.statement, each.reading, by_hand=each.by_hand))
        raise NotFoundError(
            cause=f"This value has no revision {revision}.", fix="See them with `guardian values history ID`."
        )

    def offers(self) -> dict[str, list[Value]]:
        """For each value that an earlier reader read otherwise than this one does: what it would become."""
        held = self.all()
        found = {
            value_id: self._reread(self.get(value_id), at) for value_id, at in self._store.values.outdated().items()
        }
        return {
            value_id: drafts
            for value_id, drafts in found.items()
            if not all(draft in held or _does_as_held(draft, held) for draft in drafts)
        }

    def take_offer(self, value_id: str) -> list[Value]:
        value, said_at = self.get(value_id), self._store.values.outdated().get(value_id)
        if said_at is None:
            raise NotReadyError(cause="This value has no new reading on offer.", fix="Reword it, or set it by hand.")
        saved = self.save_all(self._reread(value, said_at))
        self.decline_offer(value_id)
        return saved

    def decline_offer(self, value_id: str) -> None:
        self._store.values.keep_reading(self.get(value_id).id)

    def snooze(self, value_id: str, until: datetime | None) -> Value:
        """Rests a value until then, or wakes it with None. Posts are still scored, so waking takes no work."""
        value, now, end = self.get(value_id), self._clock.now(), self._clock.instant(until)
        if until and not value.acts:
            raise InputError(cause="This value does nothing to the feed, so it cannot rest.", fix="Remove it instead.")
        if until and end <= now:
            raise InputError(cause="That time has passed.", fix="Snooze it until a later one.")
        if value.snooze and now in value.snooze:
            self._store.values.set_snooze(value_id, Snooze(value.snooze.since, end if until else now))
        elif until:
            self._store.values.set_snooze(value_id, Snooze(now, end))
        return self.get(value_id)

    def remove(self, value_id: str) -> None:
        with self._store.db.transaction():
            value, now = self.get(value_id), self._clock.now()
            self._store.values.remove(value_id, now)
            self._store.scores.clear(value_id)
            note = f"I no longer hold the value “{value.statement}”."
            self._store.memories.add(NewMemory("correction", note, now, sources=[link("value", value_id)]))

    def _reworded(self, old: Value, statement: str | None) -> list[Value]:
        if statement is None or (statement := _checked(statement)) == old.statement:
            return [old]
        now = self._clock.now()
        before, after = self.read(old.statement, at=now), self.read(statement, at=now)
        # What an answer settled and when "for a week" began both last, if the new words are read as the old were.
        is_alike = [each.reading for each in before] == [each.reading for each in after]
        if is_alike and old.id not in self._store.values.outdated() and not _is_over(old, now):
            return [replace(old, statement=statement)]
        return _in_place_of(old, nearest(before, old.reading).reading, statement, after)

    def _reread(self, old: Value, said_at: datetime) -> list[Value]:
        wishes = self.read(old.statement, at=said_at)
        first, *others = _in_place_of(old, nearest(wishes, old.reading).reading, old.statement, wishes)
        return [first, *self._as_held(others, but=old.id, by_sentence=False)]

    def _changed(self, value: Value, changes: Changes) -> Value:
        if not changes:
            return value
        parts = {part: getattr(Description(), part) for part in SELECTING if changes.get("every_post")}
        parts |= {part: changes[part] for part in PARTS if part in changes}
        parts |= {part: self._clock.instant(parts[part]) for part in ("since", "until") if parts.get(part)}
        changed = set_by_hand(value, parts)
        _check(changed, changes.get("every_post", value.acts and value.reading.is_of_every_post))
        return changed

    def _as_held(self, drafts: Sequence[Value], *, but: str = "", by_sentence: bool = True) -> list[Value]:
        """In the place of each draft, the value that does or says the same, if there is one."""
        held = [value for value in self.all() if value.id != but]
        twins = [_does_as_held(draft, held) for draft in drafts]
        unclaimed = [value for value in held if value not in twins and by_sentence]
        found = []
        for draft, twin in zip(drafts, twins, strict=True):
            said = next((each for each in unclaimed if says_the_same(each.statement, draft.statement)), None)
            if said and not twin:
                unclaimed.remove(said)
                # "For a week", said again, is a week from now. And what was unclear may be clear by now.
                is_renewed = draft.reading.until or said.reading.question
                twin = carried_over(said, draft.reading, draft.reading) if is_renewed else said
            found.append(twin or draft)
        return found


def is_judging(store: Store) -> bool:
    """Whether verdicts may still change by themselves."""
    return any(store.work.waiting(kind, 1) for kind in ("score", "refine", "backlog", "pictures"))


def _checked(statement: str | None) -> str:
    return checked_text(statement or "", what="value", limit=MAX_STATEMENT_LENGTH, example="No politics")


def _as_values(statement: str, wishes: Sequence[Wish]) -> list[Value]:
    return [Value("", wish.words if wishes[1:] else statement, wish.reading) for wish in wishes]


def _in_place_of(old: Value, before: Reading, statement: str, wishes: Sequence[Wish]) -> list[Value]:
    """The wish that is most like the old value takes its place, and comes first."""
    drafts = _as_values(statement, wishes)
    own = drafts.pop(wishes.index(nearest(wishes, old.reading)))
    return [replace(carried_over(old, before, own.reading), statement=own.statement), *drafts]


def _does_as_held(draft: Value, held: Sequence[Value]) -> Value | None:
    return next((value for value in held if does_the_same(value.reading, draft.reading)), None)


def _is_over(value: Value, now: datetime) -> bool:
    return value.reading.until is not None and value.reading.until <= now


def _check(value: Value, may_cover_every_post: bool) -> None:
    reading = value.reading
    if value.acts and reading.is_of_every_post and not may_cover_every_post:
        raise InputError(
            cause=f"To {reading.action} posts, a value needs a subject, words, people or some other mark of them.",
            fix="Give one, or say that it covers every post.",
        )
    if reading.hours and (reading.hours.start.tzinfo or reading.hours.end.tzinfo):
        raise InputError(cause="Hours are in your own time zone.", fix="Leave the offset out, as in 18:00.")
    if reading.outside and not (reading.hours or reading.weekdays):
        raise InputError(cause="To act at all other times, a value needs hours or weekdays.", fix="Give them.")
    if reading.since and reading.until and reading.since >= reading.until:
        raise InputError(cause="The value would end before it starts.", fix="Give a later end.")
    if reading.strict and reading.action != "fold" and not reading.question:
        raise InputError(cause="Only a value that folds can be strict.", fix="Turn strict off, or make it fold.")
