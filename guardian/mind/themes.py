"""Finds what recurs among memories, and what tends to come with it."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from guardian.clock import Clock
from guardian.models.types import Floats
from policies.memories import Memory

_THEME_SIZE = 4
_RELATED, _LOOSELY_RELATED = 0.5, 0.35
_SPREAD = 0.15  # A stray note in a close group spoils its insight.
TOGETHER = timedelta(hours=16)
"""An evening and the morning after are one occasion."""


class Themes:
    def __init__(self, memories: Sequence[Memory], closeness: Floats, clock: Clock, *, loosely: bool = False) -> None:
        """`closeness` has that of each memory to each, from 0 to 1."""
        self._memories, self._clock, self._closeness = memories, clock, closeness
        self._bar = _LOOSELY_RELATED if loosely else _RELATED

    def weightiest(self, seeds: Sequence[Memory], most: int) -> list[list[Memory]]:
        """Each holds a seed and at least one more. Those that span most days come first."""
        free, found = set(range(len(self._memories))), list[list[Memory]]()
        places = [self._memories.index(each) for each in seeds]
        while len(found) < most:
            themes = [theme for seed in places if seed in free and len(theme := self._around(seed, free)) > 1]
            if not themes:
                break
            best = max(themes, key=self._weight)
            best += self._company_of(best, free - set(best))
            free -= set(best)
            found.append([self._memories[index] for index in sorted(best)])
        return found

    def _around(self, seed: int, free: set[int]) -> list[int]:
        nearest = max((self._closeness[seed, index] for index in free - {seed}), default=0)
        related = [index for index in free if self._closeness[seed, index] >= max(self._bar, nearest - _SPREAD)]
        return sorted(related, key=lambda index: -self._closeness[seed, index])[:_THEME_SIZE]

    def _company_of(self, theme: list[int], free: set[int]) -> list[int]:
        """Another theme that came up on the same occasions and on no others, as late work may with bad sleep."""

        def goes_with(some: Iterable[int], others: Sequence[int]) -> bool:
            return all(
                any(abs(self._memories[one].at - self._memories[other].at) <= TOGETHER for other in others)
                for one in some
            )

        others = [
            other
            for seed in free
            if self._days(other := self._around(seed, free)) > 1
            and goes_with(theme, other)
            and goes_with((self._closeness[seed] >= self._bar).nonzero()[0].tolist(), theme)
        ]
        return max(others, key=self._weight, default=[]) if self._days(theme) > 1 else []

    def _weight(self, theme: list[int]) -> tuple[int, int]:
        return self._days(theme), sum(self._memories[index].importance for index in theme)

    def _days(self, theme: list[int]) -> int:
        return len({self._clock.local(self._memories[index].at).date() for index in theme})
