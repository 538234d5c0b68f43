"""What the rest of Guardian needs from the small models."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Pixels = NDArray[np.uint8]
"""By row, column, and red, green and blue."""
Adapter = Callable[[Any], Any]
"""From what goes into one part of a network to what is added to its output."""


@dataclass(frozen=True)
class Tokens:
    """Some texts, in the pieces that an embedder reads, as PyTorch's tensors by text and then by piece."""

    spans: Any
    """Where each piece starts and ends, in characters. Padding and the tokenizer's own marks have no length."""
    states: Sequence[Any]
    """One for each layer. The first has seen no context."""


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

    def tokens(self, texts: Sequence[str], adapters: Mapping[str, Adapter]) -> Tokens:
        """As the model reads them while each adapter adds to the part of it that has that name."""
        ...


class PictureEmbedder(Protocol):
    name: str

    def embed_pictures(self, pictures: Sequence[Pixels]) -> Floats:
        """One row of length 1 for each."""
        ...

    def embed_phrases(self, phrases: Sequence[str]) -> Floats:
        """One row of length 1 for each, in the same space."""
        ...


class PictureReader(Protocol):
    name: str

    def lines_in(self, picture: Pixels) -> list[str]:
        """From the top down."""
        ...


@dataclass(frozen=True)
class Eyes:
    embedder: PictureEmbedder
    reader: PictureReader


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
