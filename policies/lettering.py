"""Finds words in a text as a reader would, however they are lettered."""

import re
import unicodedata
from functools import lru_cache
from itertools import accumulate

# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words, and Korean joins its particles on.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
# Accents, the vowel points of Hebrew and Arabic, and what cannot be seen. Other marks are letters of their scripts.
_IGNORED = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u0652\u0640\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff"
    "\u00ad\u200b-\u200f\u2060-\u2069\ufe00-\ufe0f\ufeff]"
)
_LATIN_NAME = re.compile(r"LATIN (?:CAPITAL |SMALL )?LETTER (?:SMALL CAPITAL |DOTLESS )?([A-Z]{1,2})(?: WITH .*)?$")
_LETTER = f"[^\\W_{_UNSPACED}]"
_VOWELLED = "\u0900-\u0963\u0970-\u0eff\u1000-\u109f\u1780-\u17ff\u3099\u309a"
"""Scripts with marks that are parts of words, though `\\w` leaves them out."""
_HASHTAG = re.compile(rf"(?<![\w/])#[\w{_VOWELLED}]+")
_PART = re.compile(rf"\d+|(?:[^\W\d_]|[{_VOWELLED}])+")
SHORTEST_TELLING = 6
"""A shorter everyday word has many uses, and lies in many others: #workout is not about work."""
_SHORTEST_NAME_INSIDE, _SHORTEST_NAME_AT_THE_START = 5, 4
# What is left beside a word in a hashtag must be able to be a word too: #trumpet does not name Trump.
_MAY_BE_A_WORD = re.compile(r"|.{3,}|no|go|my|is|in|on|to|up|us|uk|eu|tv|fc")


def plain(text: str) -> str:
    """Without case, accents or fancy letters."""
    if text.isascii():
        return text.lower()
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", text)).casefold()
    return unicodedata.normalize("NFC", "".join(map(_plain_letter, bare)))


def says(text: str, words: str, *, is_a_name: bool = True) -> bool:
    """Whether the text has these words, as words or inside a hashtag. A #hashtag is looked for among hashtags."""
    if _first_part(words) not in _run_together(text):  # Most texts end here, and a feed has thousands.
        return False
    wanted = _joined(words)
    if wanted and any(_holds(parts, wanted, is_a_name) for parts in _hashtags(text) if wanted in "".join(parts)):
        return True
    return bool(_pattern(words).search(_plain_text(text)))


@lru_cache(maxsize=8192)
def _plain_text(text: str) -> str:
    return plain(text)


@lru_cache(maxsize=8192)
def _run_together(text: str) -> str:
    return _plain_text(text).replace("_", "")


@lru_cache(maxsize=2048)
def _first_part(words: str) -> str:
    return "".join(_PART.findall(plain(words))[:1])


@lru_cache(maxsize=4096)
def _plain_letter(letter: str) -> str:
    """Small capitals, boxed letters and letters with a stroke do not decompose, but their names say what they are."""
    named = _LATIN_NAME.search(unicodedata.name(letter, ""))
    return named[1].lower() if named else "'" if letter == "\u2019" else letter


@lru_cache(maxsize=2048)
def _pattern(words: str) -> re.Pattern[str]:
    """A name may be spaced, hyphenated or run together."""
    wanted = plain(words).strip()
    pieces = re.split(r"(?<=\w)(?:[\s_-]+|')(?=\w)", wanted)
    start, end = (re.fullmatch(_LETTER, edge) for edge in (wanted[:1], wanted[-1:]))
    body = r"[\s_'\u2010-\u2015-]*".join(map(re.escape, pieces)) if wanted else "(?!)"
    before = f"(?<!{_LETTER})" if start else "(?<!/)" * wanted.startswith("#")
    return re.compile(before + body + (f"(?!{_LETTER})" if end else ""))


@lru_cache(maxsize=2048)
def _joined(words: str) -> str:
    """As a hashtag would have them. Empty if none can: #c is not about C++."""
    wanted = plain(words).removeprefix("#")
    return "" if "+" in wanted or "#" in wanted else "".join(_PART.findall(wanted))


@lru_cache(maxsize=8192)
def _hashtags(text: str) -> tuple[tuple[str, ...], ...]:
    """Each in its parts, as capitals, digits and underscores divide it."""
    found = _HASHTAG.findall(_IGNORED.sub("", unicodedata.normalize("NFKD", text)))
    return tuple(tuple(_PART.findall(plain(_spaced_at_capitals(each)))) for each in found)


def _spaced_at_capitals(tag: str) -> str:
    neighbours = zip(" " + tag, tag, tag[1:] + " ", strict=False)
    return "".join(
        " " + this if this.isupper() and (last.islower() or coming.islower()) else this
        for last, this, coming in neighbours
    )


def _holds(parts: tuple[str, ...], wanted: str, is_a_name: bool) -> bool:
    if re.search(f"[{_UNSPACED}]", wanted):
        return True
    whole, edges = "".join(parts), [0, *accumulate(map(len, parts))]
    is_telling = len(wanted) >= (_SHORTEST_NAME_INSIDE if is_a_name else SHORTEST_TELLING)
    may_start = is_telling or (is_a_name and len(wanted) >= _SHORTEST_NAME_AT_THE_START)
    for start in (each for each in range(len(whole)) if whole.startswith(wanted, each)):
        end = start + len(wanted)
        before = whole[max(each for each in edges if each <= start) : start]
        after = whole[end : min(each for each in edges if each >= end)]
        begins = not before or (is_telling and _MAY_BE_A_WORD.fullmatch(before))
        if begins and (not after or (may_start and (after == "s" or _MAY_BE_A_WORD.fullmatch(after)))):
            return True
    return False
