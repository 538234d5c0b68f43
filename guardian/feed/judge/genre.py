"""Whether a subject names what posts are, as "ads" does, and not what they are about. Its likeliest matches tell."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from guardian.models.types import Floats

_TRIED, _FEWEST_HITS = 16, 2


@dataclass(frozen=True)
class Trial:
    """Two claims, and the entailment model's logits for each by passage row."""

    about: str
    being: str
    answers: Mapping[str, Mapping[int, float]]

    def winner(self) -> str:
        as_about, as_being = (self._hits(claim, self._both()) for claim in (self.about, self.being))
        return self.being if as_being >= _FEWEST_HITS and as_being > 2 * as_about else self.about

    def open_questions(self, lean: Floats) -> list[tuple[int, str]]:
        likeliest = np.argsort(-lean)[:_TRIED].tolist()
        if len(self._both()) >= len(likeliest) or 2 * self._hits(self.about, likeliest) >= len(likeliest):
            return []
        for claim in (self.about, self.being):
            if unasked := [(row, claim) for row in likeliest if row not in self.answers[claim]]:
                return unasked
        return []

    def _both(self) -> list[int]:
        return [row for row in self.answers[self.being] if row in self.answers[self.about]]

    def _hits(self, claim: str, rows: list[int]) -> int:
        return sum(self.answers[claim].get(row, 0) > 0 for row in rows)
