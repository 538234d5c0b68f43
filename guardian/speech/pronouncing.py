"""Rewrites text that is meant for the eye, for an English voice."""

import re
import textwrap
from collections.abc import Iterator

import regex
from babel import Locale

from policies.languages import language_name, likely_language
from policies.words import sentences_of

_LONGEST = 240  # The voice's memory, and the wait for it, grow with the length.
_ENGLISH = Locale("en")
_IN_FULL = {
    names["format"]["abbreviated"][number]: name
    for names in (_ENGLISH.days, _ENGLISH.months)
    for number, name in names["format"]["wide"].items()
}
_SHORT = "|".join(_IN_FULL)
# "Sun" and "Jan" are words too, so most count only beside a number or another day, or in "every week on Sun".
_IN_A_DATE = re.compile(
    rf"\b(?:{_SHORT})\b(?=,? \d|(?:,| and) (?:{_SHORT})\b)|(?:(?<=\d )|(?<= on ))(?:{_SHORT})\b|\b(?:Mon|Tue|Thu|Fri)\b"
)
_CLOCK = re.compile(r"(?<![\d:])([01]\d|2[0-3]):([0-5]\d)(?![\d:]| ?[ap]\.?m\b)")
_SPAN = re.compile(r"(?<=\d\d:\d\d) ?[–-] ?(?=\d\d:\d\d)")
_ADDRESS = re.compile(r"\b(?:https?://(?:[^\s/@]*@)?(?:www\.)?|www\.)([\w.-]*\w)(?:\S*[^\s.,;:!?)”])?", re.IGNORECASE)
_HANDLE = re.compile(r"(?<!\w)@(\w+)(?:@[\w.-]*\w)?")
_MARKS = regex.compile(r"[*_`#|~^<>\\\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}\ufe0f\u200d]+")
_OTHER_SCRIPT = regex.compile(r"[\p{L}--\p{Latin}][\p{L}\p{M}--\p{Latin}]*", regex.V1)


def sentences_to_say(text: str) -> Iterator[str]:
    for sentence in sentences_of(_for_the_ear(text)):
        yield from (each for each in textwrap.wrap(sentence, _LONGEST) if any(map(str.isalnum, each)))


def if_foreign(text: str) -> str | None:
    """What to say in place of words that the voice would garble."""
    prose = _HANDLE.sub("", _ADDRESS.sub("", text))
    if (language := likely_language(prose)) != "en":
        return f"Words in {language_name(language)}, which this voice cannot read."
    if 2 * len("".join(_OTHER_SCRIPT.findall(prose))) > sum(map(str.isalpha, prose)):
        return "Words in another script, which this voice cannot read."
    return None


def _for_the_ear(text: str) -> str:
    text = _HANDLE.sub(r"\1", _ADDRESS.sub(r"a link to \1", text))
    text = _CLOCK.sub(_time_of_day, _SPAN.sub(" to ", _IN_A_DATE.sub(lambda short: _IN_FULL[short[0]], text)))
    return re.sub(" +", " ", _OTHER_SCRIPT.sub(" ", _MARKS.sub(" ", text)))


def _time_of_day(clock: re.Match[str]) -> str:
    hour, minute = int(clock[1]), int(clock[2])
    minutes = f" {minute}" if minute >= 10 else f" oh {minute}" if minute else ""
    return f"{hour % 12 or 12}{minutes} {'A-M' if hour < 12 else 'P-M'}"
