"""The IANA zone that a calendar's TZID means. Outlook's are Windows names, or only rules under a made-up name."""

import re
import warnings
from contextlib import suppress
from datetime import date, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

from icalendar import Timezone
from icalendar.error import GloballyUniqueTZIDGuessed
from icalendar.timezone import tzp
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from guardian.companion.calendar.files import CalendarText
from guardian.companion.commitments.rules import comes_to_pass

_MOST_RULES = 50
warnings.filterwarnings("ignore", category=GloballyUniqueTZIDGuessed)  # Thunderbird's, which end in an IANA name.


class UnknownZoneError(Exception):
    pass


class Zones:
    def __init__(self, calendar: CalendarText, now: datetime) -> None:
        """`now` is in the user's zone."""
        assert isinstance(now.tzinfo, ZoneInfo)
        self._definitions, self._now, self.own = calendar.zones, now, now.tzinfo
        self._fits: dict[str, tuple[tzinfo | None, list[ZoneInfo]]] = {}
        self.floating = _named(calendar.zone) or self.own

    def of(self, tzid: str, moment: datetime) -> ZoneInfo:
        """For a name that is not known, the likeliest zone that agrees with its definition at that wall-clock time."""
        if tzid not in self._fits:
            self._fits[tzid] = (named, [named]) if (named := _named(tzid)) else self._by_its_rules(tzid)
        given, zones = self._fits[tzid]
        offset = moment.replace(tzinfo=given).utcoffset()
        if zone := next((each for each in zones if moment.replace(tzinfo=each).utcoffset() == offset), None):
            return zone
        raise UnknownZoneError

    def _by_its_rules(self, tzid: str) -> tuple[tzinfo | None, list[ZoneInfo]]:
        """The definition, and the zones by how much of this year they agree with it. The user's own wins a tie."""
        if not (given := next(filter(None, (_defined(text, tzid) for text in self._definitions)), None)):
            return None, []
        noons = [self._now.replace(month=1, day=1, hour=12) + timedelta(days) for days in range(0, 365, 3)]
        offsets = [(noon, noon.replace(tzinfo=given).utcoffset()) for noon in noons]
        zones = (self.own, *filter(None, map(_named, sorted(set(WINDOWS_TO_OLSON.values())))))
        return given, sorted(zones, key=lambda zone: sum(zone.utcoffset(noon) != offset for noon, offset in offsets))


def _named(tzid: str) -> ZoneInfo | None:
    with suppress(ValueError, OSError):
        zone = tzp.timezone(tzid) if tzid else None
        return zone if isinstance(zone, ZoneInfo) and zone.key else None
    return None


def _defined(text: bytes, tzid: str) -> tzinfo | None:
    rules = [line[6:] for line in text.decode().upper().split("\n") if line.startswith("RRULE")]
    if tzid.encode() in text.replace(b"\\", b"") and len(rules) <= _MOST_RULES and all(map(_is_quick, rules)):
        with suppress(ValueError, KeyError, TypeError, AssertionError):
            definition = Timezone.from_ical(text)
            if isinstance(definition, Timezone) and definition.tz_name.strip('"') == tzid:
                # Not the library's own copy, which is of the first file ever to use that name.
                zone: tzinfo = definition.to_tz(lookup_tzid=False)
                return zone
    return None


def _is_quick(rule: str) -> bool:
    """As that of a real change of the clocks is."""
    endless = ";".join(part for part in rule.split(";") if not part.startswith(("UNTIL", "COUNT")))
    is_yearly = re.findall(r"FREQ=(\w+)", rule) == ["YEARLY"] and rule.count(",") < 7
    return is_yearly and comes_to_pass(endless, date(2000, 1, 1))
