"""The dates that head the entries of a diary."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timezone
from typing import Literal

from guardian.understanding.time.grammar import TimePart, phrases_in
from guardian.understanding.time.terms import DAY, ClockTime, Date
from guardian.understanding.time.words import languages_with_a_month_in

DateOrder = Literal["day-first", "month-first", "year-first"]

_HALF_A_YEAR = 183 * DAY


@dataclass(frozen=True)
class Stamp:
    start: int
    end: int
    written: Date
    clock: ClockTime | None = None
    is_spoken_of: bool = False
    """It has a preposition, which its span includes: "plan for 9 April"."""
    is_a_range: bool = False

    @property
    def is_ambiguous(self) -> bool:
        """Whether it is another day with its day and month the other way round, and nothing in it says which."""
        return self.written.either_order and len(self.written.periods(date(2000, 12, 31), ahead=False)) > 1

    @property
    def order(self) -> DateOrder | None:
        """What 25/03/2026 shows of the dates around it."""
        day, month = self.written.day or 0, self.written.month or 0
        if not self.written.either_order or (day > 12) == (month > 12):
            return None
        return "day-first" if day > 12 else "month-first"

    def year_first(self, text: str, today: date) -> Date | None:
        """26-03-01 as a day of 2026, if it can be one. People write the year first only with hyphens."""
        day, month, year = self.written.day, self.written.month, self.written.year
        if not re.search(r"\b\d\d-\d\d-\d\d\b", text[self.start : self.end]):
            return None
        turned = Date(day, month, year, self.written.weekday)
        days = [each.first for each in turned.periods(today, ahead=False) if each.first <= today]
        return turned if days and days[0].year >= 2000 and turned.weekday in (None, days[0].weekday()) else None

    def moment(self, order: DateOrder | None, today: date, near: date | None = None) -> datetime | None:
        """Noon if it has no time, and None if there is no such day. With no year, it is the nearest to `near`."""
        written = self.written
        if written.either_order and order in ("day-first", "month-first"):
            written = written.swapped if order == "month-first" else replace(written, either_order=False)
        latest = today if written.year or near is None else min(today, near + _HALF_A_YEAR)
        periods = written.periods(latest, ahead=False)
        clock = self.clock or ClockTime(12)
        at = time(clock.hour, clock.minute, tzinfo=clock.zone if isinstance(clock.zone, timezone) else None)
        return datetime.combine(periods[0].first, at) if periods else None


def stamp_in(text: str) -> Stamp | None:
    """The first day or month that is named outright, in any of the main languages, with a time beside it."""
    if not re.search(r"\d", text):
        return None
    found = filter(None, (_stamp(text, language) for language in ("en", *languages_with_a_month_in(text))))
    return min(found, key=lambda each: (not each.written.day, each.start, -each.end), default=None)


def _stamp(text: str, language: str) -> Stamp | None:
    for phrase in phrases_in(text, language):
        for index, part in enumerate(phrase):
            if isinstance(part.term, Date) and part.term.month and (part.term.day or part.term.year):
                if language != "en" and not part.term.year and part.term.is_abbreviated:
                    break  # "3 set" and "5 out" are English.
                beside = [*phrase[index + 1 : index + 2], *phrase[max(index - 1, 0) : index]]
                stamp = _with_clock(part, part.term, beside)
                return replace(stamp, is_spoken_of=bool(part.cue), is_a_range=bool(part.last))
    return None


def _with_clock(part: TimePart, written: Date, beside: list[TimePart]) -> Stamp:
    for each in beside:
        if isinstance(each.term, ClockTime) and each.term.marked and not each.weak and each.cue in (None, "at"):
            return Stamp(min(part.start, each.start), max(part.end, each.end), written, each.term)
    return Stamp(part.start, part.end, written)
