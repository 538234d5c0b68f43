"""A plan is a proposal. This puts the user's own version in its place."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, time

from connectors.errors import InputError
from guardian.clock import Clock
from guardian.companion.commitments.book import Commitments
from guardian.companion.planning.plan import Plan
from guardian.companion.planning.planner import READING, Planner
from guardian.limits import checked_text
from guardian.store import Store
from guardian.store.memories import NewMemory
from policies.attention import BareBlock
from policies.commitments import Timing
from policies.values import Hours

MAX_BLOCKS = 48
_MAX_WORDS_LENGTH = 1_000


@dataclass(frozen=True)
class EditedBlock:
    start: time
    end: time
    title: str = READING
    """That of a block in the plan keeps its link to what you said."""
    uid: str | None = None
    """With that of a commitment, a new title renames it."""


class PlanEditor:
    def __init__(self, store: Store, planner: Planner, book: Commitments, clock: Clock) -> None:
        self._store, self._planner, self._book, self._clock = store, planner, book, clock

    def edit(
        self,
        day: date,
        intentions: str | None = None,
        blocks: Sequence[EditedBlock] | None = None,
        quiet_hours: Sequence[Hours] | None = None,
    ) -> Plan:
        """What is None stays as it is. Empty intentions bring Guardian's back."""
        _check_times(blocks or (), quiet_hours or ())
        with self._planner.changing(day) as saved:
            if intentions is not None:
                saved.own_intentions_id = self._remember(intentions, "intention") if intentions.strip() else None
            if blocks is not None:
                known = {block.title: slot for slot in saved.slots if (block := self._planner.block_of(slot, saved))}
                others = self._change_commitments(day, sorted(blocks, key=lambda each: each.start))
                saved.slots = [self._slot(block, known) for block in others]
            if quiet_hours is not None:
                saved.quiet_hours = list(quiet_hours)
            saved.edited = saved.edited or (blocks, quiet_hours) != (None, None)
        return self._planner.get(day)

    def _change_commitments(self, day: date, blocks: list[EditedBlock]) -> list[EditedBlock]:
        """A commitment's block is the commitment: it moves with it, and is cancelled without it. Gives the rest."""
        on_the_day = {each.commitment.uid: each for each in self._book.on(day)}
        shown = [each for each in self._planner.get(day).blocks if each.uid]
        unchanged = {EditedBlock(each.start, each.end, each.title) for each in shown}
        rest = [each for each in blocks if replace(each, uid=None) not in unchanged]
        for old in shown:
            was, occurrence = EditedBlock(old.start, old.end, old.title), on_the_day[old.uid or ""]
            if any(replace(each, uid=None) == was for each in blocks):
                continue
            new = next(
                (each for each in rest if each.uid == old.uid or (not each.uid and each.title == old.title)), None
            )
            if new is None:
                self._book.change(occurrence.commitment.without(occurrence))
                continue
            rest.remove(new)
            renamed = replace(occurrence, commitment=replace(occurrence.commitment, title=new.title))
            self._book.move_once(renamed, Timing(day, self._clock.zone.key, new.start, new.end))
        return rest

    def _slot(self, block: EditedBlock, known: dict[str, BareBlock]) -> BareBlock:
        if block.title == READING:
            return BareBlock("reading", block.start, block.end)
        if block.title in known:
            return replace(known[block.title], start=block.start, end=block.end)
        return BareBlock("own", block.start, block.end, self._remember(block.title, "block's title"))

    def _remember(self, words: str, what: str) -> str:
        text = checked_text(words, what=what, limit=_MAX_WORDS_LENGTH, example="Walk by the river")
        return self._store.memories.add(NewMemory("plan", text, self._clock.now())).id


def _check_times(blocks: Sequence[EditedBlock], quiet_hours: Sequence[Hours]) -> None:
    spans: list[EditedBlock | Hours] = [*blocks, *quiet_hours]
    if any(each.start.tzinfo or each.end.tzinfo for each in spans):
        raise InputError(cause="A plan's times are in your own time zone.", fix="Leave the offset out, as in 18:00.")
    for each in spans:
        if each.start == each.end or (each.start > each.end and isinstance(each, EditedBlock)):
            raise InputError(
                cause=f"The time from {each.start:%H:%M} to {each.end:%H:%M} does not end after it starts.",
                fix="Give a later end. A block ends by 23:59.",
            )
