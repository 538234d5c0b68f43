"""The reminders that are due. They are worked out from the commitments each time, so none is ever out of date."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from guardian.clock import Clock
from guardian.companion.commitments.wording import occurrence_in_words
from guardian.settings import ReminderSettings
from guardian.store import Store
from guardian.store.tellings import Way
from policies.reminders import MISSED_FOR, Ring, Usual, covers, last_ring, was_over

RETRIES = (timedelta(minutes=1), timedelta(minutes=5), timedelta(minutes=15))


@dataclass(frozen=True)
class Reminder:
    id: str
    uid: str
    title: str
    when: str
    rang_at: datetime
    is_over: bool
    missed: bool
    """It was over before the schedule could tell of it."""


class Reminders:
    def __init__(self, store: Store, settings: ReminderSettings, clock: Clock) -> None:
        self._store, self._tellings, self._clock = store, store.tellings, clock
        self.usual = Usual(settings.lead_minutes, settings.morning_at)

    def due(self) -> list[Reminder]:
        """Those that the user has not dismissed: what is not over, soonest first, and then the rest, latest first."""
        return self.described(self._undismissed())

    def dismiss(self, ids: Collection[str]) -> None:
        """Another page may have come first, so an id that is not due is no fault."""
        with self._store.db.transaction():
            self.mark("page", [ring for ring in self._undismissed() if _id_of(ring) in ids])

    def claim(self, way: Way, *, may_fail: bool = False) -> list[Ring]:
        """What that way has to tell now, which no other process will then get.

        With `may_fail`, they come again a few times, until they are marked.
        """
        if not self._untold(way):  # As nearly always, and then nobody has to wait for a write.
            return []
        with self._store.db.transaction():
            untold = self._untold(way)
            for ring, failures in untold:
                self._tellings.save(way, ring, self._clock.now(), failures + 1 if may_fail else 0)
        return [ring for ring, _ in untold]

    def mark(self, way: Way, rings: Sequence[Ring]) -> None:
        with self._store.db.transaction():
            for ring in rings:
                self._tellings.save(way, ring, self._clock.now())

    def described(self, rings: Sequence[Ring]) -> list[Reminder]:
        now, told = self._clock.local(), self._tellings.by_uid("desktop")

        def describe(ring: Ring) -> Reminder:
            occurrence, last = ring.occurrence, told.get(ring.uid)
            in_time = last and covers(last, ring, now) and not was_over(occurrence, last.at, self._clock.zone)
            when, is_over = occurrence_in_words(occurrence, now.date()), occurrence.is_over(now)
            title = occurrence.commitment.title
            return Reminder(_id_of(ring), ring.uid, title, when, ring.at, is_over, is_over and not in_time)

        found = [describe(ring) for ring in sorted(rings, key=lambda each: each.occurrence.order)]
        return [each for each in found if not each.is_over] + [each for each in reversed(found) if each.is_over]

    def _undismissed(self) -> list[Ring]:
        now, dismissed = self._clock.local(), self._tellings.by_uid("page")
        rings = (last_ring(each, self.usual, now) for each in self._store.commitments.may_ring(now.date() - MISSED_FOR))
        return [
            ring for ring in rings if ring and not (ring.uid in dismissed and covers(dismissed[ring.uid], ring, now))
        ]

    def _untold(self, way: Way) -> list[tuple[Ring, int]]:
        """Each with how often it has failed."""
        now, told, untold = self._clock.local(), self._tellings.by_uid(way), []
        for ring in self._undismissed():
            last = told.get(ring.uid)
            if not (last and covers(last, ring, now)):
                untold.append((ring, 0))
            elif 0 < last.failures <= len(RETRIES) and now >= last.at + RETRIES[last.failures - 1]:
                untold.append((ring, last.failures))
        return untold


def _id_of(ring: Ring) -> str:
    return f"{ring.uid}_{ring.at:%Y%m%d%H%M}"
