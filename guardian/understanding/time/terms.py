"""The things that a phrase of time is made of, and the days and hours that each can mean."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from policies.values import Hours

WORKDAYS, WEEKEND = (0, 1, 2, 3, 4), (5, 6)
MORNING, AFTERNOON, EVENING, NIGHT = range(4)
DAY = timedelta(days=1)
DAWN = time(6)
_PARTS_OF_DAY = ((6, 12), (12, 18), (18, 0), (22, 6), (9, 17), (17, 9))


class Period(NamedTuple):
    """Both days are included."""

    first: date
    last: date


@dataclass(frozen=True)
class ClockTime:
    hour: int
    minute: int = 0
    sure: bool = False
    """Whether it is known which half of the day is meant."""
    marked: bool = False
    """Whether it is more than a number."""
    zone: tzinfo | None = None

    def times(self, part: int | None = None) -> list[time]:
        """The earlier first. A part of the day settles which is meant."""
        early, late = time(self.hour % 12, self.minute), time(self.hour % 12 + 12, self.minute)
        if part in (MORNING, AFTERNOON, EVENING, NIGHT) and 0 < self.hour <= 12 and not (self.sure and self.hour == 12):
            small_hours = part in (EVENING, NIGHT) and self.hour % 12 < 4 + 2 * (part == NIGHT)
            return [early if small_hours or (part == MORNING and self.hour < 12) else late]
        return [time(self.hour, self.minute)] if self.sure else [early, late]

    def local(self, at: time, day: date, zone: tzinfo | None) -> datetime:
        return datetime.combine(day, at, self.zone or zone).astimezone(zone) if zone else datetime.combine(day, at)


def spans_between(first: ClockTime, last: ClockTime, part: int | None) -> list[Hours]:
    """The likeliest first. Where am and pm are left out, the shorter span is meant: "9 to 5", "8 to 9pm"."""
    pairs = [Hours(start, end) for start in first.times() for end in last.times(part) if start != end]
    if part is not None and first.sure and first.hour < 12:
        pairs += [Hours(start, end) for start in first.times(part) for end in last.times(part) if start != end]
    shortest = [each for each in pairs if _minutes(each) == min(map(_minutes, pairs))]
    by_day = [each for each in shortest if time(5) <= each.start < time(18)]
    is_plain = by_day and (by_day[0].start >= time(12) or by_day[0].start < time(10) < time(13) <= by_day[0].end)
    return by_day if is_plain else sorted(shortest, key=lambda each: each not in by_day)


def _minutes(hours: Hours) -> int:
    return ((hours.end.hour - hours.start.hour) * 60 + hours.end.minute - hours.start.minute) % (24 * 60)


@dataclass(frozen=True)
class DayPart:
    part: int
    every: bool = False

    @property
    def hours(self) -> Hours:
        return Hours(*map(time, _PARTS_OF_DAY[self.part]))


@dataclass(frozen=True)
class Length:
    """Negative for "the past three days"."""

    unit: str
    count: int

    @property
    def delta(self) -> relativedelta:
        return relativedelta(**{f"{self.unit}s": self.count})  # type: ignore[arg-type]


@dataclass(frozen=True)
class Shift:
    """A day, weekend, week, month or year, counted from the present one. Weeks start on Monday."""

    unit: str
    count: int
    part: int | None = None

    def periods(self, today: date, *, ahead: bool) -> list[Period]:
        if self.unit == "weekend":
            return Weekdays(WEEKEND, weeks_on=self.count).periods(today, ahead=ahead)
        starts = {
            "day": today,
            "week": today - today.weekday() * DAY,
            "month": today.replace(day=1),
            "year": today.replace(month=1, day=1),
        }
        with suppress(ValueError, OverflowError):
            first = starts[self.unit] + Length(self.unit, self.count).delta
            return [Period(first, first + Length(self.unit, 1).delta - DAY)]
        return []


@dataclass(frozen=True)
class Weekdays:
    days: tuple[int, ...]
    every: bool = False
    which: int | None = None
    """Last, this or next, as -1, 0 or 1."""
    weeks_on: int | None = None
    interval: int = 1
    nth: int | None = None
    """Its place in the month."""

    def through(self, last: "Term | None") -> tuple[int, ...]:
        """Its days, or those of a range that it starts."""
        if not isinstance(last, Weekdays):
            return self.days
        return tuple((self.days[0] + step) % 7 for step in range((last.days[-1] - self.days[0]) % 7 + 1))

    def periods(self, today: date, *, ahead: bool) -> list[Period]:
        """From the first of the days to the last. "Next Friday", said on a Monday, can mean two."""
        first, length = self.days[0], (self.days[-1] - self.days[0]) % 7 * DAY
        this_week = today + (first - today.weekday()) * DAY
        coming = this_week if this_week + length >= today else this_week + 7 * DAY
        if self.weeks_on is not None:
            starts = [this_week + 7 * self.weeks_on * DAY]
        elif self.which == 1:
            starts = [this_week + 7 * DAY, *([coming] if today < coming == this_week else [])]
        elif self.which == -1 or (not ahead and self.which is None):
            starts = [coming - 7 * DAY]
        elif self.which == 0:
            starts = [coming if ahead else this_week]
        else:
            starts = [coming + 7 * DAY, coming] if coming == today and not length else [coming]
        return [Period(start, start + length) for start in starts]


@dataclass(frozen=True)
class Date:
    """A day, a month or a year, with what was left out as None."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    which: int | None = None
    years_on: int | None = None
    either_order: bool = False
    """Written as 03/04, and held with the day first."""
    maybe_a_number: bool = False
    """It could be a version or a fraction."""
    is_abbreviated: bool = False

    @property
    def swapped(self) -> "Date":
        return replace(self, day=self.month, month=self.day, either_order=False)

    def periods(self, today: date, *, ahead: bool) -> list[Period]:
        """With no year, the nearest of its kind. None if there is no such day, and two if the order is open."""
        periods = list(self._candidates(today, 1 if ahead else -1))
        if self.year is None and self.years_on is None:
            periods = [period for period in periods if self._lies_right(period, today, ahead)]
        found = periods[:1] + (self.swapped.periods(today, ahead=ahead) if self.either_order else [])
        agreeing = [each for each in found if each.first.weekday() == self.weekday]
        return list(dict.fromkeys(agreeing or found))

    def _lies_right(self, period: Period, today: date, ahead: bool) -> bool:
        if self.which:
            return period.first > today if self.which > 0 else period.last < today
        return period.last >= today if ahead else period.first <= today

    def _candidates(self, today: date, direction: int) -> Iterator[Period]:
        year = today.year + self.years_on if self.years_on is not None else self.year
        if year is not None and year < 100:
            year += 2000 if 2000 + year <= today.year + 10 else 1900
        for step in range(0, 1 if year else 9 * (self.which or direction), 1 if year else self.which or direction):
            with suppress(ValueError, OverflowError):
                if self.month is None and self.day:
                    first = (today + relativedelta(months=step)).replace(day=self.day)
                else:
                    month, day = (1 if each is None else each for each in (self.month, self.day))
                    first = date((year or today.year) + step, month, day)
                unit = "day" if self.day else "month" if self.month else "year"
                yield Period(first, first + Length(unit, 1).delta - DAY)


@dataclass(frozen=True)
class Always:
    """ "From now on"."""


@dataclass(frozen=True)
class Unplaced:
    """ "Until the election is over"."""


DayTerm = Date | Weekdays | Shift
Term = DayTerm | ClockTime | DayPart | Length | Always | Unplaced


def periods_between(first: DayTerm, last: DayTerm | None, today: date, *, ahead: bool) -> list[Period]:
    """What a range can mean. One end is placed from today, and the other from that end."""
    starts = first.periods(today, ahead=ahead)
    if last is None:
        return starts
    if isinstance(first, Date) and isinstance(last, Date):
        ends = last.periods(today, ahead=ahead)
        pairs = [(start, end) for end in ends for start in first.periods(end.last, ahead=False)]
    else:
        pairs = [
            (start, end)
            for start in starts
            for end in last.periods(today if isinstance(last, Shift) else start.first, ahead=True)
        ]
    return [Period(start.first, end.last) for start, end in pairs if start.first <= end.last]
