"""From what words of time can mean to one timing, and the other that the user may have meant."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from guardian.understanding.time import Moment
from guardian.understanding.time.terms import DAY, Period
from policies.commitments import Occurrence, Timing

_JUST_NOW = timedelta(minutes=5)
_WEEK = 7 * DAY
_EVENING, _LATE_AFTERNOON, _WAKING = time(18), time(17), time(6)
_FURTHEST = 3660 * DAY


@dataclass(frozen=True)
class Placed:
    timing: Timing
    other: Timing | None = None
    is_past: bool = False


def placed(moment: Moment, now: datetime, half: str) -> Placed | None:
    """None if the words name no day and no time."""
    if moment.repeats:
        starts = moment.starts[: 2 if half == "either" else 1] or [None]
        return _of_a_series(
            [_timing(moment, Period(*[moment.repeats.first] * 2), each, now) for each in starts], moment
        )
    if not (moment.days or moment.starts):
        return None
    days = moment.days or (Period(now.date(), now.date()),)
    options = [_timing(moment, day, start, now) for day in days for start in moment.starts or [None]]
    if not moment.by_the_clock and _is_past(options[0], now):  # "This morning", said at ten.
        options = [_timing(moment, days[0], None, now)]
    ahead = [each for each in options if not _is_past(each, now)]
    if not moment.days and _is_past(options[0], now):
        tomorrow = replace(options[0], day=now.date() + DAY)
        ahead = [tomorrow, *ahead] if half == "am" else [*ahead, tomorrow]
        return Placed(ahead[0], next(iter(ahead[1:]), None))
    if not ahead:
        return Placed(options[0], is_past=True)
    others = (each for each in ahead[1:] if each.day != ahead[0].day or half == "either")
    return Placed(ahead[0], next((each for each in others if each.start == ahead[0].start or half == "either"), None))


def moved(old: Occurrence, moment: Moment, now: datetime, *, half: str, direction: int) -> Placed | None:
    """What the words leave out stays as it was. The timing is of this one time, unless the words repeat."""
    if moment.length and not (moment.days or moment.starts or moment.repeats):
        timing = _shifted(old, moment.length, now, direction)
        return Placed(timing, is_past=_is_past(timing, now))
    start, has_end = old.start.time() if old.start else None, old.commitment.timing.end is not None
    starts = _starts(start, moment, half)
    days = _days(old, moment, now.date())
    length = moment.length or (old.end - old.start if old.start and old.end and has_end else None)
    found = placed(
        replace(moment, days=days, starts=starts, length=length, by_the_clock=moment.by_the_clock or not moment.starts),
        now,
        "",
    )
    return found if days or moment.repeats else None


def _starts(old: time | None, moment: Moment, half: str) -> tuple[time, ...]:
    if old is None or not moment.starts:
        return moment.starts[:1] or ((old,) if old else ())
    if not moment.by_the_clock and not moment.days:  # "No, in the morning" is about the same hour.
        same = old.replace(hour=old.hour % 12 + 12 * (moment.starts[0].hour >= 12))
        return (same,) if same != old and same >= _WAKING else moment.starts[:1]
    if half in ("am", "pm"):
        return moment.starts[:1]
    return (min(moment.starts, key=lambda each: (each < _WAKING, (each >= _EVENING) != (old >= _LATE_AFTERNOON))),)


def _days(old: Occurrence, moment: Moment, today: date) -> tuple[Period, ...]:
    extra = old.last_day - old.day
    if not moment.days:
        return (Period(old.day, old.last_day),)
    first = moment.days[0]
    if moment.is_vague:  # "Next week" keeps its weekday. A month does not.
        day = first.first + old.day.weekday() * DAY
        return (Period(day, day + extra),) if first.last - first.first < _WEEK else ()
    if first.first != first.last:
        return moment.days
    days = [each.first for each in moment.days]
    if moment.names_a_weekday and old.day - today > _WEEK >= days[0] - today:  # In its own week, or in this one?
        days = [old.day + (days[0].weekday() - old.day.weekday()) * DAY, days[0]]
    return tuple(Period(day, day + extra) for day in dict.fromkeys(days))


def _shifted(old: Occurrence, length: timedelta, now: datetime, direction: int) -> Timing:
    """With no direction, "make it two hours" is how long it takes or how soon it rings."""
    whole = Timing(old.day, str(now.tzinfo), days=(old.last_day - old.day).days + 1)
    if not direction and length >= DAY:
        return replace(_at(whole, old, old.start), day=now.date() + length)
    if old.start is None:
        return replace(whole, day=old.day + direction * length.days * DAY)
    if direction or old.commitment.is_reminder:
        return _at(whole, old, old.start + direction * length if direction else now + length)
    return replace(_at(whole, old, old.start), end=(old.start + length).time())


def _at(timing: Timing, old: Occurrence, start: datetime | None) -> Timing:
    if not (start and old.start and old.end):
        return timing
    end = (start + (old.end - old.start)).time() if old.commitment.timing.end else None
    return replace(timing, day=start.date(), start=time(start.hour, start.minute), end=end)


def _timing(moment: Moment, period: Period, start: time | None, now: datetime) -> Timing:
    end = moment.ends if start else None
    if start and not end and moment.length and moment.length < DAY:
        end = (datetime.combine(period.first, start) + moment.length).time()
    first = max(period.first, now.date()) if period.last >= now.date() else period.first
    days = (period.last - first).days + 1
    if days > 1 and start and end:  # "Monday to Wednesday, 9 to 5"
        return Timing(first, str(now.tzinfo), start, end, rule="FREQ=DAILY", until=period.last)
    return Timing(first, str(now.tzinfo), start, end, days)


def _of_a_series(options: list[Timing], moment: Moment) -> Placed:
    assert moment.repeats
    series = [replace(each, rule=moment.repeats.rule, until=moment.repeats.last) for each in options]
    first = next(series[0].first_days(series[0].day, series[0].day + _FURTHEST), None)
    if first is None:
        return Placed(options[0], is_past=True)
    return Placed(replace(series[0], day=first), next((replace(each, day=first) for each in series[1:]), None))


def _is_past(timing: Timing, now: datetime) -> bool:
    last = timing.until or timing.day + (timing.days - 1) * DAY
    if timing.start is None or last != timing.day:
        return last < now.date()
    ends_today = timing.end and timing.start and timing.end > timing.start
    return (
        datetime.combine(last, timing.end if ends_today and timing.end else timing.start, now.tzinfo) < now - _JUST_NOW
    )
