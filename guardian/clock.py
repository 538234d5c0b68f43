"""The time, in the user's zone. It is an argument everywhere, so that a month can be simulated."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo


@dataclass(frozen=True)
class Clock:
    zone: ZoneInfo
    source: Callable[[], datetime] = lambda: datetime.now(UTC)

    def now(self) -> datetime:
        """In UTC, where a difference of two times is right on clock-change days too."""
        return self.source().astimezone(UTC)

    def local(self, moment: datetime | None = None) -> datetime:
        return (moment or self.now()).astimezone(self.zone)

    def today(self) -> date:
        return self.local().date()

    def span(self, day: date) -> tuple[datetime, datetime]:
        """The start of a local day and of the next, which can be 23 or 25 hours apart."""
        start, end = (datetime.combine(each, time(), self.zone) for each in (day, day + timedelta(days=1)))
        return start.astimezone(UTC), end.astimezone(UTC)
