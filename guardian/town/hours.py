"""The town's time, which is counted in minutes from the midnight that begins its first day, a Monday."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

DAY, STEP = 24 * 60, 30
WAKING, HOMING, BEDTIME = 7 * 60, 21 * 60, 22 * 60
_FIRST_DAY = datetime(2030, 5, 6, tzinfo=UTC)
WEEKDAYS = tuple(f"{_FIRST_DAY + timedelta(days=each):%A}" for each in range(7))


class Part(NamedTuple):
    name: str
    start: int
    end: int


PARTS = (
    Part("Morning", 8 * 60, 12 * 60),
    Part("Midday", 12 * 60, 14 * 60),
    Part("Afternoon", 14 * 60, 17 * 60),
    Part("Evening", 17 * 60, HOMING),
)


def moment_of(minute: int) -> datetime:
    return _FIRST_DAY + timedelta(minutes=minute)


def midnight_before(minute: int) -> int:
    return minute - minute % DAY


def in_words(minute: int) -> str:
    return f"{WEEKDAYS[minute // DAY % 7]} {moment_of(minute):%H:%M}"
