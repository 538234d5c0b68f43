"""One event of a calendar, as a commitment."""

import hashlib
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from icalendar import Component

from guardian.companion.calendar.zones import Zones
from guardian.companion.commitments.book import checked
from guardian.companion.commitments.rules import RuleError
from guardian.models.prompting import clipped
from policies.commitments import MAX_TITLE_LENGTH, Commitment, Timing
from policies.reminders import MAX_LEAD, MINUTES_IN_A_DAY

_DAY, _MINUTE = timedelta(days=1), timedelta(minutes=1)
_OF_THE_CLOCK = ("BYHOUR", "BYMINUTE", "BYSECOND")


class CalendarEvent:
    def __init__(self, text: bytes, zones: Zones) -> None:
        self._event, self._zones = Component.from_ical(text), zones
        self.title = " ".join(self._text("SUMMARY").replace("\u200b", "").split())
        self.uid = "".join(self._text("UID").split()) or hashlib.sha256(text).hexdigest()
        self.sequence = int(self._text("SEQUENCE")) if self._text("SEQUENCE").isdecimal() else 0
        self.is_cancelled = self._text("STATUS").upper() in ("CANCELLED", "CANCELED")
        self.in_place_of = next(self._moments("RECURRENCE-ID"), None)
        """The time of a series that it replaces."""
        self.is_for_the_rest = any(each.params.get("RANGE") for each in self._all("RECURRENCE-ID"))

    def commitment(self, uid: str) -> Commitment:
        start = self._start()
        timing = self._timing(start)
        if self._all("RRULE") and not self.in_place_of:
            timing = self._repeating(timing)
        title = clipped(self.title, MAX_TITLE_LENGTH - 1) or "(no title)"
        return checked(Commitment(uid, title, timing, lead=self._lead(start), source="import"))

    def extra_days(self, first: Commitment) -> Iterator[Timing]:
        """Those that it lists one by one."""
        timing, zone = first.timing, ZoneInfo(first.timing.zone)
        start = self._start()
        length = self._length(start)
        taken = {day_in(each, timing) for each in self._moments("EXDATE")}
        for moment in self._moments("RDATE"):
            if (day := day_in(moment, timing)) not in taken and not any(timing.first_days(day, day)):
                if isinstance(moment, datetime) and timing.start:
                    yield _between(moment.astimezone(zone), moment + length, zone)
                else:
                    yield replace(timing, day=day, rule=None, until=None, skipped=())

    def _start(self) -> date:
        [start, *_] = self._moments("DTSTART")
        return start

    def _length(self, start: date) -> timedelta:
        if durations := self._all("DURATION"):
            length: timedelta = durations[0].dt
            return length
        end = next(self._moments("DTEND"), start)
        if isinstance(start, datetime) and isinstance(end, datetime):
            return end.astimezone(start.tzinfo) - start
        return timedelta(end.toordinal() - start.toordinal())

    def _timing(self, start: date) -> Timing:
        end, own = start + self._length(start), self._zones.own
        if not isinstance(start, datetime) or self._text("X-MICROSOFT-CDO-ALLDAYEVENT").upper() == "TRUE":
            first = date.fromordinal(start.toordinal())
            if first.year < 1900 and self._all("RRULE"):  # Apple dates a birthday with no year to 1604.
                return Timing(first.replace(year=1904), own.key)
            return Timing(first, own.key, days=max(1, end.toordinal() - start.toordinal()))
        assert isinstance(start.tzinfo, ZoneInfo)
        assert isinstance(end, datetime)
        # Google writes single events in UTC, which nobody wants to edit in. The repeated hour of autumn needs it.
        is_local = start.tzinfo.key == "UTC" and not self._all("RRULE")
        zone = own if is_local and not any(each.astimezone(own).fold for each in (start, end)) else start.tzinfo
        return _between(start.astimezone(zone), end, zone)

    def _repeating(self, timing: Timing) -> Timing:
        [rule, *more] = self._all("RRULE")
        if more or not (isinstance(rule, dict) and rule) or any(len(rule.get(name, ())) > 1 for name in _OF_THE_CLOCK):
            raise RuleError("Guardian cannot follow that rule.")
        until = next(iter(rule.get("UNTIL", ())), None)
        last = until and day_in(until, timing)
        if isinstance(until, datetime) and last and timing.start:
            zone = ZoneInfo(timing.zone)
            last -= _DAY * (datetime.combine(last, timing.start, zone) > until.replace(tzinfo=until.tzinfo or zone))
        parts = {name: values for name, values in rule.items() if name not in ("UNTIL", *_OF_THE_CLOCK)}
        return replace(
            timing,
            rule=";".join(f"{name}={','.join(map(str, values))}" for name, values in parts.items()),
            until=max(last, timing.day) if last and last.year < 3000 else None,
            skipped=tuple(sorted({day_in(each, timing) for each in self._moments("EXDATE")})),
        )

    def _lead(self, start: date) -> int | None:
        """Of the last alarm before it. That of a whole day is in days."""
        leads = []
        for alarm in self._event.subcomponents:
            with suppress(ValueError, KeyError, TypeError, AttributeError):
                trigger: Any = alarm["TRIGGER"]
                if isinstance(trigger.dt, timedelta):
                    is_from_the_end = trigger.params.get("RELATED", "").upper() == "END"
                    lead = -trigger.dt - self._length(start) * is_from_the_end
                else:
                    lead = start - (trigger.dt if isinstance(start, datetime) else trigger.dt.date())
                if str(alarm.get("ACTION", "")).upper() != "NONE" and lead <= MAX_LEAD * _MINUTE:
                    leads.append(max(0, lead // _MINUTE))
        if leads and not isinstance(start, datetime):
            return math.ceil(min(leads) / MINUTES_IN_A_DAY) * MINUTES_IN_A_DAY
        return min(leads, default=None)

    def _moments(self, name: str) -> Iterator[date]:
        """Dates, or times in an IANA zone."""
        for listed in self._all(name):
            tzid = listed.params.get("TZID")
            for each in getattr(listed, "dts", [listed]):
                moment = each.dt[0] if isinstance(each.dt, tuple) else each.dt
                if not isinstance(moment, date):
                    raise ValueError(name)
                if isinstance(moment, datetime) and listed.params.get("VALUE", "").upper() == "DATE" and tzid:
                    moment = moment.date()
                if isinstance(moment, datetime):
                    unnamed = ZoneInfo("UTC") if moment.tzinfo else self._zones.floating
                    moment = moment.replace(tzinfo=self._zones.of(str(tzid), moment) if tzid else unnamed)
                yield moment

    def _all(self, name: str) -> list[Any]:
        found = self._event.get(name, [])
        return found if isinstance(found, list) else [found]

    def _text(self, name: str) -> str:
        return str(next(iter(self._all(name)), "")).strip()


def day_in(moment: date, timing: Timing) -> date:
    """The day of that commitment on which the moment falls."""
    if not isinstance(moment, datetime):
        return moment
    is_convertible = timing.start and moment.tzinfo and moment.year < 3000
    return (moment.astimezone(ZoneInfo(timing.zone)) if is_convertible else moment).date()


def _between(start: datetime, end: datetime, zone: ZoneInfo) -> Timing:
    end = end.astimezone(zone)
    days = 1 if end - start <= _DAY else (end.date() - start.date()).days + 1
    return Timing(start.date(), zone.key, start.time(), end.time() if end > start else None, days)
