"""Keeps filter sync to a small part of the server's rate limit, across restarts too."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from connectors.errors import RateLimitedError
from connectors.mastodon.http import Api
from guardian.clock import Clock
from guardian.store.database import Database, stamp
from guardian.store.sources import Sources

WINDOW = timedelta(minutes=5)
"""Servers allow 300 calls in this time."""


@dataclass(frozen=True)
class Allowance:
    calls: int
    left_to_others: float
    """The share of the server's own count at which to stop."""


ROUTINE = Allowance(100, 0.5)
UNFOLDING = Allowance(120, 0.1)
"""A little more, so that a correction does not wait behind a backlog."""
SWITCHING = Allowance(250, 0)
"""Turning it on or off, which takes a call for each filter at most."""


class PausedError(RateLimitedError):
    """Guardian holds back of its own accord, or for a wait that is on record already."""


class Pacer:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db, self._clock = db, clock

    def take(self, api: Api, allowance: Allowance) -> None:
        """Counts one call, or says when to come back."""
        db, now = self._db, self._clock.now()
        if until := Sources(db).wait_until(now):
            raise PausedError(server=api.server, until=until)
        try:
            api.leave_room_for_other_apps(allowance.left_to_others)
        except RateLimitedError as nearly_spent:
            raise PausedError(server=api.server, until=nearly_spent.until) from None
        with db.transaction():
            db.rows("DELETE FROM filter_calls WHERE at <= ? OR at > ?", stamp(now - WINDOW), stamp(now + WINDOW))
            made = db.rows("SELECT at FROM filter_calls ORDER BY at DESC")
            if len(made) >= allowance.calls:
                # Not when the first call is free again: listing the filters would use that one up.
                half_free = datetime.fromisoformat(made[ROUTINE.calls // 2]["at"]) + WINDOW
                raise PausedError(server=api.server, until=half_free)
            db.rows("INSERT INTO filter_calls VALUES (?)", stamp(now))
