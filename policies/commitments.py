"""Which days a sentence is about."""

import re
from contextlib import suppress
from datetime import date, timedelta

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = r"(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"  # noqa: E501
_DAY = r"(\d{1,2})(?:st|nd|rd|th)?"
_PAST = re.compile(r"\b(?:was|were|had|went|did|saw|met|got|came|ago|yesterday|last)\b")
_OFFSETS = {"today": 0, "tonight": 0, "this evening": 0, "this afternoon": 0, "day after tomorrow": 2, "tomorrow": 1}


def looks_ahead_to(text: str, said_on: date, day: date) -> bool:
    """Whether "my interview is on Thursday", said on one day, concerns another."""
    ahead = (day - said_on).days
    sentences = re.split(r"(?<=[.!?])\s+|\n", text.lower())
    return ahead >= 0 and any(_names(sentence, said_on, day) for sentence in sentences if not sentence.endswith("?"))


def retold(text: str, said_on: date, day: date) -> str:
    """With "tomorrow" and its kin as they stand on a later day, so that an old note does not mislead."""

    def as_of_day(word: re.Match[str]) -> str:
        meant = said_on + timedelta(days={"yesterday": -1, **_OFFSETS}[word[1].lower()])
        near = {-1: "yesterday", 0: "today", 1: "tomorrow"}.get((meant - day).days)
        return near or f"on {meant:%A} {meant.day} {meant:%B}"

    words = rf"\b(?:the (?=day after))?(yesterday|{'|'.join(_OFFSETS)})\b"
    return text if said_on == day else re.sub(words, as_of_day, text, flags=re.IGNORECASE | re.ASCII)


def asks_about_the_day(text: str) -> bool:
    return bool(re.search(r"\b(?:plans?|agenda|my day)\b|\b(?:do|on|focus)\b[^.!?]{0,20}\btoday\?", text.lower()))


def _names(sentence: str, said_on: date, day: date) -> bool:
    weekday, ahead = _WEEKDAYS[day.weekday()], (day - said_on).days
    if re.search(rf"\b(?:every (?:{weekday}|day|morning|evening)|{weekday}s)\b", sentence):
        return True
    if any(_OFFSETS[word] == ahead > 0 for word in re.findall(rf"\b({'|'.join(_OFFSETS)})\b", sentence)):
        return True
    if dates := _dates_in(sentence, said_on):
        return day in dates
    if _PAST.search(sentence):
        return False
    if ahead == 0:
        return any(offset == 0 and word in sentence for word, offset in _OFFSETS.items())
    if re.search(rf"\bnext {weekday}\b|\b{weekday} next week\b", sentence):
        return day == said_on + timedelta(days=7 - said_on.weekday() + day.weekday())
    return ahead <= 7 and bool(re.search(rf"\b{weekday}\b", sentence))


def _dates_in(sentence: str, said_on: date) -> list[date]:
    """A date with no year is the next of its kind."""
    written = re.findall(rf"\b{_DAY} (?:of )?{_MONTH}\b", sentence)
    written += [(number, month) for month, number in re.findall(rf"\b{_MONTH} {_DAY}\b", sentence)]
    dates = []
    for number, month in written:
        with suppress(ValueError):
            meant = date(said_on.year, _MONTHS.index(month[:3]) + 1, int(number))
            dates.append(meant if meant >= said_on or _PAST.search(sentence) else meant.replace(year=meant.year + 1))
    for iso in re.findall(r"\b\d{4}-\d\d-\d\d\b", sentence):
        with suppress(ValueError):
            dates.append(date.fromisoformat(iso))
    return dates
