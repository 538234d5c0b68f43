"""Cuts a text into words, and gives each the roles that it can play in a time."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import product

_LISTS, _OF_APPOINTMENTS = (
    tomllib.loads(files(__package__).joinpath(name).read_text("utf-8")) for name in ("words.toml", "appointments.toml")
)
LANGUAGES = tuple(language for language in _LISTS if language != "all")
_MORE_LANGUAGES = ("ca", "cs", "da", "el", "fi", "id", "nb", "pl", "ro", "ru", "sv", "tr", "uk")
"""Of these, only the names of months and weekdays are known."""
UNITS = ("minute", "hour", "day", "week", "month", "year")

# Users mean the place's own time, whether or not they name its summer time rightly.
ZONES = {
    name: zone
    for zone, names in {
        "UTC": "utc gmt",
        "Europe/London": "bst",
        "Europe/Berlin": "cet cest",
        "America/New_York": "est edt eastern",
        "America/Chicago": "cst cdt central",
        "America/Denver": "mst mdt",
        "America/Los_Angeles": "pst pdt pacific",
        "Asia/Tokyo": "jst",
        "Australia/Sydney": "aest aedt",
    }.items()
    for name in names.split()
}

_TOKEN = re.compile(
    r"""(?P<other>https?://\S+|[@\#$€£][^\W\d][\w@.-]*|[\#$€£][\d.,]+|\d+(?:\.\d+){3,})
    |(?P<year_first>[12]\d{3}(?:(?P<gap>[-/._])\d\d?(?P=gap)\d\d?|[01]\d[0-3]\d|年\d\d?月\d\d?日)(?:T(?=\d)|(?!\d)))
    |(?P<year_last>\d\d?(?P<mark>[-/.])\d\d?(?P=mark)(?:\d{4}|\d\d)(?!\d)|\d\d?\.\ \d\d?\.\ \d{4})
    |(?P<yearless>\d\d?/\d\d?(?![\d/])|\d\d?\.\d\d?\.(?=\ \w|$))
    |(?P<digital>\d\d?(?::\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)?|:\d\d(?:Z|\+\d\d:?\d\d)?|[.h]\d\d(?!\.\d))(?!\d)
        # As dictation writes it: "730pm", "7 30 PM". In "March 7 10 pm", the second number can be the hour.
        |(?:1[0-2]|[1-9])(?:[0-5]\d|\ (?:0\d|1[3-9]|[2-5]\d))(?=\ ?(?i:[ap]\.?m)\b))
    |(?P<other_number>\d+(?:\.\d+)+%?|\d+%|\d{5,})
    |(?P<digits>\d+)
    |[^\W\d_](?:[^\W_]|[\u0300-\u036f]|['’](?=[^\W\d_]))*
    |\S""",
    re.VERBOSE,
)
_LONGEST_PHRASE, _SHORTEST_PART = 6, 4


@dataclass(frozen=True)
class TimeWord:
    """One word, or a fixed phrase such as "day after tomorrow"."""

    start: int
    end: int
    key: str
    roles: Mapping[str, int]


def words_of(text: str, language: str, is_a_time: bool = False) -> list[TimeWord]:
    tokens, known, words, index = _tokens(text), _vocabulary(language, is_a_time), [], 0
    if is_a_time:
        tokens = [piece for token in tokens for piece in _uncompounded(token, known)]
    while index < len(tokens):
        ahead = tokens[index : index + _LONGEST_PHRASE]
        keys = tuple(token.key for token in ahead)
        length = next((length for length in range(len(keys), 1, -1) if keys[:length] in known), 1)
        roles = known.get(keys[:length], ahead[0].roles)
        words.append(TimeWord(ahead[0].start, ahead[length - 1].end, " ".join(keys[:length]), roles))
        index += length
    return words


def _uncompounded(token: TimeWord, known: Mapping[tuple[str, ...], Mapping[str, int]]) -> list[TimeWord]:
    """ "Samstagabend" is two."""
    for cut in range(_SHORTEST_PART, len(token.key) - _SHORTEST_PART + 1) if (token.key,) not in known else ():
        if (token.key[:cut],) in known and (token.key[cut:],) in known:
            middle = token.start + cut
            return [
                TimeWord(token.start, middle, token.key[:cut], {}),
                TimeWord(middle, token.end, token.key[cut:], {}),
            ]
    return [token]


def languages_with_a_month_in(text: str) -> list[str]:
    """Other than English."""
    keys = {token.key for token in _tokens(text) if token.key.isalpha()}
    return [each for each in (*LANGUAGES, *_MORE_LANGUAGES) if keys and each != "en" and keys & _months(each)]


@cache
def _months(language: str) -> set[str]:
    return {keys[0] for keys, roles in _vocabulary(language).items() if roles.keys() & {"month_name", "short_month"}}


@lru_cache(maxsize=8)
def _tokens(text: str) -> list[TimeWord]:
    return [TimeWord(*found.span(), _plain(found[0]), _roles_of(found)) for found in _TOKEN.finditer(text)]


def _roles_of(found: re.Match[str]) -> dict[str, int]:
    if found["digits"]:
        return dict.fromkeys(("digits", "number", "count"), int(found[0]))
    return {found.lastgroup: 0} if found.lastgroup else {}


def _plain(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(each for each in letters if not unicodedata.combining(each) and each not in "'’")


@cache
def _vocabulary(language: str, is_a_time: bool = False) -> dict[tuple[str, ...], dict[str, int]]:
    known: dict[tuple[str, ...], dict[str, int]] = defaultdict(dict)
    lists = _LISTS["all"], _LISTS.get(language, {}), _OF_APPOINTMENTS.get(language, {}) if is_a_time else {}
    for phrase, role, number in (*_from_cldr(language), *(entry for each in lists for entry in _listed(each))):
        known[tuple(_plain(found[0]) for found in _TOKEN.finditer(phrase))][role] = number
    return dict(known)


def _listed(by_role: Mapping[str, str]) -> Iterator[tuple[str, str, int]]:
    for key, phrases in by_role.items():
        role, _, number = key.partition(" ")
        for place, pattern in enumerate(phrases.split(", "), 1):
            for pieces in product(*(piece.split("|") for piece in re.split(r"[{}]", pattern))):
                if role in ("numbers", "ordinals"):
                    roles = ("number", "count") if role == "numbers" else ("ordinal",)
                    yield from (("".join(pieces), each, place) for each in roles)
                else:
                    yield "".join(pieces), role, int(number or 0)


def _from_cldr(language: str) -> Iterator[tuple[str, str, int]]:
    from babel import Locale, localedata
    from babel.units import format_unit

    if not localedata.exists(language):
        return
    locale, endings = Locale.parse(language), _LISTS.get(language, {}).get("plural", "")
    for role, names in (("month_name", locale.months), ("weekday", locale.days)):
        for context in ("format", "stand-alone"):
            for number, name in names[context]["abbreviated"].items():
                for form in (name, name.rstrip(".")):
                    yield form, f"short_{role.removesuffix('_name')}", number
            yield from ((name, role, number) for number, name in names[context]["wide"].items())
    for (number, name), ending in product(locale.days["format"]["wide"].items(), filter(None, endings.split(", "))):
        yield name + ending, "weekdays", number
    for unit, count in product(UNITS, (1, 2)):
        for length in ("long", "short"):
            yield re.sub(r"[\d.]", "", format_unit(count, f"duration-{unit}", length, locale=locale)), unit, 0
