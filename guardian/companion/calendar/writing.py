"""Commitments and plans as iCalendar. A commitment is the same event in the feed and in a day's file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from guardian.clock import Clock
from guardian.companion.planning.plan import Block, Plan
from guardian.store import Store
from policies.commitments import Commitment
from policies.disclosure import Generated
from policies.reminders import Usual, notice_of

if TYPE_CHECKING:
    from icalendar import Event, Timezone

OF_A_COMMITMENT, OF_A_PLAN = "@guardian.invalid", "@plan.guardian.invalid"
"""How a UID ends."""
_PROPOSED = "Proposed by Guardian, an AI program on your computer."
_DAY, _PAST_IN_THE_FEED, _REFRESH = timedelta(days=1), timedelta(days=90), timedelta(minutes=15)
_YEARS_OF_A_ZONE = 20


class CalendarWriter:
    def __init__(self, store: Store, usual: Usual, clock: Clock) -> None:
        self._rows, self._usual, self._clock = store.commitments, usual, clock

    def feed(self, *, imported: bool = True) -> bytes:
        """Titles and times, and none of the words that they came from."""
        held = self._rows.around(self._clock.today() - _PAST_IN_THE_FEED)
        return self._calendar([each for each in held if imported or each.source != "import"], [], is_feed=True)

    def of_plan(self, plan: Plan) -> bytes:
        commitments = filter(
            None, (self._rows.get(uid) for uid in dict.fromkeys(each.uid for each in plan.commitments))
        )
        return self._calendar(list(commitments), self._events_of_plan(plan), is_feed=False)

    def _calendar(self, commitments: Sequence[Commitment], others: Iterable["Event"], *, is_feed: bool) -> bytes:
        from icalendar import Calendar, vDuration

        calendar, sequences = Calendar(version="2.0", prodid="-//Guardian//Calendar//EN"), self._rows.changes_by_uid()
        if is_feed:  # An app would make a new calendar for each file with a name.
            calendar.add("x-wr-calname", "Guardian")
            calendar.add("refresh-interval", vDuration(_REFRESH), parameters={"value": "DURATION"})
            calendar.add("x-published-ttl", f"PT{_REFRESH.seconds // 60}M")
        timed = [each.timing for each in commitments if each.timing.start]
        for zone in sorted({each.zone for each in timed} - {"UTC"}):
            years = [each.day.year for each in timed if each.zone == zone]
            last = max(*years, self._clock.today().year) + _YEARS_OF_A_ZONE
            calendar.add_component(_definition(zone, min(years) - 1, last))
        own = (self._event_of(each, sequences.get(each.uid, 0)) for each in commitments)
        for event in filter(None, (*others, *own)):
            calendar.add_component(event)
        return bytes(calendar.to_ical())

    def _event_of(self, commitment: Commitment, sequence: int) -> "Event | None":
        from icalendar import Alarm, vRecur

        timing, zone = commitment.timing, ZoneInfo(commitment.timing.zone)
        # A calendar takes DTSTART for a time of the series, whatever the rule says.
        whole = replace(commitment, timing=replace(timing, skipped=()))
        if not (first := next(whole.occurrences(timing.day, date(2999, 12, 31), zone), None)):
            return None
        start, end = first.start or first.day, first.end or first.last_day + _DAY
        if first.start and not timing.end and timing.days > 1:
            end = datetime.combine(first.last_day + _DAY, time(), zone)
        stamp = commitment.known_at or self._clock.now()
        event = _event(commitment.uid + OF_A_COMMITMENT, commitment.title, start, end, sequence=sequence, dtstamp=stamp)
        if timing.rule:
            rule = vRecur.from_ical(timing.rule)
            if until := timing.until:
                rule["UNTIL"] = datetime.combine(until, timing.start, zone).astimezone(UTC) if timing.start else until
            event.add("rrule", rule)
            for day in timing.skipped:
                event.add("exdate", [datetime.combine(day, timing.start, zone) if timing.start else day])
        if (notice := notice_of(commitment, self._usual)) is not None:
            alarm = Alarm()
            for name, value in {"action": "DISPLAY", "description": commitment.title, "trigger": -notice}.items():
                alarm.add(name, value)
            event.add_component(alarm)
        return event

    def _events_of_plan(self, plan: Plan) -> Iterator["Event"]:
        """One all day for the intentions, and one for each block that is no commitment."""
        changed = plan.made_at or self._clock.now()
        # A plan keeps no count of its changes, so the seconds to the last one stand in for it.
        sequence = max(0, int((changed - datetime.combine(plan.date - 366 * _DAY, time(), UTC)).total_seconds()))

        def event(name: str, title: str, start: date, end: date, words: str) -> "Event":
            fields = {"description": words or _PROPOSED, "sequence": sequence, "dtstamp": changed}
            return _event(f"{plan.date}-{name}{OF_A_PLAN}", title, start, end, **fields)

        intentions = plan.own_intentions.text if plan.own_intentions else _marked(plan.intentions)
        yield event("intentions", "Guardian: the day's intentions", plan.date, plan.date + _DAY, intentions)
        blocks = [each for each in plan.blocks if not each.uid]
        for block in blocks:
            start, end = (datetime.combine(plan.date, each, self._clock.zone) for each in (block.start, block.end))
            name = _name_of(block, blocks)
            yield event(name, block.title, start.astimezone(UTC), end.astimezone(UTC), _marked(block.next_steps))


def _event(uid: str, title: str, start: date, end: date, **fields: Any) -> "Event":
    from icalendar import Event

    event, takes_time = Event(uid=uid), isinstance(start, datetime)
    fields |= {"summary": title, "dtstart": start, "dtend": end, "transp": "OPAQUE" if takes_time else "TRANSPARENT"}
    for name, value in fields.items():
        event.add(name, value)
    return event


def _name_of(block: Block, blocks: Sequence[Block]) -> str:
    """By what it is for. Reading windows, and twins, differ only in their time."""
    has_twins = sum((each.kind, each.memory_id) == (block.kind, block.memory_id) for each in blocks) > 1
    hour = f"{block.start:%H%M}" if has_twins or block.kind == "reading" else None
    return "-".join(filter(None, [block.kind, block.memory_id, hour]))


@lru_cache(maxsize=64)
def _definition(zone: str, first_year: int, last_year: int) -> "Timezone":
    from icalendar import Timezone

    return Timezone.from_tzinfo(ZoneInfo(zone), zone, date(first_year, 1, 1), date(last_year, 1, 1))


def _marked(written: Generated | None) -> str:
    return f"[AI] {written.text}\n{written.disclosure.notice}" if written else ""
