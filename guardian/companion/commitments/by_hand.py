"""A commitment with some of its parts changed, as a form or a command asks."""

import re
from collections.abc import Mapping
from dataclasses import fields, replace
from datetime import date, datetime, time
from typing import Any

from connectors.errors import InputError
from guardian.limits import FieldError
from policies.commitments import Commitment, Timing

_OF_TIMING = {each.name for each in fields(Timing)}
_ON_ONE_WEEKDAY = re.compile(r"(FREQ=WEEKLY(?:;INTERVAL=\d+)?);BYDAY=\w\w")


def edited(old: Commitment, changes: Mapping[str, Any]) -> Commitment:
    """What is not named follows what is: an end keeps its distance from the start, and a weekly series its day."""
    was, timing = old.timing, replace(old.timing, **{name: changes[name] for name in changes.keys() & _OF_TIMING})
    if "end" not in changes and timing.start != was.start:
        timing = replace(timing, end=_end_after(timing, was))
    if "rule" not in changes and timing.day != was.day and (weekly := _ON_ONE_WEEKDAY.fullmatch(was.rule or "")):
        timing = replace(timing, rule=weekly[1])
    if changes.get("until") and not timing.rule:
        raise FieldError("until", "say how it repeats, or leave this out")
    return replace(old, timing=timing, **{name: changes[name] for name in changes.keys() - _OF_TIMING})


def with_day(series: Commitment, day: date, *, skipped: bool) -> Commitment:
    """`day` is in the commitment's own zone."""
    timing = series.timing
    if not (timing.rule and any(replace(timing, skipped=()).first_days(day, day))):
        raise InputError(cause=f"That is no series with a time on {day}.", fix="Give a day on which it repeats.")
    days = {*timing.skipped, day} if skipped else set(timing.skipped) - {day}
    return replace(series, timing=replace(timing, skipped=tuple(sorted(days))))


def _end_after(timing: Timing, was: Timing) -> time | None:
    if not (timing.start and was.start and was.end):
        return None
    new, start, end = (datetime.combine(date(2000, 1, 2), each) for each in (timing.start, was.start, was.end))
    return (new + (end - start)).time()
