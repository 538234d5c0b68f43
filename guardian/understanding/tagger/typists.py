"""Varies an example as different people would type it."""

import random
import re
from collections.abc import Callable

_NEEDLESS_SPACE = re.compile(r"(?<![A-Za-z]) | (?![A-Za-z0-9])")
_TYPO_RATE = 0.02


def as_typed(marked: str, mark: re.Pattern[str], chance: random.Random, *, is_unspaced: bool = False) -> str:
    """With the capitals, apostrophes and slips of one typist or another. What `mark` captures is left alone."""
    letterings: list[Callable[[str], str]] = [str, str.lower, str.upper]
    lettering = chance.choices(letterings, [60, 38, 2])[0]
    apostrophe, is_tidy = chance.choice(["'", "'", ""]), chance.random() < 0.4

    def slip(found: re.Match[str]) -> str:
        word, at = found[0], chance.randrange(1, len(found[0]) - 1)
        slips = [word[at + 1] + word[at], word[at + 1], word[at] * 2 + word[at + 1]]
        return word[:at] + chance.choice(slips) + word[at + 2 :] if chance.random() < _TYPO_RATE else word

    pieces = mark.split(marked)
    pieces[::2] = [
        re.sub(r"[a-z]{4,}", slip, lettering(re.sub(r"(?<=[nI])'(?=[tmdv])", apostrophe, each))) for each in pieces[::2]
    ]
    if is_unspaced:
        pieces[::2] = [_NEEDLESS_SPACE.sub("", each) for each in pieces[::2]]
    if is_tidy:
        first = next(index for index in range(0, len(pieces), 2) if pieces[index])
        pieces[first] = pieces[first][0].upper() + pieces[first][1:]
    return "".join(pieces) + "." * (is_tidy and chance.random() < 0.5)
