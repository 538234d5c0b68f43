"""From the network's chances for each word to the likeliest slots, and to other taggings that it cannot rule out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from guardian.models.types import Floats
from guardian.understanding.tagger.network import Chances
from guardian.understanding.tagger.words import Word
from guardian.understanding.time import Limit
from guardian.understanding.wishes.lookups import may_name_a_form
from guardian.understanding.wishes.tags import FORMS, ROLES, SAID, TAGS, WHERE, Leaning, Tagged, WishSlot

DOUBT = 0.35
"""A tag with this chance is not ruled out. Chosen by benchmarks/readings.py."""
_FILLER, _TIME = ROLES.index("filler"), ROLES.index("time")
_ROLES_BY_SHAPE = {
    "handle": ("person", "author", "about", "server"),
    "hashtag": ("word",),
    "quote": ("word", "about", "person"),
    "address": (*WHERE, "name", "about"),
}
_PEOPLE = ("person", "author", "name")
_ODDS = 8
"""How much a finding of code weighs, such as that someone in the timeline has this name."""
_CLEARLY = 0.9


@dataclass(frozen=True)
class Tagger:
    text: str
    words: Sequence[Word]
    is_someone: Callable[[str], bool]

    def informed(self, chances: Chances, limits: Sequence[Limit], leaning: Leaning | None) -> Chances:
        """With what code knows of closed vocabularies: shapes, kinds of post and times."""
        role, link = chances["role"].copy(), chances["link"].copy()
        for row, word in zip(role, self.words, strict=True):
            if allowed := _ROLES_BY_SHAPE.get(word.shape):
                row[:] = (row + 1e-6) * np.isin(ROLES, allowed)
            if not may_name_a_form(word.text):
                row[np.isin(ROLES, FORMS)] /= _ODDS
            if not any(limit.start <= word.start < limit.end for limit in limits):
                row[_TIME] /= _ODDS
            row /= row.sum()
        said = role[:, np.isin(ROLES, SAID)].sum(axis=1)
        link[1:][(said[1:] > 1 / 2) & (said[:-1] > 1 / 2), 0] *= _ODDS  # Lists have commas or an "and".
        chances = chances | {"role": role, "link": link / link.sum(axis=1, keepdims=True)}
        if leaning:  # An answer is about the feed, and seldom goes against its question.
            stance = chances["stance"] * np.where(np.isin(TAGS["stance"], (leaning, "bare")), _ODDS, 1)
            chances |= {"stance": stance / stance.sum(axis=1, keepdims=True)}
            chances = _given(chances, "matter", list(range(len(role))), 0)
        for rows in self._full_names():
            if role[rows][:, np.isin(ROLES, _PEOPLE)].sum(axis=1).max() > 1 / 2:
                likeliest = max(map(ROLES.index, _PEOPLE), key=lambda each: role[rows, each].sum())
                chances = _given(_given(chances, "role", rows, likeliest), "link", rows[1:], 0)
        for limit in limits:
            rows = [index for index, word in enumerate(self.words) if limit.start <= word.start < limit.end]
            if rows and _is_a_time(limit, role[rows], is_outside=chances["clause"][rows, 0].mean() > 1 / 2):
                chances = _given(_given(chances, "role", rows, _TIME), "link", rows[1:], 0)
        return chances

    def likeliest(self, chances: Chances) -> Tagged:
        slots: list[WishSlot] = []
        for rows in self._runs(chances):
            start, end = self.words[rows[0]].start, self.words[rows[-1]].end
            role, stance, force = (self._ranked(chances, kind, rows)[0][1] for kind in ("role", "stance", "force"))
            link: Any = TAGS["link"][1 + chances["link"][rows[0], 1:].argmax()]
            link = link if slots and slots[-1].stance == stance else "new"
            slots.append(WishSlot(self.text[start:end], start, end, role, stance, force, link))
        is_for_the_feed = bool(chances["matter"][:, 0].mean() > 1 / 2)
        return Tagged(self.text, tuple(slots), tuple(self._clauses(chances, slots)), is_for_the_feed)

    def rivals(self, chances: Chances) -> Iterator[Tagged]:
        """Each differs from the likeliest in one thing."""
        every = list(range(len(self.words)))
        feed = chances["matter"][:, 0].mean()
        if min(feed, 1 - feed) > DOUBT:
            yield self.likeliest(_given(chances, "matter", every, int(feed > 1 / 2)))
        if feed <= 1 / 2:
            return
        runs = self._runs(chances)
        clauses: list[list[int]] = []
        for slot, rows in zip(self.likeliest(chances).slots, runs, strict=True):
            clauses += [[]] * (slot.link == "new")
            clauses[-1] = clauses[-1] + rows
        links = [[row] for rows in runs for row in rows][1:]
        for kind, places in (("stance", clauses), ("role", runs), ("link", links)):
            for rows in places:
                for chance, tag in self._ranked(chances, kind, rows)[1:3]:
                    if chance > DOUBT:
                        yield self.likeliest(_given(chances, kind, rows, TAGS[kind].index(tag)))
        filler = chances["role"][:, _FILLER]
        for (is_filler, in_doubt), group in groupby(every, lambda row: (filler[row] > 1 / 2, _is_open(filler[row]))):
            if in_doubt:
                rows = list(group)
                yield self.likeliest(_as_slot(chances, rows) if is_filler else _given(chances, "role", rows, _FILLER))

    def _full_names(self) -> Iterator[list[int]]:
        """Pairs of words that are both in the name of someone in the timeline."""
        for row, (first, second) in enumerate(pairwise(self.words)):
            if first.text.isalpha() and second.text.isalpha() and self.is_someone(f"{first.text} {second.text}"):
                yield [row, row + 1]

    def _runs(self, chances: Chances) -> list[list[int]]:
        """The words of each slot."""
        runs: list[list[int]] = []
        for row in np.flatnonzero(chances["role"][:, _FILLER] <= 1 / 2).tolist():
            if runs and runs[-1][-1] == row - 1 and self._goes_on(chances, row):
                runs[-1].append(row)
            else:
                runs.append([row])
        return [rows for rows in runs if any(self.words[row].text.isalnum() or self._is_whole(row) for row in rows)]

    def _goes_on(self, chances: Chances, row: int) -> bool:
        is_time = chances["role"][row - 1 : row + 1].argmax(axis=1) == _TIME
        if is_time[0] != is_time[1] or self._is_whole(row) or self._is_whole(row - 1):
            return False
        return bool(chances["link"][row, 0] > 1 / 2)

    def _is_whole(self, row: int) -> bool:
        return self.words[row].shape in _ROLES_BY_SHAPE

    def _ranked(self, chances: Chances, kind: str, rows: list[int]) -> list[tuple[float, Any]]:
        mean = chances[kind][rows].mean(axis=0)
        if kind == "role":
            mean[_FILLER] = 0
            if self.is_someone(self.text[self.words[rows[0]].start : self.words[rows[-1]].end]):
                mean[ROLES.index("name")] *= _ODDS
        return sorted(zip((mean / mean.sum()).tolist(), TAGS[kind], strict=True), reverse=True)

    def _clauses(self, chances: Chances, slots: Sequence[WishSlot]) -> Iterator[tuple[int, int]]:
        """One for each slot that begins a clause."""
        outside, opens, _ = chances["clause"].T
        starts = [
            max(
                (row for row, word in enumerate(self.words) if after <= word.start <= slot.start),
                key=lambda row: opens[row],
            )
            for after, slot in zip([0, *(each.end for each in slots)], slots, strict=False)
            if slot.link == "new"
        ]
        for first, beyond in zip(starts, [*starts[1:], len(self.words)], strict=False):
            inside = [row for row in range(first, beyond) if min(outside[row], chances["role"][row, _FILLER]) <= 1 / 2]
            yield self.words[first].start, self.words[max(inside, default=first)].end


def _is_a_time(limit: Limit, role: Floats, *, is_outside: bool) -> bool:
    """It is, unless it is clearly part of a name or of an aside: "Black Friday", "I saw it on Monday"."""
    mean = role.mean(axis=0)
    is_clearly_not = mean[np.isin(ROLES, SAID)].sum() > _CLEARLY or (is_outside and mean[_FILLER] > _CLEARLY)
    return bool(mean[_TIME] > DOUBT or not (limit.maybe_a_name or is_clearly_not))


def _as_slot(chances: Chances, rows: list[int]) -> Chances:
    """As if these words were no filler. Beside a slot of their role, they are part of it."""
    role = 1 + int(chances["role"][rows, 1:].mean(axis=0).argmax())
    chances = _given(_given(chances, "role", rows, role), "link", rows[1:], 0)
    roles = chances["role"].argmax(axis=1).tolist()
    joints = [row for row in (rows[0], rows[-1] + 1) if row and roles[row - 1 : row + 1] == [role, role]]
    if rows[-1] + 1 in joints:
        chances["link"][rows[0]] = chances["link"][rows[-1] + 1]
    return _given(chances, "link", joints, 0)


def _is_open(chance: Any) -> bool:
    return bool(DOUBT < chance < 1 - DOUBT)


def _given(chances: Chances, kind: str, rows: list[int], tag: int) -> Chances:
    """As if these words were known to have that tag."""
    changed = chances[kind].copy()
    changed[rows] = np.eye(changed.shape[1])[tag]
    return chances | {kind: changed}
