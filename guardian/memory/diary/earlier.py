"""Knows an entry that a release of format 2 imported with another date or other marks, and so another fingerprint."""

import re
from collections.abc import Sequence

from guardian.memory.diary.entry import DiaryEntry
from guardian.memory.diary.markup import plain, without_hidden
from guardian.understanding.time import stamp_in


def found_in_earlier(entries: Sequence[DiaryEntry], stored: Sequence[str]) -> set[int]:
    """The places of the entries whose words those texts have. None, if they came from another file of that name."""
    words = bytearray(_words(" ".join(plain(without_hidden(each)) for each in stored)))
    found, position, matched = set(), 0, 0
    for place, entry in enumerate(entries if stored else ()):
        for wanted in _wordings(entry.text):
            start = after if (after := words.find(wanted, position)) >= 0 else words.find(wanted, 0, position)
            if start >= 0 and wanted.strip():
                position, matched = start + len(wanted) - 1, matched + len(wanted)
                words[start + 1 : position] = bytes(position - start - 1)  # Each stored text stands for one entry.
                found.add(place)
                break
    return found if 3 * matched > len(words) else set()


def _wordings(text: str) -> list[bytes]:
    """A date at its start was cut off then, and a title may have been stored apart."""
    stamp = stamp_in(text[:80])
    return [_words(each) for each in (text, text[stamp.end :] if stamp else "", text.partition("\n")[2]) if each]


def _words(text: str) -> bytes:
    return " ".join(["", *re.findall(r"[^\W\d_]+", text), ""]).encode()
