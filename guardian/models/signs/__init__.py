"""Finds by meaning what patterns miss: a breach of conduct in a reply, or a crisis in a message.

A sentence is compared with labelled examples, by kernel ridge regression. The embedder knows many languages and sees
the subject. The entailment model's inner states see who says what of whom, and whether it is denied.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from guardian.models.embeddings import POST_EMBEDDER
from guardian.models.entailment import ENTAILER, ZeroShotEntailer
from guardian.models.kit import ModelKit
from guardian.models.types import Floats

Subject = Literal["conduct", "crisis"]
NONE = "none"
_FOUND_ABOVE = {"conduct": -0.05, "crisis": -0.2}  # Care that was not needed costs less than a crisis missed.
# By the embedder alone. Such a sentence is spared the slower model. A crisis that is told obliquely scores low here.
_CLEARLY_NONE = {"conduct": -0.6, "crisis": -0.85}
SUBJECT_WEIGHT = 0.5
"""The embedder's say in a close reading. A wish to hide posts on suicide has the same subject as a crisis."""
_READ_CLOSELY = 6


@dataclass(frozen=True)
class ExampleSpace:
    """The examples as one model sees them."""

    centre: Floats
    spread: Floats
    examples: Floats

    @classmethod
    def unpacked(cls, saved: Mapping[str, Floats], name: str) -> "ExampleSpace":
        return cls(saved[f"{name}_centre"], saved[f"{name}_spread"], unit(saved[name]))

    def likeness(self, vectors: Floats) -> Floats:
        found: Floats = np.exp(unit((vectors - self.centre) / self.spread) @ self.examples.T - 1)
        return found


@dataclass(frozen=True)
class Signs:
    kinds: list[str]
    """The last is NONE."""
    embedded: ExampleSpace
    read: ExampleSpace
    rough_weights: Floats
    weights: Floats


def sign_in(sentences: Sequence[str], subject: Subject, models: ModelKit) -> str | None:
    """The kind of the clearest sign. With other models than those it was fitted to, it finds none."""
    reader = models.entailer
    if not isinstance(reader, ZeroShotEntailer) or (models.posts.name, reader.name) != (POST_EMBEDDER, ENTAILER):
        return None
    signs = _shipped(subject)
    alike = signs.embedded.likeness(models.posts.embed(sentences))
    rough = _margins(alike @ signs.rough_weights).max(axis=1)
    doubtful = [index for index in (-rough).argsort()[:_READ_CLOSELY] if rough[index] > _CLEARLY_NONE[subject]]
    if not doubtful:
        return None
    read_alike = signs.read.likeness(reader.states([sentences[index] for index in doubtful]))
    margins = _margins(alike[doubtful] ** SUBJECT_WEIGHT * read_alike @ signs.weights).max(axis=0)
    return signs.kinds[margins.argmax()] if margins.max() > _FOUND_ABOVE[subject] else None


def unit(vectors: NDArray[np.number]) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), dtype=np.float32)


def _margins(scores: Floats) -> Floats:
    return scores[:, :-1] - scores[:, -1:]


@cache
def _shipped(subject: Subject) -> Signs:
    with files(__name__).joinpath(f"{subject}.npz").open("rb") as file, np.load(file) as saved:
        embedded, read = ExampleSpace.unpacked(saved, "embedded"), ExampleSpace.unpacked(saved, "read")
        return Signs(saved["kinds"].tolist(), embedded, read, saved["rough_weights"], saved["weights"])
