"""Times that a text only mentions: the edge of some hours, or a day that is named from today."""

from datetime import date, time

from guardian.understanding.time.grammar import phrases_in
from guardian.understanding.time.terms import DAY, ClockTime, DayTerm
from guardian.understanding.time.words import words_of
from policies.values import Hours


def bound_in(text: str) -> Hours | None:
    """The hours after a time of the evening, or before one of the morning: "after 10", "before 8"."""
    for part in (part for phrase in phrases_in(text) for part in phrase):
        if isinstance(part.term, ClockTime) and part.cue in ("after", "before"):
            times = part.term.times()
            if part.cue == "before":
                return Hours(time(), times[-1] if part.term.hour == 12 else times[0])
            return Hours(times[0] if part.term.hour == 12 else times[-1], time(7))
    return None


def days_named_in(text: str, today: date) -> list[date]:
    """Single days that are still to come."""
    terms = (part.term for phrase in phrases_in(text) for part in phrase if isinstance(part.term, DayTerm))
    periods = (period for term in terms for period in term.periods(today, ahead=True)[:1])
    return list(dict.fromkeys(each.first for each in periods if today <= each.first == each.last))


def retold(text: str, said_on: date, today: date) -> str:
    """With "tomorrow" and its kin as they stand on a later day, so that an old note does not mislead."""
    near = [word for word in words_of(text, "en") if word.roles.keys() & {"shift", "today"}]
    for word in reversed(near if said_on != today else []):
        meant = said_on + word.roles.get("shift", 0) * DAY
        named = {-1: "yesterday", 0: "today", 1: "tomorrow"}.get((meant - today).days)
        text = text[: word.start] + (named or f"on {meant:%A} {meant.day} {meant:%B}") + text[word.end :]
    return text
