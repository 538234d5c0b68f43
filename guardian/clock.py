"""The time, in the user's zone. It is an argument everywhere, so that a month can be simulated."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from connectors.errors import InputError


@dataclass(frozen=True)
class Clock:
    zone: ZoneInfo
    source: Callable[[], datetime] = lambda: datetime.now(UTC)

    def now(self) -> datetime:
        """In UTC, where a difference of two times is right on clock-change days too."""
        return self.source().astimezone(UTC)

    def local(self, moment: datetime | None = None) -> datetime:
        return (moment or self.now()).astimezone(self.zone)

    def instant(self, given: datetime | None) -> datetime:
        """A time from the user: now if there is none, and local if it has no offset."""
        if given and not 1900 <= given.year < 3000:
            raise InputError(cause=f"The year {given.year} is out of range.", fix="Give a time from 1900 to 2999.")
        return given.replace(tzinfo=given.tzinfo or self.zone) if given else self.now()

    def today(self) -> date:
        return self.local().date()

    def span(self, day: date) -> tuple[datetime, datetime]:
        """The start of a local day and of the next, which can be 23 or 25 hours apart."""
        start, end = (datetime.combine(each, time(), self.zone) for each in (day, day + timedelta(days=1)))
        return start.astimezone(UTC), end.astimezone(UTC)
