"""Finds the phrases of a text that speak of time. What they mean for a wish or a plan is decided elsewhere."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import time, tzinfo
from functools import lru_cache, partial
from typing import TypeVar
from zoneinfo import ZoneInfo

from guardian.understanding.time.terms import (
    WEEKEND,
    WORKDAYS,
    Always,
    ClockTime,
    Date,
    DayPart,
    Length,
    Shift,
    Term,
    Unplaced,
    Weekdays,
)
from guardian.understanding.time.words import UNITS, ZONES, TimeWord, words_of

T = TypeVar("T")

_CUES = ("through", "until", "after", "before", "between", "every", "at", "from", "to", "for")
_LENGTH_CUES = ("every", "for", "in")
_EVERY = {"daily": "day", "weekly": "week", "monthly": "month", "yearly": "year"}
_CLAUSE_ENDS = frozenset(
    [*",;.!?()", "but", "because", "except", "unless", "please", "pls", "no", "hide", "mute", "show"]
)


@dataclass(frozen=True)
class TimePart:
    """A term with its preposition: "until Friday", "from 9 to 5"."""

    start: int
    end: int
    cue: str | None
    term: Term
    last: Term | None = None
    """The other end of a range."""
    weak: bool = False
    """The same words could be a name or a count: "Black Friday", "after 3 goals"."""
    also: bool = False
    """It adds to the part before, and does not narrow it: "evenings and weekends"."""


@lru_cache(maxsize=4096)
def phrases_in(text: str, language: str = "en", is_a_time: bool = False) -> list[list[TimePart]]:
    """Parts that follow one another make one phrase. In words that are known to be a time, a bare number is one too."""
    words = [word for word in words_of(text, language, is_a_time) if "filler" not in word.roles]
    return _Parser(words, is_a_time).phrases()


class _Parser:
    def __init__(self, words: list[TimeWord], is_a_time: bool) -> None:
        self._words, self._at, self._is_a_time = words, 0, is_a_time

    def phrases(self) -> list[list[TimePart]]:
        found = []
        while self._at < len(self._words):
            parts: list[TimePart] = []
            while self._next().roles or parts:
                if not (part := self._try(partial(self._part, parts[-1] if parts else None))):
                    break
                parts.append(part)
            if not parts:
                self._at += 1
                continue
            if any(part.cue == "from" for part in parts) and self._take("onwards"):
                parts[-1] = replace(parts[-1], end=self._end())
            elif not parts[-1].cue and self._next().key != "on" and self._take("onwards"):
                parts[-1] = replace(parts[-1], end=self._end(), cue="from")
            found.append(parts)
        return found

    def _part(self, before: TimePart | None) -> TimePart | None:
        also = bool(before and not self._take_key(",") and self._take("and"))
        part = self._try(lambda: self._placed(None if also else before))
        return replace(part, also=also) if part else None if also or self._is_a_time else self._unplaced()

    def _placed(self, before: TimePart | None) -> TimePart | None:
        first, begin = self._next(), self._at
        cues = [cue for cue in dict.fromkeys(_CUES + _LENGTH_CUES) if cue in first.roles]
        for tried in (cues, []) if cues else ([],):
            self._at = begin + bool(tried)
            if part := self._cued(first.start, tried, before):
                return part
        return None

    def _cued(self, start: int, cues: list[str], before: TimePart | None) -> TimePart | None:
        has_article = False
        while (cues or before) and (word := self._next()).roles.keys() & {"the", "at"}:
            if (not cues and "the" not in word.roles) or self._peek(partial(self._length, cues)) is not None:
                break
            has_article, self._at = True, self._at + 1
        opening = self._next()
        term = self._term(cues, has_article)
        if term is None or (has_article and isinstance(term, Weekdays) and opening.roles.keys() == {"short_weekday"}):
            return None  # "In the sun".
        if isinstance(term, Length):
            self._take("hence")
            cues = ["for"] if self._take("lasting") else [cue for cue in _LENGTH_CUES if cue in cues]
        elif isinstance(term, ClockTime):
            cues = [cue for cue in cues if cue not in ("every", "for", "in") or term.marked]
        cue = cues[0] if cues else "every" if opening.roles.keys() & _EVERY else None
        term, last = self._try(partial(self._range, term, cues)) or (term, None)
        if last and "from" in cues:
            cue = "from"
        part = TimePart(start, self._end(), cue, term, last)
        weak = self._weakness(part, opening, before)
        return None if weak is None else replace(part, weak=weak)

    def _weakness(self, part: TimePart, opening: TimeWord, before: TimePart | None) -> bool | None:
        """None if the words are no time at all."""
        term, cue, after = part.term, part.cue, self._next()
        if cue == "between" and not part.last:
            return None
        if self._is_a_time:
            return False
        firm_cue = cue not in (None, "to", "for")
        match term:
            case ClockTime():
                if term.marked or (isinstance(part.last, ClockTime) and part.last.marked):
                    return "lunch" in opening.roles and not firm_cue
                if (after.start == part.end and after.key.isalpha()) or not (cue or part.last or before):
                    return None
                counts = after.key.isalpha() and not after.roles
                if not firm_cue or cue == "from":
                    return None if counts and not part.last else not (before or (cue and part.last))
                return counts and not part.last
            case Date(day=None) if term.month:
                if term.year or term.which is not None or term.years_on or part.last:
                    return False
                is_a_word = "ambiguous" in opening.roles or "month_name" not in opening.roles
                return None if not cue else cue in ("to", "for") or (cue == "from" and is_a_word)
            case Date(day=None):
                return cue in ("from", "to", "for") if cue else None
            case Date(month=None):
                return (after.key.isalpha() and not after.roles) if firm_cue or before else None
            case Date():
                return term.maybe_a_number and not firm_cue
            case Weekdays():
                if firm_cue or part.last or term.every or term.which is not None or len(term.days) > 2:
                    return False
                if "short_weekday" in opening.roles and "weekday" not in opening.roles and len(term.days) == 1:
                    return None if not (before or self._peek(self._marked_clock)) else False
                return not (cue == "for" and term.days == WEEKEND)
            case DayPart():
                return False if firm_cue or term.every or " " in opening.key else before.weak if before else True
            case Length():
                return False if (cue and not opening.roles.keys() & _EVERY) or term.count < 0 else True if cue else None
        return isinstance(term, Always) and " " not in opening.key

    def _term(self, cues: list[str], has_article: bool = False) -> Term | None:
        if self._take("always"):
            return Always()
        readers: tuple[Callable[[], Term | None], ...] = (
            self._date,
            lambda: self._feast(cues),
            self._weekdays,
            lambda: self._length(cues),
            lambda: self._shift(cues, has_article),
            self._day_part,
            lambda: self._clock(cues),
        )
        return next((term for read in readers if (term := self._try(read))), None)

    def _range(self, first: Term, cues: list[str]) -> tuple[Term, Term] | None:
        if not (link := self._take("dash", "to", "until", "through", *(["and"] if "between" in cues else []))):
            return None
        self._take("the")
        if isinstance(first, Date) and first.month and (day := self._try(self._bare_day)) and day > (first.day or day):
            return first, replace(first, day=day, weekday=None)  # "May 28-30"
        last = self._term([])
        repeats = isinstance(first, Weekdays) and (first.every or cues == ["every"])
        if repeats and not (isinstance(last, Weekdays) and (last.every or "until" not in link.roles)):
            return None  # "Every Monday until Friday" has an end, and is no range.
        if isinstance(first, ClockTime) and not first.marked and isinstance(last, Date) and last.day:
            return replace(last, day=first.hour, weekday=None), last  # "3 to 5 March"
        if isinstance(first, Date) and isinstance(last, Date) and not first.month and first.day:
            return replace(last, day=first.day, weekday=first.weekday), last
        if isinstance(first, Date) and "dash" in link.roles and not (isinstance(last, Date) and last.month):
            return None  # "3 May - Friday was the fair".
        days = (Date, Weekdays, Shift)
        fits = (
            isinstance(last, ClockTime)
            if isinstance(first, ClockTime)
            else isinstance(first, days) and isinstance(last, days)
        )
        return (first, last) if last and fits else None

    def _unplaced(self) -> TimePart | None:
        if not (first := self._take("open", "maybe_open")):
            return None
        while self._at < len(self._words) and self._next().key not in _CLAUSE_ENDS:
            if (part := self._peek(lambda: self._placed(None))) and not part.weak:
                break
            self._at += 1
        return TimePart(first.start, self._end(), "until", Unplaced(), weak="open" not in first.roles)

    def _date(self) -> Date | None:
        weekday = self._number("weekday", "short_weekday") if not self._peek(self._named_date) else None
        if weekday is not None:
            self._take_key(",") or self._take("dash")
            self._take("the")
        date = self._try(self._date_in_digits) or self._try(self._named_date) or self._try(self._day_or_year)
        return date and (replace(date, weekday=weekday) if date.day or weekday is None else None)

    def _feast(self, cues: list[str]) -> Date | None:
        """Only as an end, since elsewhere it is more often the subject."""
        day = self._number("feast") if self._is_a_time or {"until", "through"} & set(cues) else None
        return Date(None, *divmod(day, 100)) if day else None

    def _date_in_digits(self) -> Date | None:
        if not (word := self._take("year_first", "year_last", "yearless")):
            return None
        pieces = re.findall(r"\d+", word.key)
        if "year_first" in word.roles:
            digits = pieces if len(pieces) > 1 else (word.key[:4], word.key[4:6], word.key[6:8])
            return Date(int(digits[0]), int(digits[1]), int(digits[2]), maybe_a_number=len(pieces) == 1)
        year = int(pieces[2]) if len(pieces) > 2 else None
        dotted, short = "." in word.key, year is None or year < 100
        return Date(year, int(pieces[1]), int(pieces[0]), either_order=not dotted, maybe_a_number=short)

    def _named_date(self) -> Date | None:
        which, day = self._number("which"), self._try(self._day_of_month)
        if day:
            self._take("of", "dash")
        short = "month_name" not in self._next().roles
        if (month := self._number("month_name", "short_month")) is None:
            return None
        if not day:
            day = self._try(self._day_after_month)
        year = self._try(self._year_after)
        years_on = None if year else self._try(self._year_shift)
        return Date(year, month, day, which=which, years_on=years_on, is_abbreviated=short)

    def _day_of_month(self) -> int | None:
        day = self._number("digits", *["ordinal"] * self._is_a_time)
        if self._next().start == self._end():
            self._take("nth") or self._take_key(".")
        return day if day and day <= 31 else None

    def _day_after_month(self) -> int | None:
        self._take_key(".")
        self._take("the")
        if self._peek(self._marked_clock) or not (day := self._number("digits")) or day > 31:
            return None
        if self._next().key != ".":
            self._take("nth")
        return day

    def _year_after(self) -> int | None:
        self._take_key(",") or self._take("of", "dash")
        year = self._number("digits")
        return year if year and 1900 <= year < 3000 else None

    def _year_shift(self) -> int | None:
        self._take("of")
        which = self._number("which")
        return which if self._take("year") else None

    def _day_or_year(self) -> Date | None:
        if self._is_a_time and (day := self._try(self._day_in_a_time)):
            return Date(day=day)
        number = self._number("digits") or 0
        if 0 < number <= 31 and self._next().start == self._end() and self._next().key != "." and self._take("nth"):
            return Date(day=number)
        return Date(year=number) if 1900 <= number < 3000 and not self._is_a_time else None

    def _bare_day(self) -> int | None:
        clock = self._peek(self._marked_clock)
        return self._day_of_month() if self._is_a_time and clock is None else None

    def _day_in_a_time(self) -> int | None:
        """ "El 28", "the third", and the first number of "Friday 13 at two"."""
        before, is_ordinal = self._words[self._at - 1].roles if self._at else {}, "ordinal" in self._next().roles
        day = self._bare_day()
        if self._next().roles.keys() & {"weekday", "short_weekday", *UNITS}:
            return None
        clock = self._peek(self._coming_clock)
        return day if is_ordinal or "dated" in before or ("weekday" in before and clock is not None) else None

    def _coming_clock(self) -> ClockTime | None:
        return self._clock([]) if self._take("at") else self._marked_clock()

    def _weekdays(self) -> Weekdays | None:
        if monthly := self._try(self._weekday_of_month):
            return monthly
        is_after_every = self._at > 0 and "every" in self._words[self._at - 1].roles
        alternates, which = self._take("alternate"), self._number("which")
        interval = 2 if alternates or self._take("other") else (is_after_every and self._number("ordinal")) or 1
        if not (found := self._weekday()):
            return None
        found = replace(found, every=found.every or bool(alternates))
        while more := self._try(self._further_weekday):
            found = Weekdays(found.days + more.days, every=found.every or more.every)
        which = self._number("which_after") if which is None else which
        return replace(found, which=which, interval=interval, weeks_on=self._try(self._week_shift))

    def _weekday(self) -> Weekdays | None:
        word = self._take("weekdays", "weekday", "short_weekday", "weekend", "weekends", "workdays")
        if word is None:
            return None
        day = next((number for role, number in word.roles.items() if "weekday" in role), None)
        days = (day,) if day is not None else WORKDAYS if "workdays" in word.roles else WEEKEND
        return Weekdays(days, every=bool(word.roles.keys() & {"weekdays", "weekends", "workdays"}))

    def _further_weekday(self) -> Weekdays | None:
        if not any([self._take_key(","), self._take("and")]):
            return None
        self._take("at", "the")
        return self._weekday()

    def _week_shift(self) -> int | None:
        self._take("of")
        which = self._number("which")
        return which if self._take("week") else None

    def _weekday_of_month(self) -> Weekdays | None:
        self._take("the")
        nth = self._number("ordinal") or self._try(self._day_of_month) or self._number("which")
        found = self._weekday()
        if not (nth and nth <= 5 and found and self._take("of", "at")):
            return None
        if self._is_a_time and self._next().roles.keys() & {"month_name", "short_month"}:
            return replace(found, nth=nth)
        return replace(found, every=True, nth=nth) if self._take("every", "the") and self._take("month") else None

    def _length(self, cues: list[str]) -> Length | None:
        for role, unit_name in _EVERY.items():
            if count := self._number(role):
                return Length(unit_name, count)
        if minutes := self._number("span"):
            return Length("minute", minutes)
        follows_a_weekday = self._at > 0 and "weekday" in self._words[self._at - 1].roles
        definite = self._words[self._at - 1].key == "the" or self._take_key("the")
        which = self._number("which")
        count = 2 if "every" in cues and self._take("other") else self._number("count")
        if which is None and count:
            which = self._number("which")
            self._take("whole")
        if "at" in cues and not {"for", "in"} & set(cues) and "h24" in self._next().roles:
            return None
        if self._is_a_time and count and cues == ["at", "in"] and self._at == len(self._words):
            return Length("minute", count)  # "In 45"
        is_a_shift = any(word.roles.keys() & {"earlier", "later"} for word in self._words)
        may_be_a_clock = not self._is_a_time or (self._next().roles.keys() & {"h24", "oclock"} and not is_a_shift)
        if not (unit := self._unit()) or self._take("ago", "which_after"):
            return None
        if which == -1:
            is_past = count or definite or self._words[self._at - 2].key == "past"
            return Length(unit.unit, -unit.count * (count or 1)) if is_past else None
        if count is None and which is None and unit.unit == "week" and self._is_a_time and follows_a_weekday:
            return unit  # "Tuesday week"
        if count is None and not ("every" in cues or (which == 1 and "for" in cues)):
            return None
        is_an_hour = unit.unit == "hour" and not set(cues) & set(_LENGTH_CUES) and "lasting" not in self._next().roles
        may_be_a_clock = may_be_a_clock or (count or 0) >= 100
        return None if (is_an_hour and may_be_a_clock) or count == 0 else Length(unit.unit, unit.count * (count or 1))

    def _unit(self) -> Length | None:
        if self._take("fortnight"):
            return Length("week", 2)
        word = self._take(*UNITS)
        return Length(next(unit for unit in UNITS if unit in word.roles), 1) if word else None

    def _shift(self, cues: list[str], has_article: bool) -> Shift | None:
        if (part := self._number("today")) is not None:
            return Shift("day", 0, part)
        if (days := self._number("shift")) is not None:
            return Shift("day", days)
        which, count = self._number("which"), self._number("count")
        if which in (0, -1) and (part := self._number("part")) is not None:
            return Shift("day", which, part)
        unit = Length("weekend", 1) if count and self._take("weekend") else self._unit()
        if unit is None or unit.unit in ("minute", "hour"):
            return None
        if count:
            return Shift(unit.unit, -count * unit.count) if self._take("ago") else None
        if (after := self._number("which_after")) is not None:
            which = after
        if which is None and ("through" in cues or (has_article and "for" in cues)):
            which = 0
        return None if which is None else Shift(unit.unit, which)

    def _day_part(self) -> DayPart | None:
        every = "parts" in self._next().roles
        part = self._number("parts", "part")
        return None if part is None else DayPart(part, every)

    def _marked_clock(self) -> ClockTime | None:
        clock = self._clock([])
        return clock if clock and clock.marked else None

    def _clock(self, cues: list[str]) -> ClockTime | None:
        if (hour := self._number("clock")) is not None:
            return ClockTime(hour, sure=True, marked=True)
        if self._take("lunch"):
            return ClockTime(12, sure=True, marked=True)
        offset, word = self._number("minutes"), self._take("digital", "number")
        if word is None:
            return None
        zone: tzinfo | None = None
        if "number" in word.roles:
            hour, minute = word.roles["number"], offset or self._number("minutes_after") or 0
            if self._is_a_time and hour >= 100:  # "1530"
                hour, minute = divmod(hour, 100)
                self._take("hour")
        else:
            hour, minute = map(int, re.findall(r"(\d\d?)\D?(\d\d)", word.key)[0])
            if shift := re.search(r"z|[+-][01]\d:?[0-5]\d$", word.key):
                zone = time.fromisoformat(f"00:00{shift[0].upper()}").tzinfo
        style, half = self._take("h24", "oclock"), None
        if style and self._is_a_time:  # "6 h 30", "8h et demie"
            is_minutes = "h24" in style.roles and self._next().key.isdigit() and len(self._next().key) == len("30")
            minute = minute or self._number("minutes_after", *["digits"] * is_minutes) or 0
        if not (style and "h24" in style.roles) and hour <= 12:
            half = self._take("am", "pm")
        if self._next().key in ZONES:
            zone, self._at = ZoneInfo(ZONES[self._next().key]), self._at + 1
        if hour > 24 or minute > 59:
            return None
        whole_day = hour > 12 or word.key.startswith("0") or ("h" in word.key[1:3] and "digital" in word.roles)
        sure = bool(half or whole_day or (style and "h24" in style.roles and not offset))
        marked = bool(half or style or zone or offset or ("digital" in word.roles and "." not in word.key[:3]))
        hour = hour % 12 + 12 * ("pm" in half.roles) if half else hour
        hour, minute = divmod(hour * 60 + minute, 60)
        return ClockTime(hour % 24, minute, sure, marked, zone)

    def _next(self) -> TimeWord:
        return self._words[self._at] if self._at < len(self._words) else TimeWord(-1, -1, "", {})

    def _end(self) -> int:
        return self._words[self._at - 1].end

    def _take(self, *roles: str) -> TimeWord | None:
        word = self._next()
        if word.roles.keys().isdisjoint(roles):
            return None
        self._at += 1
        return word

    def _take_key(self, key: str) -> bool:
        found = self._next().key == key
        self._at += found
        return found

    def _number(self, *roles: str) -> int | None:
        word = self._take(*roles)
        return next(word.roles[role] for role in roles if role in word.roles) if word else None

    def _try(self, read: Callable[[], T | None]) -> T | None:
        """Moves on only if something is read."""
        begin, found = self._at, read()
        if found is None:
            self._at = begin
        return found

    def _peek(self, read: Callable[[], T | None]) -> T | None:
        begin, found = self._at, read()
        self._at = begin
        return found
