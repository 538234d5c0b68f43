"""Which iCalendar rules a commitment may repeat by: those that can be expanded quickly, and that come to pass."""

import re
from dataclasses import replace
from datetime import date, datetime, time
from functools import lru_cache
from itertools import islice

from dateutil.rrule import rrulestr

from connectors.errors import InputError
from policies.commitments import Timing

NAMED = {
    "daily": "FREQ=DAILY",
    "weekdays": "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR",
    "weekly": "FREQ=WEEKLY",
    "fortnightly": "FREQ=WEEKLY;INTERVAL=2",
    "monthly": "FREQ=MONTHLY",
    "yearly": "FREQ=YEARLY",
}
_LONGEST, _LAST_DAY = 200, date(2999, 12, 31)
_WEEKDAY = "(?:MO|TU|WE|TH|FR|SA|SU)"
_OF_ANY = {"INTERVAL": r"[1-9]\d{0,2}", "COUNT": r"[1-9]\d{0,3}", "WKST": _WEEKDAY, "BYMONTH": r"\d\d?(,\d\d?)*"}
_OF_WEEKS = _OF_ANY | {"BYDAY": rf"{_WEEKDAY}(,{_WEEKDAY})*"}
_OF_MONTHS = _OF_ANY | {"BYDAY": rf"((-?[1-9]\d?)?{_WEEKDAY}(,|$))+"}
_OF_MONTHS |= dict.fromkeys(("BYMONTHDAY", "BYSETPOS", "BYYEARDAY", "BYWEEKNO"), r"(-?[1-9]\d{0,2}(,|$))+")
_PARTS = {"DAILY": _OF_WEEKS, "WEEKLY": _OF_WEEKS, "MONTHLY": _OF_MONTHS, "YEARLY": _OF_MONTHS}


class RuleError(InputError):
    def __init__(self, cause: str) -> None:
        super().__init__(cause=cause, fix=f"Give {', '.join(NAMED)}, or a rule such as FREQ=MONTHLY;BYDAY=2TU.")


def with_plain_rule(timing: Timing) -> Timing:
    """Its rule in one spelling, and with a last day in place of a COUNT."""
    if not timing.rule:
        return replace(timing, rule=None, until=None, skipped=())
    parts = _parts_of(NAMED.get(timing.rule.strip().lower(), timing.rule))
    count = int(parts.pop("COUNT", 0))
    rule = ";".join(f"{name}={value}" for name, value in parts.items())
    if not comes_to_pass(rule, timing.day):
        raise RuleError("By that rule, it would never or hardly ever happen.")
    counted = islice(Timing(timing.day, timing.zone, rule=rule).first_days(timing.day, _LAST_DAY), count)
    return replace(timing, rule=rule, until=min(filter(None, [max(counted, default=None), timing.until]), default=None))


@lru_cache(maxsize=1024)
def comes_to_pass(rule: str, first: date) -> bool:
    """Twice within a few decades.

    dateutil looks for a next day until the year 9999, so the rule is tried in a year near that with the same calendar.
    """
    kind = date(first.year, 3, 1).weekday(), first.year % 4
    year = next(year for year in range(9944, 9972) if (date(year, 3, 1).weekday(), year % 4) == kind)
    try:
        return len(list(islice(rrulestr(rule, dtstart=datetime.combine(first.replace(year=year), time())), 2))) == 2
    except (ValueError, IndexError):
        return False


def _parts_of(rule: str) -> dict[str, str]:
    written = rule.strip().upper().removeprefix("RRULE:").replace("+", "")
    parts = dict(each.partition("=")[::2] for each in written.split(";") if each)
    frequency = parts.pop("FREQ", "")
    if frequency in ("HOURLY", "MINUTELY", "SECONDLY"):
        raise RuleError("A commitment can repeat once a day at most.")
    if "UNTIL" in parts:
        raise RuleError("A rule takes no UNTIL: the last day goes in `until`.")
    forms = _PARTS.get(frequency, {})
    is_known = len(rule) <= _LONGEST and all(
        name in forms and re.fullmatch(forms[name], value, re.ASCII) for name, value in parts.items()
    )
    if not (forms and is_known):
        raise RuleError("Guardian cannot follow that rule.")
    if frequency == "MONTHLY" and parts.keys() - {"INTERVAL", "COUNT", "WKST"} == {"BYDAY", "BYSETPOS"}:
        nth_weekday = parts["BYSETPOS"] + parts["BYDAY"]  # Outlook's "second Tuesday".
        if re.fullmatch(rf"-?\d{_WEEKDAY}", nth_weekday):
            parts = {name: value for name, value in parts.items() if name != "BYSETPOS"} | {"BYDAY": nth_weekday}
    return {"FREQ": frequency} | {
        name: parts[name] for name in forms if parts.get(name, "") and (name, parts[name]) != ("INTERVAL", "1")
    }
