"""Finds the daily hours and the expiry in a sentence, and takes their words out of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from itertools import takewhile

from guardian.feed.reading.phrases import Phrase, join
from policies.values import Hours

_DAY_STARTS = time(6)
_PARTS_OF_DAY = {
    "mornings": Hours(_DAY_STARTS, time(12)),
    "afternoons": Hours(time(12), time(18)),
    "evenings": Hours(time(18), time(0)),
    "nights": Hours(time(22), _DAY_STARTS),
    "workhours": Hours(time(9), time(17)),
    "offhours": Hours(time(17), time(9)),
}
_UNITS = {"hour": 1 / 24, "day": 1, "week": 7, "fortnight": 14, "month": 30, "year": 365}
_CLOCK = re.compile(r"(\d{1,2})(?:[:.h](\d\d))?(am|pm|h|u)?")


@dataclass(frozen=True)
class Timing:
    hours: Hours | None = None
    until: datetime | None = None
    unclear: str | None = None
    """Words that limit the value in time, but that name no hour or date: "until the election is over"."""


@dataclass(frozen=True)
class _Clock:
    hour: int
    minute: int
    certain: bool
    length: int

    def at(self, *, pm: bool = False) -> time:
        return time(self.hour + 12 * (pm and not self.certain), self.minute)


def take_timing(phrases: Sequence[Phrase], *, language: str, now: datetime) -> tuple[Timing, list[Phrase]]:
    if language == "de":  # "5. April" has no full stop in it.
        phrases = [p for i, p in enumerate(phrases) if not (i and p.key == "." and phrases[i - 1].key.isdecimal())]
    timing, kept, index = Timing(), [], 0
    while index < len(phrases):
        ahead = phrases[index:]
        if daily := _hours(ahead):
            timing, length = replace(timing, hours=daily[0]), daily[1]
        elif expiry := _period(ahead, now) or _date(ahead, language, now):
            timing, length = replace(timing, until=expiry[0]), expiry[1]
        elif ahead[0].has("until", "weekly") and not ahead[0].has("filler"):
            length = len(_to_clause_end(ahead)) if ahead[0].has("until") else 1
            timing = replace(timing, unclear=join(ahead[:length]))
        else:
            kept.append(ahead[0])
            length = 1
        index += length
    return timing, kept


def _to_clause_end(ahead: Sequence[Phrase]) -> list[Phrase]:
    ends = ("break", "comma", "but", "because", "except", "hide", "show", "no", "less", "more")
    return [ahead[0], *takewhile(lambda phrase: not phrase.has(*ends), ahead[1:])]


def _hours(ahead: Sequence[Phrase]) -> tuple[Hours, int] | None:
    first = ahead[0]
    for part, hours in _PARTS_OF_DAY.items():
        if first.has(part):
            return hours, 1
    if not first.has("after", "before", "between", "until") or not (start := _clock(ahead[1:])):
        return None
    rest = ahead[1 + start.length :]
    if rest and rest[0].has("through", "until") and (end := _clock(rest[1:])):
        return _span(start, end), 2 + start.length + end.length
    if start.length == 1 and ahead[1].key.isdecimal() and rest and not rest[0].roles:
        return None  # A count or a date: "after 3 goals", "until 5 May".
    if first.has("after"):
        return Hours(start.at(pm=True), _DAY_STARTS if start.at(pm=True) != _DAY_STARTS else time(0)), 1 + start.length
    if first.has("before", "until") and not (rest and first.has("until") and rest[0].key in {"de", "of"}):
        return Hours(time(0), start.at(pm=start.hour < 7)), 1 + start.length
    return None


def _span(start: _Clock, end: _Clock) -> Hours:
    """Where am and pm are left out, the shorter span is meant: "9 to 5", "7 to 9 pm"."""
    if end.certain:
        return Hours(start.at(pm=start.at(pm=True) < end.at() or end.at() < min(start.at(), time(12))), end.at())
    return Hours(start.at(), end.at(pm=end.at() <= start.at() < end.at(pm=True)))


def _clock(ahead: Sequence[Phrase]) -> _Clock | None:
    if ahead and ahead[0].has("noon", "midnight"):
        return _Clock(12 * ahead[0].has("noon"), 0, True, 1)
    if not ahead or not (match := _CLOCK.fullmatch(str(_number(ahead[0]) or ahead[0].key))):
        return None
    hour, minute, marks = int(match[1]), int(match[2] or 0), {match[3]}
    suffixes = list(takewhile(lambda phrase: phrase.has("am", "pm", "oclock", "h24"), ahead[1:3]))
    marks.update(role for phrase in suffixes for role in phrase.roles)
    if hour > 24 or minute > 59:
        return None
    if marks & {"am", "pm"}:
        hour = hour % 12 + 12 * ("pm" in marks)
    certain = bool(marks & {"am", "pm", "h", "u", "h24"}) or hour >= 12 or ahead[0].key.startswith("0")
    return _Clock(hour % 24, minute, certain, 1 + len(suffixes))


def _number(phrase: Phrase) -> int | None:
    if re.fullmatch(r"[1-9]\d{0,2}", phrase.key):
        return int(phrase.key)
    return next((int(role) for role in phrase.roles if role.isdecimal()), None)


def _period(ahead: Sequence[Phrase], now: datetime) -> tuple[datetime, int] | None:
    today = _midnight(now)
    ends = {
        "today": today + timedelta(days=1),
        "thisweek": today + timedelta(days=7 - now.weekday()),
        "thismonth": (today.replace(day=1) + timedelta(days=32)).replace(day=1),
        "thisyear": today.replace(year=now.year + 1, month=1, day=1),
    }
    for role, end in ends.items():
        if ahead[0].has(role):
            return end, 1
    if not ahead[0].has("for") or len(ahead) < 2:
        return None
    count = _number(ahead[1]) or (1 if ahead[1].has("one") else None)
    length = 3 if count else 2
    for unit, days in _UNITS.items():
        if len(ahead) >= length and ahead[length - 1].has(unit) and (count or " " in ahead[0].key):
            return now + timedelta(days=days * (count or 1)), length
    return None


def _date(ahead: Sequence[Phrase], language: str, now: datetime) -> tuple[datetime, int] | None:
    if not ahead[0].has("until") or ahead[0].has("filler"):
        return None
    from dateparser.date import DateDataParser

    base = now.replace(tzinfo=None)
    parser = DateDataParser(
        languages=[language],
        settings={"RELATIVE_BASE": base, "PREFER_DATES_FROM": "future", "RETURN_TIME_AS_PERIOD": True},
    )
    words = _to_clause_end(ahead[:7])
    for end in range(len(words), 1, -1):
        if words[end - 1].has("filler", "opener") and not words[end - 1].has(*_UNITS):
            continue
        text = join([word for word in words[1:end] if not word.has("coming")])
        try:
            found = parser.get_date_data(text)
        except (ValueError, OverflowError):
            continue
        if found.date_obj is not None and found.date_obj.year < now.year + 100:
            until = _expiry(found.date_obj.replace(tzinfo=now.tzinfo), found.period, ahead[0])
            return (until, end) if until > now else None
    return None


def _expiry(moment: datetime, period: str | None, cue: Phrase) -> datetime:
    """A named day is included, since a spoiler shown early cannot be taken back."""
    if period == "time":
        return moment
    day = _midnight(moment)
    if period == "year":
        return day.replace(year=day.year + cue.has("endof"), month=1, day=1)
    if period == "month":
        return (day.replace(day=1) + timedelta(days=32 * cue.has("endof"))).replace(day=1)
    return day + timedelta(days=1)


def _midnight(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0, microsecond=0)
