"""Something that the user is to do or attend, and the days on which it falls."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import takewhile
from typing import Literal
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr

MAX_TITLE_LENGTH = 200
_DAY = timedelta(days=1)
_USUAL_LENGTH, _LENGTH_OF_A_REMINDER = timedelta(hours=1), timedelta(minutes=15)
_FURTHEST = timedelta(days=3660)


@dataclass(frozen=True)
class Timing:
    """By the wall clock of its `zone`, so that a weekly time stays put when the clocks change."""

    day: date
    """The first, if it repeats."""
    zone: str
    start: time | None = None
    """None for a whole day."""
    end: time | None = None
    """One that is not after the start lies on the next day."""
    days: int = 1
    """How many it takes up, as a trip does."""
    rule: str | None = None
    """An iCalendar RRULE without UNTIL, such as FREQ=WEEKLY;BYDAY=TU."""
    until: date | None = None
    skipped: tuple[date, ...] = ()

    def first_days(self, since: date, through: date) -> Iterator[date]:
        """Of each time that it happens."""
        through = min(through, self.until or through)
        starts = (
            rrulestr(self.rule, dtstart=datetime.combine(self._shortly_before(since), time())) if self.rule else None
        )
        days = (each.date() for each in starts) if starts else [self.day]
        return (day for day in takewhile(through.__ge__, days) if day >= since and day not in self.skipped)

    def _shortly_before(self, since: date) -> date:
        """A start that gives the same days from then on, so that a daily series of many years is not gone through."""
        if not re.search("FREQ=(DAILY|WEEKLY)(?!.*(COUNT|BYSETPOS))", self.rule or ""):
            return self.day
        interval = re.search(r"INTERVAL=(\d+)", self.rule or "")
        period = timedelta(weeks=int(interval[1]) if interval else 1)
        return self.day + max(0, (since - self.day) // period) * period


@dataclass(frozen=True)
class Commitment:
    uid: str
    """It lasts through every change."""
    title: str
    timing: Timing
    is_reminder: bool = False
    lead: int | None = None
    """Minutes before it at which to remind. None for the usual."""
    cancelled: bool = False
    source: Literal["said", "hand", "import"] = "said"
    memory_id: str | None = None
    """The message or note that made it."""
    words: str = ""
    """The part of that memory that says it."""
    changed_by: str | None = None
    """The message or note that changed it last, if one did."""
    revision: int = 0
    known_at: datetime | None = field(default=None, compare=False)
    """When this version was stored."""

    def occurrences(self, since: date, through: date, zone: tzinfo) -> "Iterator[Occurrence]":
        """Those that take up any of these days, as they are in that zone."""
        if not self.cancelled:
            days = self.timing.first_days(since - self.timing.days * _DAY, through + _DAY)
            placed = (self._occurrence(day, zone) for day in days)
            yield from (each for each in placed if each.day <= through and each.last_day >= since)

    def coming(self, now: datetime) -> "Occurrence | None":
        """The first that is not over. `now` is local."""
        assert now.tzinfo
        ahead = self.occurrences(now.date(), now.date() + _FURTHEST, now.tzinfo)
        return next((each for each in ahead if not each.is_over(now)), None)

    def without(self, occurrence: "Occurrence") -> "Commitment":
        if not self.timing.rule:
            return replace(self, cancelled=True)
        return replace(self, timing=replace(self.timing, skipped=(*self.timing.skipped, occurrence.own_day)))

    def _occurrence(self, day: date, zone: tzinfo) -> "Occurrence":
        timing, last = self.timing, day + (self.timing.days - 1) * _DAY
        if timing.start is None:
            return Occurrence(self, day, day, last)
        start = datetime.combine(day, timing.start, ZoneInfo(timing.zone))
        if timing.end is None:
            end = start + (_LENGTH_OF_A_REMINDER if self.is_reminder else _USUAL_LENGTH)
        else:
            end = datetime.combine(last, timing.end, start.tzinfo)
            end += _DAY * (end <= start)
        start, end = start.astimezone(zone), end.astimezone(zone)
        return Occurrence(self, day, start.date(), start.date() + (last - day), start, end)


@dataclass(frozen=True)
class Occurrence:
    commitment: Commitment
    own_day: date
    """In the commitment's zone, which may not be the user's."""
    day: date
    last_day: date
    start: datetime | None = None
    end: datetime | None = None

    def is_over(self, now: datetime) -> bool:
        return self.end <= now if self.end and self.last_day == self.day else self.last_day < now.date()

    @property
    def order(self) -> tuple[date, time]:
        return self.day, self.start.time() if self.start else time.min
