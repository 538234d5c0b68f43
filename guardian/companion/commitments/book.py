"""The commitments as they stand, and the user's own edits. Plans, chat, the digest and the calendar all read here."""

import uuid
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from connectors.errors import InputError, NotFoundError
from guardian.clock import Clock
from guardian.companion.commitments.rules import with_plain_rule
from guardian.limits import checked_text
from guardian.memory.stream import MemoryStream
from guardian.store import Store
from guardian.store.lineage import link
from policies.commitments import MAX_TITLE_LENGTH, Commitment, Occurrence, Timing

_LAST_YEAR, _LONGEST = 2999, 366


class Commitments:
    def __init__(self, store: Store, memory: MemoryStream, clock: Clock) -> None:
        self._store, self._rows, self._memory, self._clock = store, store.commitments, memory, clock

    def on(self, day: date, through: date | None = None) -> list[Occurrence]:
        """By time, with whole days first."""
        through = through or day
        held = self._rows.around(day, through)
        found = (each for commitment in held for each in commitment.occurrences(day, through, self._clock.zone))
        return sorted(found, key=lambda each: each.order)

    def coming(self) -> list[Occurrence]:
        """The next time of each that is not over, soonest first."""
        now = self._clock.local()
        found = (each.coming(now) for each in self._rows.around(now.date() - timedelta(days=1)))
        return sorted(filter(None, found), key=lambda each: each.order)

    def all(self) -> list[Commitment]:
        """Past ones too, by their first day, latest first."""
        return sorted(self._rows.around(date.min), key=lambda each: each.timing.day, reverse=True)

    def get(self, uid: str) -> Commitment:
        if found := self._rows.get(uid):
            return found
        raise NotFoundError(cause="No commitment has that id.", fix="See the ids with `guardian commitments list`.")

    def add(self, title: str, timing: Timing, lead: int | None = None) -> Commitment:
        return self.change(Commitment(new_uid(), title, timing, lead=lead, source="hand"))

    def change(self, version: Commitment) -> Commitment:
        """By the user's own hand."""
        return self._rows.add(replace(checked(version), changed_by=None))

    def move_once(self, occurrence: Occurrence, timing: Timing) -> None:
        """By hand."""
        with self._store.db.transaction():
            for version in moved_once(occurrence, timing):
                self.change(version)

    def remove(self, uid: str) -> None:
        """With every version, and whatever Guardian wrote that repeats it. The words that it cites stay."""
        self.remove_all([self.get(uid).uid])

    def remove_all(self, uids: Sequence[str]) -> None:
        links = [link("commitment", uid) for uid in uids]
        with self._store.db.transaction():
            self._rows.remove(uids)
            # Any forgetting scrubs the disk, so one is enough for all that nothing repeats.
            for each in [each for each in links if self._store.lineage.children(each)] or links[:1]:
                self._memory.forget_what_came_of(each)


def new_uid() -> str:
    return str(uuid.uuid4())


def moved_once(occurrence: Occurrence, timing: Timing) -> list[Commitment]:
    """The new versions. One time of a series leaves it, and becomes a commitment of its own."""
    whole = occurrence.commitment
    if not whole.timing.rule:
        return [replace(whole, timing=timing)]
    return [whole.without(occurrence), replace(whole, uid=new_uid(), timing=timing)]


def sources_of(commitment: Commitment) -> list[str]:
    """Links for any text that repeats it."""
    memories = filter(None, (commitment.memory_id, commitment.changed_by))
    return [link("commitment", commitment.uid), *(link("memory", each) for each in memories)]


def checked(version: Commitment) -> Commitment:
    """Fit to be stored."""
    title = checked_text(version.title, what="title", limit=MAX_TITLE_LENGTH, example="Dentist")
    _check(version.timing)
    return replace(version, title=" ".join(title.split()), timing=with_plain_rule(version.timing))


def _check(timing: Timing) -> None:
    if any(each and each.tzinfo for each in (timing.start, timing.end)):
        raise InputError(cause="A commitment's times are in its own zone.", fix="Leave the offset out, as in 18:00.")
    if timing.end and not timing.start:
        raise InputError(cause="The commitment has an end and no start.", fix="Give a start, or leave both out.")
    if not all(1900 <= day.year <= _LAST_YEAR for day in (timing.day, timing.until or timing.day)):
        raise InputError(cause="That day is out of range.", fix=f"Give one from 1900 to {_LAST_YEAR}.")
    if not 1 <= timing.days <= _LONGEST:
        raise InputError(cause=f"A commitment can take up 1 to {_LONGEST} days.", fix="Give a nearer last day.")
    if timing.until and timing.until < timing.day:
        raise InputError(cause="The series would end before it starts.", fix="Give a later end.")
