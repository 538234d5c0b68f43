"""How a day is laid out, and what that means for the feed at a given moment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Literal

from policies.values import Hours

BlockKind = Literal["commitment", "own", "focus", "reading"]

READING_WINDOWS = (Hours(time(12, 30), time(13)), Hours(time(18, 30), time(19)))
FOCUS = Hours(time(17, 30), time(18))
NIGHT = Hours(time(22, 30), time(7))


@dataclass(frozen=True)
class BareBlock:
    """A block of the day, without its words: those stay in the memory or the value, where forgetting reaches them."""

    kind: BlockKind
    start: time
    end: time
    memory_id: str | None = None
    value_id: str | None = None
    uid: str | None = None
    """Of its commitment."""

    @property
    def gives_way(self) -> bool:
        return self.kind in ("focus", "reading")


@dataclass(frozen=True)
class Attention:
    quiet: bool = False
    until: datetime | None = None
    """When the quiet hours end."""
    next_reading: datetime | None = None
    in_reading_window: bool = False


def arranged(slots: Sequence[BareBlock]) -> list[BareBlock]:
    """Reading and focus move later to make room, and go if the day has none."""
    placed = [slot for slot in slots if not slot.gives_way]
    for slot in (each for each in slots if each not in placed):
        start, length = _on(date.min, slot.start), _on(date.min, slot.end) - _on(date.min, slot.start)
        for other in sorted(placed, key=lambda each: each.start):
            if _on(date.min, other.start) < start + length and start < _on(date.min, other.end):
                start = _on(date.min, other.end)
        if (start + length).date() == date.min:
            placed.append(replace(slot, start=start.time(), end=(start + length).time()))
    return sorted(placed, key=lambda slot: (slot.start, slot.end))


def attention_at(now: datetime, windows: Sequence[Hours], quiet_hours: Sequence[Hours]) -> Attention:
    """`now` is local. A reading window overrules quiet hours."""

    def next_at(moment: time) -> datetime:
        return datetime.combine(now.date() + timedelta(days=moment <= now.time()), moment, now.tzinfo)

    reading = any(now.time() in window for window in windows)
    ends = [] if reading else [next_at(hours.end) for hours in quiet_hours if now.time() in hours]
    coming = [next_at(window.start) for window in windows if window.start > now.time()]
    return Attention(bool(ends), max(ends, default=None), min(coming, default=None), reading)


def _on(day: date, moment: time) -> datetime:
    return datetime.combine(day, moment)
