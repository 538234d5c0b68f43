"""From the network's chances for each word to the likeliest clauses."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from guardian.models.types import Embedder
from guardian.understanding.messages.tags import ACTS, DETAILS, NETWORKS, ROLES, TAGS
from guardian.understanding.tagger.network import Chances
from guardian.understanding.tagger.words import Word, words_of
from policies.meaning import POSSIBLE, Act, Clause, Slot

_WORDS_AT_ONCE = 80
"""Few examples are longer."""
_SENTENCE_ENDS = ".!?。！？"
# What is quoted as in an email, or pasted after a colon on lines of its own, is someone else's whatever it says.
_QUOTED_LINE = re.compile(r"^[ \t]*>.*$", re.MULTILINE)
_UNSTOPPED_LINE = re.compile(r"(?<=\w)\n")
_FLOOR = 1e-6
_FORGET = ("forget", "vergiss", "olvida", "oublie")
_OF_THE_FEED = [ACTS.index("wish"), ACTS.index("unmute")]
_NAMES_SOMEONE, _OPENS_ANOTHER = (
    ("people", "partner", "pet"),
    ("and", "with", "plus", "i", "im", "we", "my", "our", "a"),
)
_SURE_OF_A_HALF = 0.75
_WORDS_OF_A_SCRAP = 2
_COST_OF_A_CLAUSE = 0.5


def read_message(text: str, embedder: Embedder) -> list[Clause]:
    """In order, without the small talk between them. A quotation is one word, so nothing inside it is read."""
    quoted = [Clause("hearsay", *line.span(), chances={"hearsay": 1.0}) for line in _QUOTED_LINE.finditer(text)]
    own = _UNSTOPPED_LINE.sub(".", _QUOTED_LINE.sub(lambda line: " " * len(line[0]), text))
    clauses: list[Clause] = []
    for words in _pieces(words_of(own)):
        if clauses and clauses[-1].act in ("write", "hearsay"):  # The rest is more of what was pasted.
            clauses[-1] = replace(clauses[-1], end=words[-1].end)
        else:
            clauses += _clauses(words, NETWORKS.chances_of(words, embedder))
    return sorted((each for each in (*clauses, *quoted) if each.act != "chat"), key=lambda each: each.start)


def _pieces(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    while len(words) > _WORDS_AT_ONCE:
        ends = [at + 1 for at, word in enumerate(words[:_WORDS_AT_ONCE]) if word.text in _SENTENCE_ENDS]
        cut = max(ends, default=_WORDS_AT_ONCE)
        yield words[:cut]
        words = words[cut:]
    if words:
        yield words


def _clauses(words: Sequence[Word], chances: Chances) -> Iterator[Clause]:
    rows = [row for row, word in enumerate(words) if word.shape != "sign"]  # A sign goes with the word before it.
    starts = [rows[at] for at in _starts(chances["act"][rows], chances["place"][rows])] if rows else []
    for first, beyond in pairwise([*_without_scraps(starts, rows, chances), len(words)]):
        yield from _one_for_each_value(
            words[first:beyond], {kind: each[first:beyond] for kind, each in chances.items()}
        )


def _one_for_each_value(words: Sequence[Word], chances: Chances) -> Iterator[Clause]:
    """ "I live in Porto with my partner Rui" is two facts, but "to Kyoto from Nara" is one change."""
    whole = _clause(words, chances)
    ends = [each.end for each in whole.slots if each.role == "value" and whole.act != "changed"][:-1]
    cuts = [next(row for row, word in enumerate(words) if word.start >= end and word.shape != "sign") for end in ends]
    before = None
    for start, end in pairwise([0, *cuts, len(words)]):
        part = _clause(words[start:end], {kind: each[start:end] for kind, each in chances.items()})
        if before and not any(each.role == "who" for each in part.slots):
            # Of whom it still speaks: "my son Leo is 4".
            goes_on = before.detail in _NAMES_SOMEONE and words[start].text.lower() not in _OPENS_ANOTHER
            role = "value" if goes_on else "who" if part.detail == before.detail else ""
            who = [replace(each, role="who") for each in before.slots if each.role == role][-1:]
            part = replace(part, slots=(*who, *part.slots))
        yield (before := part)


def _clause(words: Sequence[Word], chances: Chances) -> Clause:
    own = [row for row, word in enumerate(words) if word.shape != "sign"]
    acts, details = (chances[kind][own].mean(axis=0) for kind in ("act", "detail"))
    if words[0].text.lower() in _FORGET:  # It is the command's name, whatever it is said of.
        acts[ACTS.index("forget")] += acts[_OF_THE_FEED].sum()
        acts[_OF_THE_FEED] = 0
    act = ACTS[int(acts.argmax())]
    last = max(row for row, word in enumerate(words) if row in own or word.text not in ",;:-–—(")
    return Clause(
        act,
        words[0].start,
        words[last].end,
        _detail(act, dict(zip(TAGS["detail"], details.tolist(), strict=True))),
        tuple(_slots(words, chances["role"], ROLES.get(act, TAGS["role"][1:]))),
        {each: round(float(chance), 2) for each, chance in zip(ACTS, acts, strict=True) if chance >= POSSIBLE / 3},
    )


def _detail(act: Act, chances: Mapping[str, float]) -> str:
    """In doubt about the half of the day it says nothing, and the hour's usual half is taken."""
    likeliest = max(DETAILS.get(act, ("",)), key=chances.__getitem__)
    is_a_guess = likeliest in ("am", "pm") and chances[likeliest] < _SURE_OF_A_HALF * (chances["am"] + chances["pm"])
    return "" if is_a_guess else likeliest


def _starts(acts: Any, places: Any) -> list[int]:
    """Where clauses open, on the likeliest path on which all the words of a clause have one act."""
    acts, places = np.log(acts + _FLOOR), np.log(places + _FLOOR)
    scores, paths = acts[0], [[0] for _ in ACTS]
    for row in range(1, len(acts)):
        staying, opening = scores + places[row, 0], scores.max() + places[row, 1] - _COST_OF_A_CLAUSE
        opened = [*paths[int(scores.argmax())], row]
        paths = [path if stays else opened for path, stays in zip(paths, staying >= opening, strict=True)]
        scores = np.maximum(staying, opening) + acts[row]
    return paths[int(scores.argmax())]


def _without_scraps(starts: list[int], rows: list[int], chances: Chances) -> list[int]:
    """A word or two with no slot, before a clause of the same act, is that clause's beginning."""
    kept, acts = starts[:1], chances["act"].argmax(axis=1)
    for before, start in pairwise(starts):
        scrap = [row for row in rows if before <= row < start]
        is_bare = len(scrap) <= _WORDS_OF_A_SCRAP and all(chances["role"][scrap, 0] > 1 / 2)
        kept += [start] * (not (is_bare and acts[before] == acts[start]))
    return kept


def _slots(words: Sequence[Word], roles: Any, allowed: Sequence[str]) -> Iterator[Slot]:
    likeliest = (roles * np.isin(TAGS["role"], allowed)).argmax(axis=1)
    tagged = zip(words, np.where(roles[:, 0] < 1 / 2, likeliest, 0).tolist(), strict=True)
    for number, group in groupby(tagged, key=lambda each: each[1]):
        run = [word for word, _ in group]
        if number and any(word.shape != "sign" for word in run):
            role: Any = TAGS["role"][number]
            yield Slot(role, run[0].start, run[-1].end)
