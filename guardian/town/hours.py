"""The town's time, which is counted in minutes from the midnight that begins its first day, a Monday."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

DAY, STEP = 24 * 60, 30
WAKING, HOMING, BEDTIME = 7 * 60, 21 * 60, 22 * 60
_FIRST_DAY = datetime(2030, 5, 6, tzinfo=UTC)
WEEKDAYS = tuple(f"{_FIRST_DAY + timedelta(days=each):%A}" for each in range(7))


class PartOfDay(NamedTuple):
    name: str
    start: int
    end: int


PARTS = (
    PartOfDay("Morning", 8 * 60, 12 * 60),
    PartOfDay("Midday", 12 * 60, 14 * 60),
    PartOfDay("Afternoon", 14 * 60, 17 * 60),
    PartOfDay("Evening", 17 * 60, HOMING),
)


def moment_of(minute: int) -> datetime:
    return _FIRST_DAY + timedelta(minutes=minute)


def midnight_before(minute: int) -> int:
    return minute - minute % DAY


def in_words(minute: int) -> str:
    return f"{WEEKDAYS[minute // DAY % 7]} {moment_of(minute):%H:%M}"
