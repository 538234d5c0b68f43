"""How something repeats, as an iCalendar rule."""

from dataclasses import dataclass
from datetime import date

from guardian.understanding.time.grammar import TimePart
from guardian.understanding.time.terms import DAY, ClockTime, Date, DayPart, DayTerm, Length, Weekdays, periods_between

_FREQUENCIES = {"day": "DAILY", "week": "WEEKLY", "month": "MONTHLY", "year": "YEARLY"}
_WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")


@dataclass(frozen=True)
class Recurrence:
    rule: str
    first: date
    """It starts on or after this day."""
    last: date | None = None


def recurrence_in(parts: list[TimePart], today: date) -> Recurrence | None:
    first, last = _bounds(parts, today)
    parts = [part for part in parts if not _is_a_bound(part)]
    has_an_end = last is not None and any(isinstance(part.term, DayPart | ClockTime) for part in parts)
    is_plural = any(isinstance(part.term, DayPart) and part.term.every for part in parts)
    named = [(part.term, part.last) for part in parts if isinstance(part.term, Weekdays)]
    weekdays = tuple(dict.fromkeys(day for term, end in named for day in term.through(end)))
    if weekdays and not any(term.nth for term, _ in named):  # Or "every other Friday" would skip the first.
        first += min((day - first.weekday()) % 7 for day in weekdays) * DAY
    for part in sorted(parts, key=lambda each: (not isinstance(each.term, Length), isinstance(each.term, DayPart))):
        match part.term:
            case Length() as term if part.cue == "every" and term.unit in _FREQUENCIES and term.count > 0:
                return Recurrence(_rule(term.unit, term.count, weekdays), first, last)
            case Weekdays() as term if term.every or part.cue == "every" or is_plural or (has_an_end and term.days[1:]):
                return Recurrence(
                    _rule("month" if term.nth else "week", term.interval, weekdays, term.nth), first, last
                )
            case DayPart() if part.cue == "every":
                return Recurrence(_rule("day", 1, weekdays), first, last)
    return None


def _rule(unit: str, interval: int, weekdays: tuple[int, ...], nth: int | None = None) -> str:
    days = ",".join(f"{nth or ''}{_WEEKDAYS[day]}" for day in sorted(weekdays))
    fields = {"FREQ": _FREQUENCIES[unit], "INTERVAL": interval if interval > 1 else "", "BYDAY": days}
    return ";".join(f"{name}={value}" for name, value in fields.items() if value)


def _bounds(parts: list[TimePart], today: date) -> tuple[date, date | None]:
    first, last = today, None
    for part in sorted(parts, key=lambda each: isinstance(each.term, Length)):
        if isinstance(part.term, Length) and part.cue == "for" and part.term.unit in _FREQUENCIES:
            last = first + part.term.delta - DAY
        elif _is_a_bound(part) and isinstance(part.term, DayTerm):
            other_end = part.last if isinstance(part.last, DayTerm) else None
            for period in periods_between(part.term, other_end, today, ahead=True)[:1]:
                is_an_end = part.cue in ("until", "through")
                is_a_span = other_end or (part.cue != "from" and period.first != period.last)  # "This week"
                first = first if is_an_end else max(today, period.first)
                last = period.last if is_an_end or is_a_span else last
    return first, last


def _is_a_bound(part: TimePart) -> bool:
    if isinstance(part.term, Weekdays):
        return part.cue in ("from", "until", "through") and not isinstance(part.last, Weekdays)
    return isinstance(part.term, Date) or (isinstance(part.term, DayTerm) and part.cue != "every")
