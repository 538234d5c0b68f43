"""When something is to happen: its day, its hours and how it repeats."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time
from typing import Literal

from dateutil import rrule

from guardian.understanding.time.grammar import Part, phrases_in
from guardian.understanding.time.terms import (
    DAY,
    Clock,
    Date,
    DayPart,
    Days,
    Length,
    Period,
    Shift,
    Unplaced,
    Weekdays,
    periods_between,
    spans_between,
)
from guardian.understanding.time.words import words_of
from policies.values import Hours

NamedBy = Literal["date", "weekday", "distance"]

_USUAL_STARTS = (time(9), time(15), time(19), time(20), time(9), time(17))
"""For each part of the day."""
_WAKING = time(8)
_FREQUENCIES = {"day": rrule.DAILY, "week": rrule.WEEKLY, "month": rrule.MONTHLY, "year": rrule.YEARLY}


@dataclass(frozen=True)
class Recurrence:
    unit: str
    first: date
    interval: int = 1
    weekdays: tuple[int, ...] = ()
    nth: int | None = None
    last: date | None = None

    def falls_on(self, day: date) -> bool:
        weekdays = [rrule.weekday(each, self.nth) for each in self.weekdays] or None
        start, end = (datetime.combine(each, time()) for each in (self.first, min(day, self.last or day)))
        rule = rrule.rrule(_FREQUENCIES[self.unit], start, self.interval, until=end, byweekday=weekdays)  # type: ignore[arg-type]
        return datetime.combine(day, time()) in rule


@dataclass(frozen=True)
class Moment:
    """`days` and `starts` hold each thing that the words can mean, the likeliest first."""

    start: int
    end: int
    days: tuple[Period, ...] = ()
    named_by: NamedBy | None = None
    repeats: Recurrence | None = None
    starts: tuple[time, ...] = ()
    ends: time | None = None
    """With the likeliest start, if the words name an end."""
    by_the_clock: bool = False
    """False where the start is only the usual one of a part of the day."""
    weak: bool = False

    def falls_on(self, day: date) -> bool:
        """A whole week or month names no day."""
        if self.repeats:
            return self.repeats.falls_on(day)
        return bool(self.days) and self.days[0] == (day, day)


def moments_in(text: str, said: datetime, *, ahead: bool = True) -> list[Moment]:
    """In English, and in the zone of `said`. A part of the day anywhere in the text settles am or pm."""
    phrases = [piece for phrase in phrases_in(text) for piece in _one_each(phrase)]
    anywhere = _part_of_day([part for phrase in phrases for part in phrase])
    moments = [_with_hours(_on_days(each, said.date(), ahead), each, anywhere, said) for each in phrases]
    return [each for each in moments if each.named_by or each.repeats or each.starts]


def _one_each(phrase: list[Part]) -> list[list[Part]]:
    """ "Tomorrow and Friday" are two."""
    cuts = [index for index, part in enumerate(phrase) if part.also]
    return [phrase[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]


def _part_of_day(parts: list[Part]) -> int | None:
    named = (part.term.part for part in parts if isinstance(part.term, DayPart | Shift))
    return next((each for each in named if each is not None), None)


def _on_days(phrase: list[Part], today: date, ahead: bool) -> Moment:
    moment = Moment(phrase[0].start, phrase[-1].end, weak=all(part.weak for part in phrase))
    if repeats := _recurrence(phrase, today):
        return replace(moment, repeats=repeats)
    found: list[tuple[list[Period], NamedBy]] = []
    for part in phrase:
        term = part.term
        if isinstance(term, Length) and part.cue == "in" and 0 < term.count < 1000 and term.unit in _FREQUENCIES:
            found.append(([Period(today + term.delta, today + term.delta)], "distance"))
        elif isinstance(term, Days) and not (part.weak and isinstance(term, Date) and term.maybe_a_number):
            if found and len(found[0][0]) == 1 and isinstance(term, Weekdays):  # "Next week on Tuesday".
                term, today = replace(term, which=0), found[0][0][0].first
            periods = periods_between(term, part.last if isinstance(part.last, Days) else None, today, ahead=ahead)
            named_by: NamedBy = (
                "date" if isinstance(term, Date) else "distance" if isinstance(term, Shift) else "weekday"
            )
            found.append((periods, named_by))
    if not found:
        return moment
    periods, named_by = min(found, key=lambda each: each[0][0].last - each[0][0].first if each[0] else 0 * DAY)
    return replace(moment, days=tuple(periods), named_by=named_by)


def _recurrence(phrase: list[Part], today: date) -> Recurrence | None:
    first, last = _bounds(phrase, today)
    phrase = [part for part in phrase if not _is_a_bound(part)]
    weekdays = next((part.term.through(part.last) for part in phrase if isinstance(part.term, Weekdays)), ())
    for part in phrase:
        match part.term:
            case Weekdays() as term if term.every or part.cue == "every":
                days = term.through(part.last)
                first += 0 * DAY if term.nth else min((day - first.weekday()) % 7 for day in days) * DAY
                return Recurrence("month" if term.nth else "week", first, term.interval, days, term.nth, last)
            case Length() as term if part.cue == "every" and term.unit in _FREQUENCIES and term.count > 0:
                dated = [each.term for each in phrase if isinstance(each.term, Date) and each.cue in (None, "at")]
                first = next((period.first for each in dated for period in each.periods(first, ahead=True)), first)
                return Recurrence(term.unit, first, term.count, weekdays, None, last)
            case DayPart() if part.cue == "every":
                return Recurrence("day", first, last=last)
    return None


def _bounds(phrase: list[Part], today: date) -> tuple[date, date | None]:
    first, last = today, None
    for part in phrase:
        if isinstance(part.term, Length) and part.cue == "for" and 0 < part.term.count < 1000:
            last = first + part.term.delta - DAY
        elif _is_a_bound(part) and isinstance(part.term, Days):
            other_end = part.last if isinstance(part.last, Days) else None
            for period in periods_between(part.term, other_end, today, ahead=True)[:1]:
                first = period.first if part.cue == "from" else first
                last = period.last if part.cue != "from" or other_end else last
    return first, last


def _is_a_bound(part: Part) -> bool:
    return part.cue in ("from", "until", "through") and not isinstance(part.last, Weekdays)


def _with_hours(moment: Moment, phrase: list[Part], anywhere: int | None, said: datetime) -> Moment:
    own = _part_of_day(phrase)
    clocks = [(part, part.term) for part in phrase if isinstance(part.term, Clock)]
    if not clocks:
        return moment if own is None else replace(moment, starts=(_USUAL_STARTS[own],))
    (part, clock), day_part = clocks[0], anywhere if own is None else own
    if isinstance(part.last, Clock):
        spans = spans_between(clock, part.last, None if clock.sure or part.last.sure else day_part)
        spans.sort(key=lambda each: each.start < _WAKING)
        starts, ends = [each.start for each in spans], spans[0].end if spans else None
        clock = replace(clock, zone=clock.zone or part.last.zone)
    else:
        starts = sorted(clock.times(None if clock.sure else day_part), key=lambda each: each < _WAKING)
        ends = None
    day = moment.days[0].first if moment.days else said.date()
    here = [clock.local(each, day, said.tzinfo) for each in starts]
    moved = here[0].date() - day if here else 0 * DAY
    return replace(
        moment,
        days=tuple(Period(each.first + moved, each.last + moved) for each in moment.days),
        starts=tuple(each.time() for each in here),
        ends=ends and clock.local(ends, day, said.tzinfo).time(),
        by_the_clock=not part.weak or bool(part.cue),
    )


def bound_in(text: str) -> Hours | None:
    """The hours after a time of the evening, or before one of the morning: "after 10", "before 8"."""
    for part in (part for phrase in phrases_in(text) for part in phrase):
        if isinstance(part.term, Clock) and part.cue in ("after", "before"):
            times = part.term.times()
            if part.cue == "before":
                return Hours(time(), times[-1] if part.term.hour == 12 else times[0])
            return Hours(times[0] if part.term.hour == 12 else times[-1], time(7))
    return None


def near_days_in(text: str, said_on: date) -> list[tuple[int, int, date]]:
    """Where "yesterday", "tonight", "tmrw" and their kin start and end, and the day that each means."""
    return [
        (word.start, word.end, said_on + word.roles.get("shift", 0) * DAY)
        for word in words_of(text, "en")
        if word.roles.keys() & {"shift", "today"}
    ]


def without_times(text: str) -> str:
    for phrase in reversed(phrases_in(text)):
        for part in reversed(phrase):
            if not isinstance(part.term, Unplaced):
                text = f"{text[: part.start]} {text[part.end :]}"
    return text
