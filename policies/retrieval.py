"""How relevance, importance and recency make one score (Park et al., 2023, "Generative Agents")."""

from dataclasses import dataclass
from datetime import datetime

from policies.memories import Memory

_DECAY_PER_HOUR = 0.995
# With the paper's equal weights, whatever is recent drowns whatever answers the question.
_IMPORTANCE_WEIGHT = 0.1
_RECENCY_WEIGHT = 0.05


@dataclass(frozen=True)
class Parts:
    """Each from 0 to 1."""

    relevance: float
    importance: float
    recency: float

    @property
    def total(self) -> float:
        return self.relevance + _IMPORTANCE_WEIGHT * self.importance + _RECENCY_WEIGHT * self.recency


def parts_of(memory: Memory, relevance: float, now: datetime) -> Parts:
    hours = max(0.0, (now - memory.recalled_at).total_seconds() / 3600)
    return Parts(relevance, (memory.importance - 1) / 9, _DECAY_PER_HOUR**hours)
