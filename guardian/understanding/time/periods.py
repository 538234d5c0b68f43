"""Which past days a question asks about."""

import re
from dataclasses import dataclass
from datetime import date

from guardian.understanding.time.grammar import TimePart, phrases_in
from guardian.understanding.time.terms import Date, DayTerm, Length, Period, Shift, Weekdays, periods_between

_LOOKS_BACK = re.compile(r"\b(?:did|was|were|had|said|told|wrote|happened|mentioned|talked|last)\b", re.IGNORECASE)
_LOOKS_AHEAD = re.compile(r"\b(?:will|going to|next|upcoming|(?:am|do|should) i|is|are|what['’]s)\b", re.IGNORECASE)
_ABOUT_THE_PAST = re.compile(
    r"\b(?:used? to|before|previous\w*|former\w*|original\w*|at first|back then|ever|(?:my|our|the) old)\b"
    r"|\b(?:did i (?:live|work)|was i)\b"
)


@dataclass(frozen=True)
class AskedPeriod:
    start: int
    end: int
    first: date
    last: date

    def cut_from(self, query: str) -> str:
        return f"{query[: self.start]} {query[self.end :]}"


def period_in(query: str, today: date) -> AskedPeriod | None:
    """A day or month with no year is the latest of its kind. Of several times, a date counts before the others."""
    ahead = bool(_LOOKS_AHEAD.search(query)) and not _LOOKS_BACK.search(query)
    parts = [part for phrase in phrases_in(query) for part in phrase]
    for part in sorted(parts, key=_vagueness):
        if period := _period(part, today, ahead):
            return AskedPeriod(part.start, part.end, *period)
    return None


def asks_about_the_past(query: str) -> bool:
    """About how things were before they changed."""
    return bool(_ABOUT_THE_PAST.search(query.lower()))


def _vagueness(part: TimePart) -> int:
    if isinstance(part.term, Date):
        return 0 if part.term.day and part.term.month else 1 if part.term.month else 2
    return 3 if isinstance(part.term, Weekdays) else 4


def _period(part: TimePart, today: date, ahead: bool) -> Period | None:
    term, last = part.term, part.last if isinstance(part.last, DayTerm) else None
    if isinstance(term, Length):
        return Period(today + term.delta, today) if -1000 < term.count < 0 and term.unit != "minute" else None
    if part.weak or not isinstance(term, DayTerm):
        return None
    if isinstance(term, Weekdays) and (term.every or part.cue == "every" or 1 in (term.which, term.weeks_on)):
        return None
    if isinstance(term, Shift):
        if term.count > 0:
            return None
    elif not any(isinstance(each, Date) and each.year and (each.month or part.cue == "at") for each in (term, last)):
        is_an_edge = part.cue in ("from", "until", "through", "after", "before") and not last and term.which != -1
        if ahead or is_an_edge:
            return None  # "What is on Thursday?" asks about the next one.
    return next(iter(periods_between(term, last, today, ahead=False)), None)
