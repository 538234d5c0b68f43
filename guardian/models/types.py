"""What the rest of Guardian needs from the small models."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Tokens:
    """One text, in the pieces that an embedder reads."""

    spans: list[tuple[int, int]]
    """Where each piece starts and ends, in characters."""
    states: Floats
    """By layer, then by piece. The first layer has seen no context."""


@dataclass(frozen=True)
class Entailments:
    logits: Floats
    states: Floats
    """For each pair, the mean state of its tokens in a middle layer."""


class Embedder(Protocol):
    name: str

    def embed(self, texts: Sequence[str]) -> Floats:
        """One row of length 1 for each text."""
        ...

    def tokens(self, texts: Sequence[str]) -> list[Tokens]: ...


class Reranker(Protocol):
    name: str

    def logits(self, question: str, texts: Sequence[str]) -> Floats:
        """For each text, the log-odds that it answers the question."""
        ...


class Entailer(Protocol):
    name: str

    def logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For each (text, claim), the log-odds that the text supports the claim."""
        ...

    def read(self, pairs: Sequence[tuple[str, str]]) -> Entailments:
        """The same logits, with how the model read each pair."""
        ...
