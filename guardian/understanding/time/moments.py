"""When something is to happen, from words that are known to be a time: its day, its hours and how it repeats."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from guardian.understanding.time.grammar import TimePart, phrases_in
from guardian.understanding.time.recurrences import Recurrence, recurrence_in
from guardian.understanding.time.terms import (
    DAY,
    WEEKEND,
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
from guardian.understanding.time.words import LANGUAGES, words_of

_USUAL_STARTS = (time(9), time(15), time(19), time(20), time(9), time(17))
"""For each part of the day."""
_WAKING = time(8)
_SHORT_UNITS = ("minute", "hour")
_LAST_YEAR = 2999
_SAY_NOTHING_ALONE = ("filler", "at", "the", "of", "to", "for", "and", "earlier", "later", "onwards")


@dataclass(frozen=True)
class Moment:
    """`days` and `starts` hold each thing that the words can mean, the likeliest first."""

    days: tuple[Period, ...] = ()
    is_vague: bool = False
    """It names a week or a month, and no day in it."""
    repeats: Recurrence | None = None
    starts: tuple[time, ...] = ()
    ends: time | None = None
    """With the likeliest start, if the words name an end."""
    by_the_clock: bool = False
    """False where the start is only the usual one of a part of the day."""
    length: timedelta | None = None
    """A span that is placed nowhere: "two weeks", "an hour later"."""
    from_now_on: bool = False
    names_a_weekday: bool = False
    unread: str = ""
    """Words that were passed over, and may matter."""


def moments_of(words: str, said: datetime, half: str = "", language: str = "en") -> list[Moment]:
    """Several for "Monday and Friday", and none if the words cannot be placed. In the zone of `said`.

    `half` is "am" or "pm", if more than the words suggests one. `language` wins where two read as much.
    """
    readings = (_reading(words, each) for each in dict.fromkeys((language, *LANGUAGES)))
    parts, unread = min(readings, key=lambda reading: (not reading[0], len(reading[1])))
    with suppress(OverflowError, ValueError):  # "In 9999 years".
        moments = [
            _with_hours(_on_days(each, said), each, said, half) for each in _one_each(parts, said.date()) if each
        ]
        if all(period.last.year <= _LAST_YEAR for each in moments for period in each.days):
            unread = unread or " ".join(words[each.start : each.end] for each in _misfits(parts, moments))
            return [replace(each, unread=unread) for each in dict.fromkeys(moments) if each != Moment()]
    return []


def direction_in(text: str, language: str = "en") -> int:
    """-1 for "earlier", 1 for "later", and 0 for neither."""
    roles = {role for each in {language, "en"} for word in words_of(text, each, True) for role in word.roles}
    return -1 if "earlier" in roles else int("later" in roles)


def _reading(text: str, language: str) -> tuple[list[TimePart], str]:
    parts = [part for phrase in phrases_in(text, language, True) for part in phrase]
    unread = [
        text[word.start : word.end]
        for word in words_of(text, language, True)
        if word.key[:1].isalnum()
        and word.roles.keys().isdisjoint(_SAY_NOTHING_ALONE)
        and not any(part.start <= word.start < part.end for part in parts)
    ]
    return parts, " ".join(unread)


def _misfits(parts: list[TimePart], moments: list[Moment]) -> Iterator[TimePart]:
    """A date that is not on the weekday named with it, and a count that was taken for an hour: "two Saturdays"."""
    weekdays = {period.first.weekday() for each in moments for period in each.days}
    for part, following in zip(parts, [*(each.term for each in parts[1:]), None], strict=True):
        if isinstance(part.term, Date) and weekdays and part.term.weekday not in (None, *weekdays):
            yield part
        is_bare = isinstance(part.term, ClockTime) and not (part.term.marked or part.last)
        if is_bare and isinstance(following, Weekdays | DayPart) and following.every:
            yield part


def _one_each(parts: list[TimePart], today: date) -> Iterator[list[TimePart]]:
    """Of "Monday and Friday at 3", each gets what it lacks from the other."""
    is_a_series = recurrence_in(parts, today) is not None
    groups: list[list[TimePart]] = [[]]
    for part in parts:
        term, pieces = part.term, [part]
        if isinstance(term, Weekdays) and term.days != WEEKEND and not (is_a_series or part.last):
            pieces = [
                replace(part, term=replace(term, days=(day,)), also=part.also or day != term.days[0])
                for day in term.days
            ]
        for piece in pieces:
            is_a_further_clock = isinstance(term, ClockTime) and term.marked and piece.cue not in ("until", "to")
            is_a_further_clock &= any(isinstance(each.term, ClockTime) and each.term.marked for each in groups[-1])
            is_a_further_clock &= groups[-1][-1:] == [] or groups[-1][-1].cue != "until"
            is_another = is_a_further_clock or (piece.also and (isinstance(term, ClockTime) or not is_a_series))
            groups += [[]] * is_another
            groups[-1] = [*groups[-1], piece]
    for group in groups:
        clocks = [part for part in group if isinstance(part.term, ClockTime)] or [
            part for part in parts if isinstance(part.term, ClockTime)
        ][-1:]
        rest = [part for part in group if part not in clocks] or [
            part for part in parts if not isinstance(part.term, ClockTime)
        ]
        yield [*rest, *clocks]


def _on_days(parts: list[TimePart], said: datetime) -> Moment:
    today, lengths = said.date(), [(part.term, part.cue) for part in parts if isinstance(part.term, Length)]
    short = sum(
        (timedelta(**{f"{term.unit}s": term.count}) for term, _ in lengths if term.unit in _SHORT_UNITS), timedelta()
    )
    moment = Moment(length=short or None, from_now_on=any(isinstance(part.term, Always) for part in parts))
    if repeats := recurrence_in(parts, today):
        return replace(moment, repeats=repeats)
    if short and lengths[0][1] == "in":
        then = datetime.fromtimestamp(said.timestamp() + short.total_seconds() + 30, said.tzinfo)
        return Moment((Period(then.date(), then.date()),), starts=(time(then.hour, then.minute),), by_the_clock=True)
    moment = _on_named_days(moment, [part for part in parts if isinstance(part.term, DayTerm)], today)
    for term, cue in (each for each in lengths if each[0].unit not in _SHORT_UNITS):
        if not moment.days and cue != "in":
            return replace(moment, length=today + term.delta - today)
        days = moment.days or (Period(today, today),)
        if cue == "for":  # "From Monday for a week".
            moment = replace(moment, days=tuple(Period(each.first, each.first + term.delta - DAY) for each in days))
        elif cue == "in" and moment.names_a_weekday:  # "Friday in two weeks".
            week = today + term.delta - (today + term.delta).weekday() * DAY
            moment = replace(moment, days=(Period(*[week + days[0].first.weekday() * DAY] * 2),))
        else:  # "In a week", "a week on Friday".
            moment = replace(moment, days=(Period(days[0].first + term.delta, days[0].last + term.delta),))
    return moment


def _on_named_days(moment: Moment, parts: list[TimePart], today: date) -> Moment:
    """The narrowest that is named, within any wider one: "next week on Tuesday", "in May, the 3rd"."""
    found: list[Moment] = []
    wide = next((part.term for part in parts if _is_vague(part)), None)
    within = next(iter(wide.periods(today, ahead=True)), None) if isinstance(wide, DayTerm) else None
    for part in parts:
        term, since = part.term, today
        assert isinstance(term, DayTerm)
        if within and isinstance(term, Weekdays | Date) and not _is_vague(part):
            term, since = replace(term, which=0 if isinstance(term, Weekdays) else None), within.first
            if isinstance(term, Weekdays) and term.nth:  # "The last Friday in June"
                since = within.first + 7 * (term.nth - 1) * DAY if term.nth > 0 else within.last - 6 * DAY
        is_an_end = part.cue in ("through", "until") and not part.last
        since = found[0].days[0].first if is_an_end and found and found[0].days and isinstance(term, Date) else since
        periods = periods_between(term, part.last if isinstance(part.last, DayTerm) else None, since, ahead=True)
        if is_an_end and found and found[0].days and periods:  # "From Monday … until Friday".
            return replace(found[0], days=(Period(found[0].days[0].first, periods[0].last),), is_vague=False)
        if is_an_end:  # "By the end of the month".
            periods = [Period(each.last, each.last) for each in periods]
        is_vague = _is_vague(part) and not is_an_end
        found.append(
            replace(moment, days=tuple(periods), is_vague=is_vague, names_a_weekday=isinstance(term, Weekdays))
        )
    return min(
        found,
        key=lambda each: (each.is_vague, each.names_a_weekday, not any(a != b for a, b in each.days)),
        default=moment,
    )


def _is_vague(part: TimePart) -> bool:
    term = part.term
    is_wide = (isinstance(term, Date) and not term.day) or (
        isinstance(term, Shift) and term.unit not in ("day", "weekend")
    )
    return is_wide and not part.last


def _with_hours(moment: Moment, parts: list[TimePart], said: datetime, half: str) -> Moment:
    named = (part.term.part for part in parts if isinstance(part.term, DayPart | Shift))
    day_part = next((each for each in named if each is not None), None)
    clocks = [(part, part.term) for part in parts if isinstance(part.term, ClockTime)]
    if not clocks:
        return moment if day_part is None else replace(moment, starts=(_USUAL_STARTS[day_part],))
    (part, clock), ends = clocks[0], None
    last = part.last or next((term for each, term in clocks[1:] if each.cue in ("until", "to")), None)
    if isinstance(last, ClockTime):
        spans = spans_between(clock, last, None if clock.sure or last.sure else day_part)
        spans.sort(key=lambda each: _unlikeliness(each.start, half))
        starts, ends = [each.start for each in spans[:1]], spans[0].end if spans else None
        clock = replace(clock, zone=clock.zone or last.zone)
    else:
        starts = sorted(clock.times(None if clock.sure else day_part), key=lambda each: _unlikeliness(each, half))
    day = moment.days[0].first if moment.days else said.date()
    here = [clock.local(each, day, said.tzinfo) for each in starts]
    moved = here[0].date() - day if here else 0 * DAY
    return replace(
        moment,
        days=tuple(Period(each.first + moved, each.last + moved) for each in moment.days),
        starts=tuple(each.time() for each in here),
        ends=ends and clock.local(ends, day, said.tzinfo).time(),
        by_the_clock=True,
    )


def _unlikeliness(start: time, half: str) -> tuple[bool, bool, bool]:
    is_against_half = half in ("am", "pm") and (start.hour < 12) != (half == "am")
    return start.hour < 4, is_against_half, start < _WAKING
