"""When a wish holds: on which weekdays, at what hours, from when and until when."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from itertools import product

from guardian.understanding.time.grammar import TimePart, phrases_in
from guardian.understanding.time.terms import (
    DAWN,
    DAY,
    WEEKEND,
    WORKDAYS,
    Always,
    ClockTime,
    Date,
    DayPart,
    DayTerm,
    Length,
    Period,
    Shift,
    Weekdays,
    periods_between,
    spans_between,
)
from guardian.understanding.time.words import LANGUAGES
from policies.values import Hours

_ENDS = ("until", "through", "to", "before")
_MOST_PARTS = 8


@dataclass(frozen=True)
class When:
    weekdays: frozenset[int] = frozenset()
    """Monday is 0. Empty for every day."""
    hours: Hours | None = None
    starts: datetime | None = None
    until: datetime | None = None
    """The first moment at which it no longer holds."""

    def otherwise(self) -> "When | None":
        """The other days, or the other hours. None if it names both or neither."""
        if bool(self.weekdays) == bool(self.hours):
            return None
        if self.hours:
            return replace(self, hours=Hours(self.hours.end, self.hours.start))
        return replace(self, weekdays=frozenset(range(7)) - self.weekdays)


@dataclass(frozen=True)
class Limit:
    start: int
    end: int
    choices: tuple[When, ...]
    """The likeliest first. There is none if the words name no time that can be placed."""
    maybe_a_name: bool = False

    @property
    def when(self) -> When | None:
        return self.choices[0] if len(self.choices) == 1 else None


def limits_in(text: str, now: datetime, language: str | None = None) -> list[Limit]:
    """With no language, that which reads most of the text. English is always tried, and wins a tie."""
    languages = dict.fromkeys(("en", language) if language else LANGUAGES)
    readings = {tried: [each for each in phrases_in(text, tried) if _limits(each)] for tried in languages}
    best = max(readings, key=lambda tried: _letters_read(readings[tried]))
    is_a_guess = best not in ("en", language) and _letters_read(readings[best])[0] <= _BY_CHANCE
    return [
        Limit(each[0].start, each[-1].end, _choices(each, now), is_a_guess or _maybe_a_name(each, text))
        for each in readings[best]
    ]


def meanings_of(words: str, now: datetime) -> tuple[When, ...]:
    """Of words that are known to be a time. Alone they may lack their preposition, as in "a week off from golf"."""
    for preposition in ("", "for ", "on "):
        text = preposition + words
        if whole := [
            each for each in limits_in(text, now) if (each.start, each.end) == (0, len(text)) and each.choices
        ]:
            return whole[0].choices
    return ()


def together(whens: Iterable[When]) -> When | None:
    """None if they clash."""
    whens = list(whens)
    hours, starts, ends = ({getattr(each, field) for each in whens} - {None} for field in ("hours", "starts", "until"))
    if max(len(hours), len(starts), len(ends)) > 1 or (starts and ends and min(starts) >= min(ends)):
        return None
    weekdays = frozenset(day for each in whens for day in each.weekdays)
    return When(
        weekdays if len(weekdays) < 7 else frozenset(), *(next(iter(each), None) for each in (hours, starts, ends))
    )


def _limits(phrase: list[TimePart]) -> bool:
    """ "At 5" and "to 5" are more often counts, and a span of the past says what posts are about."""
    part = phrase[0]
    if len(phrase) > 1:
        return True
    if part.weak and not (part.cue or part.last) and isinstance(part.term, ClockTime | DayPart):
        return False
    if isinstance(part.term, ClockTime):
        return bool(part.term.marked or part.last or part.cue not in ("at", "to"))
    if part.weak and isinstance(part.term, Date | Length):
        return isinstance(part.term, Date) and bool(part.cue and part.term.month)
    return not (isinstance(part.term, Length | Shift) and part.term.count < 0)


def _letters_read(phrases: list[list[TimePart]]) -> tuple[int, bool]:
    placed = [part for phrase in phrases for part in phrase if not part.weak and isinstance(part.term, _PLACED)]
    return sum(part.end - part.start for part in placed), any(not part.weak for phrase in phrases for part in phrase)


_PLACED = DayTerm | ClockTime | DayPart | Length | Always
_BY_CHANCE = 6
"""So few letters can be a time in one language and plain words in another: "im so", "no sex"."""


def _maybe_a_name(phrase: list[TimePart], text: str) -> bool:
    first = phrase[0]
    if isinstance(first.term, Shift) and not first.cue and first.start and text[first.start :][:2].istitle():
        return True  # "USA Today"
    return all(part.weak for part in phrase)


def _choices(phrase: list[TimePart], now: datetime) -> tuple[When, ...]:
    found: list[When | None] = []
    adds_up = any(each.also and (each.cue not in (*_ENDS, "for") or len(phrase) > 2) for each in phrase)
    if len(phrase) <= _MOST_PARTS and not adds_up:  # A value has one set of days and one span of hours.
        with suppress(OverflowError, ValueError):  # "For 9999 years".
            found = _Reading(phrase, now).choices()
    ahead = [each for each in found if each and (each.until is None or each.until > now)]
    return tuple(dict.fromkeys(replace(each, starts=None) if (each.starts or now) <= now else each for each in ahead))


class _Reading:
    def __init__(self, phrase: list[TimePart], now: datetime) -> None:
        self._now, self._today = now, now.date()
        self._is_plural = any(isinstance(part.term, DayPart) and part.term.every for part in phrase)
        self._groups: list[list[TimePart]] = []
        for part in phrase:
            if self._groups and _belongs(part, self._groups[-1]):
                self._groups[-1].append(part)
            else:
                self._groups.append([part])

    def choices(self) -> list[When | None]:
        found: list[list[When]] = [[]]
        for group in self._groups:
            found = [[*whens, when] for whens in found for when in self._read(group, together(whens) or When())]
        return [(when := together(whens)) and self._on_one_day(when) for whens in found]

    def _on_one_day(self, when: When) -> When:
        """ "Tomorrow after 6pm" runs into the night that follows, and leaves the one before alone."""
        if not (when.hours and when.starts and when.until == when.starts + DAY and when.starts.time() == time()):
            return when
        day, hours = when.starts.date(), when.hours
        return When(
            starts=self._at(day, hours.start), until=self._at(day + DAY * (hours.end <= hours.start), hours.end)
        )

    def _read(self, group: list[TimePart], so_far: When) -> list[When]:
        head = group[0]
        days = next((part for part in group if isinstance(part.term, DayTerm)), None)
        clock = next((part for part in group if isinstance(part.term, ClockTime)), None)
        day_part = next((part.term for part in group if isinstance(part.term, DayPart)), None)
        if days and isinstance(days.term, DayTerm):
            since = so_far.starts.date() if so_far.starts else self._today
            is_confined = head.cue == "to" and isinstance(days.term, Weekdays) and days.term.every
            if not (days.last or is_confined) and (head.cue in _ENDS or head.cue in ("from", "after")):
                periods = days.term.periods(since, ahead=True)
                moments = [each for period in periods for each in self._edges(head.cue, period, clock, day_part)]
                return [When(until=each) if head.cue in _ENDS else When(starts=each) for each in moments]
            return self._days(days, days.term)
        if clock and isinstance(clock.term, ClockTime):
            return self._hours(clock, clock.term, day_part.part if day_part else self._part_named_elsewhere())
        match head.term:
            case DayPart() if head.cue in ("until", "before"):
                return self._hours(head, ClockTime(head.term.hours.start.hour, sure=True), None)
            case DayPart():
                return [When(hours=head.term.hours)]
            case Length() if head.cue == "for":
                return [When(until=(so_far.starts or self._now) + head.term.delta)]
            case Length() if head.cue == "in":
                return [When(starts=self._now + head.term.delta), When(until=self._now + head.term.delta)]
            case Always() | Length(unit="day", count=1):
                return [When()]
        return []

    def _part_named_elsewhere(self) -> int | None:
        return next((group[0].term.part for group in self._groups if isinstance(group[0].term, Shift)), None)

    def _edges(self, cue: str | None, period: Period, clock: TimePart | None, part: DayPart | None) -> list[datetime]:
        """A named day is included, since a spoiler shown early cannot be taken back."""
        if clock and isinstance(clock.term, ClockTime):
            times = clock.term.times(part.part if part else None)
            waking = [each for each in times if each >= DAWN] or times
            day = period.first + DAY * (waking == [time()] and cue in _ENDS)
            return [clock.term.local(each, day, self._now.tzinfo) for each in waking]
        if part:
            start, end = part.hours.start, part.hours.end
            if cue in ("from", "before"):
                return [self._at(period.first, start)]
            return [self._at(period.first + DAY * (end < start), end)]
        at_its_end = cue in ("through", "after") or (cue in ("until", "to") and period.first == period.last)
        return [self._at(period.last + DAY if at_its_end else period.first)]

    def _days(self, part: TimePart, term: DayTerm) -> list[When]:
        periods = periods_between(term, part.last if isinstance(part.last, DayTerm) else None, self._today, ahead=True)
        once = [When(starts=self._at(each.first), until=self._at(each.last + DAY)) for each in periods]
        if not isinstance(term, Weekdays) or term.which is not None or term.weeks_on is not None:
            return once
        if term.nth or term.interval > 1:
            return []
        days, ends_once = term.through(part.last), not isinstance(part.last, Weekdays) or part.last.which is not None
        if ends_once if part.last else part.cue == "for" and not term.every:
            return once
        weekly = When(frozenset(days))
        is_a_habit = term.every or part.cue == "every" or days in (WEEKEND, WORKDAYS) or self._is_plural
        if is_a_habit or (len(days) > 1 and not (part.last and part.cue)):
            return [weekly]
        return [*sorted(once, key=lambda each: each.starts or self._now)[:1], weekly]

    def _hours(self, part: TimePart, clock: ClockTime, day_part: int | None) -> list[When]:
        if isinstance(part.last, ClockTime):
            spans = spans_between(clock, part.last, day_part)
            clock = replace(clock, zone=clock.zone or part.last.zone)
            return [When(hours=Hours(self._here(clock, each.start), self._here(clock, each.end))) for each in spans]
        times = [self._here(clock, each) for each in clock.times(day_part)]
        if part.cue in ("after", "from"):
            starts = times if clock.hour == 12 else times[-1:]
            return [When(hours=Hours(each, DAWN if each != DAWN else time())) for each in starts]
        if part.cue not in _ENDS:
            return []
        end = times[-1] if clock.hour % 12 < 7 else times[0]
        daily = When(hours=Hours(time() if end != time() else DAWN, end))
        if part.cue == "before" or len(self._groups) > 1 or self._is_plural:
            return [daily]
        next_time = min(
            each for day, at in product((0, 1), times) if (each := self._at(self._today + day * DAY, at)) > self._now
        )
        return [When(until=next_time), daily]

    def _here(self, clock: ClockTime, at: time) -> time:
        return clock.local(at, self._today, self._now.tzinfo).time()

    def _at(self, day: date, at: time = time()) -> datetime:
        return datetime.combine(day, at, self._now.tzinfo)


def _belongs(part: TimePart, group: list[TimePart]) -> bool:
    """Whether it narrows what came before: "until 6pm | on Sunday", "evenings | after 7"."""
    head = group[0]
    kinds = (DayTerm, ClockTime, DayPart)
    if (
        len(group) == 1
        and isinstance(head.term, DayPart)
        and isinstance(part.term, ClockTime)
        and head.cue not in _ENDS
    ):
        return True
    if part.last or any(
        isinstance(part.term, kind) and isinstance(each.term, kind) for each in group for kind in kinds
    ):
        return False
    if isinstance(part.term, DayPart) and isinstance(group[-1].term, ClockTime):
        return True
    if part.cue not in (None, "at") or head.last or not isinstance(part.term, DayTerm | ClockTime | DayPart):
        return False
    if isinstance(part.term, Weekdays) and (part.term.every or len(part.term.days) > 1):
        return False
    is_an_edge = head.cue in (*_ENDS, "from") or (head.cue == "after" and isinstance(head.term, DayTerm))
    return is_an_edge and isinstance(head.term, DayTerm | ClockTime)
