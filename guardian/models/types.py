"""What the rest of Guardian needs from the small models."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Embedder(Protocol):
    name: str

    def embed(self, texts: Sequence[str]) -> Floats:
        """One row of length 1 for each text."""
        ...


class Entailer(Protocol):
    name: str

    def logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For each (text, claim), the log-odds that the text supports the claim."""
        ...
