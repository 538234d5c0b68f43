"""Which sentences commit the user to a day, and which call a commitment off."""

import re
from datetime import date, datetime, time
from functools import lru_cache

from guardian.understanding.time import Moment, bound_in, may_name_a_day, moments_in, near_days_in, without_times
from policies.values import Hours
from policies.words import sentences_of, stems

_PAST = re.compile(
    r"\b(?:was|were|had|went|did|didn't|saw|met|(?<!'ve )(?<!have )got|came|swam|ran|ate|drank|slept|took|made|spent"
    r"|felt|found|rang|gave|wrote|woke|broke|lost|won|ago|yesterday|last)\b"
)
# "Lovely weather today" and "I hate Mondays" name a day, and commit to nothing.
_LIES_AHEAD = re.compile(
    r"\b(?:have (?:a|an|to|my)|got (?:a|an|to)|will|going|need to|must|due|com(?:es|ing)|go(?:es)? out|see(?:ing)?"
    r"|meeting|appointment|interview|exam|deadline|(?:is|are) (?:today|this))\b|'ll\b|\d"
)
_A_FEELING = re.compile(r"\b(?:always|usually|never|often|hate|love|dread|feel)\b.*\b(?:on )?\w+day(?:s| \w+s)\b")
_AN_INVITATION = re.compile(r"\bask(?:ed|s|ing) (?:me )?(?:if|whether) (?:i|we) (?:c|w)")
_CANCELLED = r"\b(?:cancell?ed|called off|is off|not (?:going|happening|coming)|no longer|any ?more|fell through)\b"
_MOVED = r"\b(?:moved|postponed|rescheduled|pushed|shifted|brought forward)\b"
_CHANGE = re.compile(rf"{_CANCELLED}|{_MOVED}|\b(?:instead|is now)\b")
_GENERAL_WORDS = stems("next every week month appointment want wish")


@lru_cache(maxsize=16384)
def may_bear_on_a_day(text: str) -> bool:
    """A quick sieve. Whatever names a day or calls something off passes it."""
    return bool(_CHANGE.search(text.lower())) or may_name_a_day(text)


def sentence_for(text: str, said: datetime, day: date) -> str | None:
    """The first sentence that looks ahead to that day, as "my interview is on Thursday" does."""
    told = [each for each in sentences_of(text) if not each.endswith("?")] if day >= said.date() else []
    return next((each for each in told if _names(_without_old_time(each.lower().replace("’", "'")), said, day)), None)


def calls_off(later: str, commitment: str) -> bool:
    """Whether later words cancel or move a commitment. They must name it, by any word that says what it is."""
    changes = [each for each in sentences_of(later.lower()) if _CHANGE.search(each) and not each.endswith("?")]
    return any(_what_words(each) & _what_words(commitment) for each in changes)


def looks_back_on(later: str, planned: str) -> bool:
    """Whether later words tell how it went."""
    told = [each for each in sentences_of(later.lower()) if _PAST.search(each) or re.search(r"\w{2}ed\b", each)]
    return any(_what_words(each) & _what_words(planned) for each in told)


def is_cancellation(sentence: str) -> bool:
    return bool(re.search(_CANCELLED, sentence.lower()))


def recurs(sentence: str, said: datetime) -> bool:
    return any(each.repeats for each in moments_in(sentence, said))


def day_asked_about(question: str, now: datetime) -> date:
    """The day of "what have I got on Thursday?". Today, if it names none."""
    days = (
        period.first for each in moments_in(question, now) for period in each.days[:1] if each.falls_on(period.first)
    )
    return next((day for day in days if day > now.date()), now.date())


def names_a_coming_day(text: str, now: datetime) -> bool:
    return any(period.last >= now.date() for each in moments_in(text, now) for period in each.days[:1])


def hours_in(sentence: str, said: datetime) -> Hours | None:
    """An hour from the time named, unless its end is named too."""
    timed = [each for each in moments_in(_without_old_time(sentence.lower()), said) if each.starts]
    meant = [each for each in timed if each.by_the_clock or not each.ends]  # Not "we won 3-1".
    if not (moment := min(meant, key=lambda each: (not each.by_the_clock, each.weak), default=None)):
        return None
    start = moment.starts[0]
    if moment.ends:
        return Hours(start, moment.ends if moment.ends > start else time(23, 59))
    return Hours(start, time(start.hour + 1, start.minute) if start.hour < 23 else time(23, 59))


def quiet_hours_in(statement: str) -> Hours | None:
    """Those of a value such as "no phone after 10pm"."""
    return bound_in(statement) if names_a_screen(statement) else None


def retold(text: str, said_on: date, day: date) -> str:
    """With "tomorrow" and its kin as they stand on a later day, so that an old note does not mislead."""
    for start, end, meant in reversed(near_days_in(text, said_on) if said_on != day else []):
        near = {-1: "yesterday", 0: "today", 1: "tomorrow"}.get((meant - day).days)
        text = text[:start] + (near or f"on {meant:%A} {meant.day} {meant:%B}") + text[end:]
    return text


def asks_about_the_day(text: str) -> bool:
    return bool(re.search(r"\b(?:plans?|agenda|my day)\b|\b(?:do|on|focus)\b[^.!?]{0,20}\btoday\?", text.lower()))


def names_a_screen(text: str) -> bool:
    return bool(re.search(r"\b(?:phone|screen|scroll|feed|timeline|mastodon|social media|o(?:n|ff)line)", text.lower()))


def _without_old_time(sentence: str) -> str:
    """Of "was moved from Thursday to Friday", only the new time counts, and it lies ahead."""
    moved = re.search(rf"{_MOVED}.*?\b((?:to|until|for)\b.*)", sentence)
    return moved[1] if moved else sentence


def _what_words(sentence: str) -> set[str]:
    return stems(_CHANGE.sub("", without_times(sentence).lower())) - _GENERAL_WORDS


def _names(sentence: str, said: datetime, day: date) -> bool:
    if _A_FEELING.search(sentence) or _AN_INVITATION.search(sentence):
        return False
    moments = moments_in(sentence, said, ahead=not _PAST.search(sentence))
    is_dated = any(each.named_by == "date" and each.days and each.falls_on(each.days[0].first) for each in moments)
    for moment in (each for each in moments_in(sentence, said) if each.falls_on(day)):
        if moment.repeats:
            commits = bool(moment.repeats.weekdays) or moment.by_the_clock
        elif moment.named_by == "date":
            commits = not moment.weak and any(each.falls_on(day) for each in moments)
        elif moment.named_by == "distance" and day > said.date():
            commits = True
        elif is_dated or (_PAST.search(sentence) and not _is_arranged(moment, sentence)):
            commits = False
        else:
            commits = day > said.date() or (moment.named_by == "distance" and _is_still_to_come(sentence))
        if commits:
            return True
    return False


def _is_still_to_come(sentence: str) -> bool:
    return bool(
        _LIES_AHEAD.search(sentence) or ("tonight" in sentence and not re.search(r"\w{2}ed\b|\bfeel", sentence))
    )


def _is_arranged(moment: Moment, sentence: str) -> bool:
    """What is past can arrange what is not: "I made an appointment for Monday", "she rang, it is on Monday at 3"."""
    last = re.split(r"[,;]| [-–—] | (?:so|and|but) ", sentence)[-1]
    is_last = moment.start >= len(sentence) - len(last)
    is_to_come = is_last and _LIES_AHEAD.search(last) and not re.search(rf"{_PAST.pattern}|\w\wed\b", last)
    is_for = sentence.startswith("for ", moment.start) and not sentence[: moment.start].endswith("late ")
    return moment.named_by == "weekday" and bool(is_to_come or is_for)
