"""When a commitment rings, and whether the user has been told of it."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache

from policies.commitments import Commitment, Occurrence

MINUTES_IN_A_DAY = 24 * 60
MAX_LEAD = 366 * MINUTES_IN_A_DAY
MISSED_FOR = timedelta(days=90)
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Usual:
    lead: int
    morning: time


@dataclass(frozen=True)
class Ring:
    occurrence: Occurrence
    at: datetime

    @property
    def uid(self) -> str:
        return self.occurrence.commitment.uid

    @property
    def place(self) -> str:
        """It changes when the commitment moves, and not when the user's zone does."""
        start = self.occurrence.start
        return start.astimezone(UTC).isoformat() if start else self.occurrence.own_day.isoformat()


@dataclass(frozen=True)
class Telling:
    """The last time that one way told of a commitment, or tried to."""

    day: date
    place: str
    at: datetime
    failures: int = 0


def notice_of(commitment: Commitment, usual: Usual) -> timedelta | None:
    """How long before its start it rings, if it does. A whole day starts at midnight."""
    lead = commitment.lead
    if lead is None and commitment.source == "import":
        return None
    if commitment.timing.start is None:
        return (lead or 0) // MINUTES_IN_A_DAY * _DAY - timedelta(
            hours=usual.morning.hour, minutes=usual.morning.minute
        )
    return timedelta(minutes=(0 if commitment.is_reminder else usual.lead) if lead is None else lead)


def ring_of(occurrence: Occurrence, usual: Usual, zone: tzinfo) -> Ring | None:
    if (notice := notice_of(occurrence.commitment, usual)) is None:
        return None
    # Minutes are counted in UTC and mornings by the wall clock, which differ on the night that the clocks change.
    start = occurrence.start.astimezone(UTC) if occurrence.start else datetime.combine(occurrence.day, time(), zone)
    return Ring(occurrence, (start - notice).astimezone(UTC))


def last_ring(commitment: Commitment, usual: Usual, now: datetime) -> Ring | None:
    """A series has only its latest, so a long sleep brings no flood. `now` is local."""
    assert now.tzinfo
    rings = _rings_around(commitment, usual, now.date(), now.tzinfo)
    ring = next((each for each in reversed(rings) if each.at <= now), None)
    known_at = commitment.known_at
    return None if ring and known_at and was_over(ring.occurrence, known_at, now.tzinfo) else ring


def covers(telling: Telling, ring: Ring, now: datetime) -> bool:
    """Whether that was of this ring, or of a later one. `now` is local."""
    assert now.tzinfo
    if telling.at > now + _DAY:  # The clock was wrong, and must not silence all that comes before that date.
        return False
    occurrence = ring.occurrence
    is_an_earlier_time = bool(occurrence.commitment.timing.rule) and occurrence.own_day < telling.day
    is_old = telling.place == ring.place or is_an_earlier_time or was_over(occurrence, telling.at, now.tzinfo)
    return is_old and ring.at <= telling.at


def was_over(occurrence: Occurrence, moment: datetime, zone: tzinfo) -> bool:
    return occurrence.is_over(moment.astimezone(zone))


@lru_cache(maxsize=4096)  # It is asked every few seconds.
def _rings_around(commitment: Commitment, usual: Usual, today: date, zone: tzinfo) -> tuple[Ring, ...]:
    if (notice := notice_of(commitment, usual)) is None:
        return ()
    occurrences = commitment.occurrences(today - MISSED_FOR, today + notice + 2 * _DAY, zone)
    return tuple(filter(None, (ring_of(each, usual, zone) for each in occurrences)))
