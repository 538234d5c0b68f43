"""A whole calendar as commitments, before any is stored. A changed time of a series becomes one of its own."""

import hashlib
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date, datetime

from connectors.errors import InputError
from guardian.companion.calendar.events import CalendarEvent, day_in
from guardian.companion.calendar.files import calendars_in
from guardian.companion.calendar.writing import OF_A_COMMITMENT, OF_A_PLAN
from guardian.companion.calendar.zones import UnknownZoneError, Zones
from guardian.companion.commitments.book import checked
from guardian.companion.commitments.rules import RuleError
from guardian.limits import MAX_CALENDAR_EVENTS, MAX_CALENDAR_SECONDS
from policies.commitments import Commitment

_NO_RULE = "repeating more than daily, never, or by a rule that Guardian cannot follow"
_NO_ZONE = "in a time zone that the file does not define"
_UNREADABLE = "with no time that can be read, or longer than a year"


@dataclass
class CalendarContents:
    commitments: dict[str, Commitment] = field(default_factory=dict)
    cancelled: set[str] = field(default_factory=set)
    whole: set[str] = field(default_factory=set)
    """The uids of those that the file gives in full, with every changed time that they have."""
    own: int = 0
    """Events that this Guardian wrote."""
    skipped: Counter[str] = field(default_factory=Counter)
    """By reason."""


def series_of(uid: str) -> str:
    return uid.partition("_")[0]


class CalendarReader:
    def __init__(self, held: Callable[[str], Commitment | None], now: datetime) -> None:
        """`held` gives what is stored under a uid. `now` is local."""
        self._held, self._now, self._found = held, now, CalendarContents()
        self._deadline = time.monotonic() + MAX_CALENDAR_SECONDS

    def read(self, content: bytes) -> CalendarContents:
        found, families = self._found, defaultdict[str, list[CalendarEvent]](list)
        for calendar in calendars_in(content):
            zones = Zones(calendar, self._now)
            found.skipped += Counter({"tasks, not events": calendar.tasks})
            for text in calendar.events:
                with self._skipping():
                    event = CalendarEvent(text, zones)
                    event.is_cancelled |= calendar.is_a_cancellation
                    families[event.uid].append(event)
        for name, events in families.items():
            if name.endswith(OF_A_PLAN) or (
                name.endswith(OF_A_COMMITMENT) and self._held(name.removesuffix(OF_A_COMMITMENT))
            ):
                found.own += len(events)
            else:
                # A UID can be any text, such as an address, so only its hash is kept.
                self._read_family(hashlib.sha256(name.encode()).hexdigest()[:20], events)
        return found

    def _read_family(self, uid: str, events: Sequence[CalendarEvent]) -> None:
        found, newest = self._found, {each.in_place_of: each for each in sorted(events, key=lambda e: e.sequence)}
        found.skipped += Counter({"with the UID of another in the file": len(events) - len(newest)})
        main = newest.pop(None, None)
        if main and main.is_cancelled:
            found.whole.add(uid)
            found.cancelled.add(uid)
            return
        # An invitation may change one time of a series that an earlier file brought.
        series = self._read_main(uid, main) if main else self._held(uid)
        for moment, event in newest.items():
            assert moment
            with self._skipping():
                if event.is_for_the_rest:
                    raise RuleError("Guardian cannot follow that rule.")
                day = day_in(moment, series.timing) if series else date.fromordinal(moment.toordinal())
                once = f"{uid}_{day:%Y%m%d}"
                if event.is_cancelled:
                    found.cancelled.add(once)
                    found.commitments.pop(once, None)
                else:
                    found.commitments[once] = event.commitment(once)
                if series and series.timing.rule:
                    skipped = tuple(sorted({*series.timing.skipped, day}))
                    series = found.commitments[uid] = replace(series, timing=replace(series.timing, skipped=skipped))
                elif series and series.timing.day == day:
                    found.commitments.pop(uid, None)

    def _read_main(self, uid: str, event: CalendarEvent) -> Commitment | None:
        found = self._found
        with self._skipping():
            series = event.commitment(uid)
            extra = [checked(replace(series, uid=f"{uid}_{t.day:%Y%m%d}", timing=t)) for t in event.extra_days(series)]
            found.commitments |= {each.uid: each for each in (series, *extra)}
            found.whole.add(uid)
        return found.commitments.get(uid)

    @contextmanager
    def _skipping(self) -> Iterator[None]:
        """An event with a fault is counted, and the others go on."""
        try:
            yield
        except RuleError:
            self._found.skipped[_NO_RULE] += 1
        except UnknownZoneError:
            self._found.skipped[_NO_ZONE] += 1
        except (InputError, ValueError, TypeError, AttributeError, OverflowError, OSError):
            self._found.skipped[_UNREADABLE] += 1
        if time.monotonic() > self._deadline or len(self._found.commitments) > MAX_CALENDAR_EVENTS:
            raise InputError(
                cause=f"The file is over the limit of {MAX_CALENDAR_EVENTS:,} times, or of {MAX_CALENDAR_SECONDS} "
                "seconds to read.",
                fix="Export one calendar at a time, or a shorter span of years.",
            )
