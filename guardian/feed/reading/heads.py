"""Three small linear classifiers over the embedding. `fitting.py` makes their weights."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

import numpy as np

from guardian.models.types import Floats


@dataclass(frozen=True)
class Head:
    bias: float
    weights: list[float]
    cue_weights: dict[str, float] = field(default_factory=dict)

    def chance(self, embedding: Floats, cues: Mapping[str, float] | None = None) -> float:
        from_cues = sum(self.cue_weights.get(name, 0) * amount for name, amount in (cues or {}).items())
        return float(1 / (1 + np.exp(-(self.bias + embedding @ np.array(self.weights) + from_cues))))


@dataclass(frozen=True)
class Heads:
    embedder: str
    fingerprint: str
    """Of what they were fitted to, so that a test can tell when they are stale."""
    feed: Head
    """Whether a sentence is about the feed, rather than the companion or the user's life."""
    rising: Head
    """Whether a wish is for more. It sees no cues, which makes it a second opinion."""
    tone: Head
    """Whether a subject is a mood or manner."""


@cache
def shipped_heads() -> Heads:
    stored = json.loads(files("guardian.feed.reading").joinpath("weights.json").read_text(encoding="utf-8"))
    return Heads(**stored | {name: Head(**stored[name]) for name in ("feed", "rising", "tone")})
