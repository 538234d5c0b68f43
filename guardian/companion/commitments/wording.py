"""A commitment's time in words."""

from datetime import date, datetime, timedelta

from policies.commitments import Commitment, Occurrence, Timing
from policies.words import counted, listed

_UNITS = {"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}
_WEEKDAYS = {"MO": "Mon", "TU": "Tue", "WE": "Wed", "TH": "Thu", "FR": "Fri", "SA": "Sat", "SU": "Sun"}
_PLACES = {"1": "first ", "2": "second ", "3": "third ", "4": "fourth ", "5": "fifth ", "-1": "last "}
_PLACES |= {"-2": "last but one "}
_NEAR = timedelta(days=180)


def day_in_words(day: date, today: date) -> str:
    return f"{day:%a} {day.day} {day:%b}" + (f" {day.year}" if abs(day - today) > _NEAR else "")


def occurrence_in_words(occurrence: Occurrence, today: date) -> str:
    """Such as "Thu 31 Dec, 15:00"."""
    days = " to ".join(day_in_words(each, today) for each in dict.fromkeys((occurrence.day, occurrence.last_day)))
    return ", ".join(filter(None, [days, hours_in_words(occurrence)]))


def hours_in_words(occurrence: Occurrence) -> str:
    start, end = occurrence.start, occurrence.end if occurrence.commitment.timing.end else None
    return "–".join(f"{each:%H:%M}" for each in (start, end) if each)


def when_in_words(commitment: Commitment, now: datetime) -> str:
    """With how it repeats. `now` is local."""
    assert now.tzinfo
    timing, today = commitment.timing, now.date()
    first = commitment.coming(now) or next(commitment.occurrences(timing.day, timing.day, now.tzinfo), None)
    when = occurrence_in_words(first, today) if first else day_in_words(timing.day, today)
    until = f" until {day_in_words(timing.until, today)}" if timing.until else ""
    return f"{when}, and {_repeats(timing)}{until}" if timing.rule else when


def in_words(commitment: Commitment, now: datetime) -> str:
    return f"{commitment.title}, {when_in_words(commitment, now)}"


def lead_in_words(minutes: int) -> str:
    unit, size = next((unit, size) for unit, size in (("day", 1440), ("hour", 60), ("minute", 1)) if not minutes % size)
    return f"{counted(minutes // size, unit)} before" if minutes else "at the time"


def _repeats(timing: Timing) -> str:
    fields = dict(each.partition("=")[::2] for each in (timing.rule or "").split(";"))
    unit, interval = _UNITS.get(fields["FREQ"], "time"), int(fields.get("INTERVAL", 1))
    days = [_PLACES.get(each[:-2], "") + _WEEKDAYS[each[-2:]] for each in fields.get("BYDAY", "").split(",") if each]
    every = f"every {unit}" if interval == 1 else f"every {counted(interval, unit)}"
    return (
        f"{every} on {'the ' * (unit in ('month', 'year'))}{listed(days)}"
        if days and "BYSETPOS" not in fields
        else every
    )
