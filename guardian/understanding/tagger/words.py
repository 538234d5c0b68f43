"""Cuts a sentence into words. A quotation, handle, address or hashtag is one word, known by its shape."""

import unicodedata
from dataclasses import dataclass
from typing import Literal, cast

import regex

Shape = Literal["quote", "handle", "address", "hashtag", "word", "sign"]

# These scripts put no space before a particle, or none at all, so each of their letters counts as a word.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]"
_HOST = r"(?:[a-z0-9][a-z0-9-]*\.)+[a-z]{2,}"
_WORD = regex.compile(
    rf"""(?P<quote> ["“„”][^"“”]+["”“] | «[^»]+» | »[^«]+« | 「[^」]+」 | 『[^』]+』
        | (?<!{_LETTER})['‘`](?:[^'’`]|['’](?={_LETTER}))+['’`](?!{_LETTER}) )
    | (?P<handle> @?[a-z0-9_][a-z0-9_.-]*@{_HOST} | @{_HOST} | @[a-z0-9_]+ )
    | (?P<address> (?:https?://)?{_HOST}(?!{_LETTER})(?:/[^\s,;]*)? )
    | (?P<hashtag> \#\w+ )
    | (?P<word> (?={_UNSPACED})\X | {_LETTER}+ )
    | (?P<sign> (?=\S)\X )""",
    regex.VERBOSE | regex.IGNORECASE | regex.V1,
)
# What is inside these says nothing of the wish, and could mislead: mute "show me more".
_STAND_INS = {"quote": '"something"', "handle": "@maria", "hashtag": "#something"}


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int
    shape: Shape

    @property
    def for_embedder(self) -> str:
        return _STAND_INS.get(self.shape) or unicodedata.normalize("NFKC", self.text).lower().replace("’", "'")


def words_of(text: str) -> list[Word]:
    return [Word(found[0], found.start(), found.end(), cast(Shape, found.lastgroup)) for found in _WORD.finditer(text)]
