"""Tells whether a post is personal, by kernel ridge regression from its gists to the labelled examples.

An example counts where both embedders find it alike. In cross-validation that beat either alone and a linear head,
and a post's words, length and question marks added next to nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import get_args

import numpy as np

from connectors.post import Post
from guardian.feed.briefing.parts import PersonalKind
from guardian.feed.gists import Gists
from guardian.feed.judge.passages import for_models
from guardian.models.embeddings import MEMORY_EMBEDDER, POST_EMBEDDER
from guardian.models.signs import ExampleSpace
from guardian.models.types import Floats

EMBEDDERS = (POST_EMBEDDER, MEMORY_EMBEDDER)
KINDS: tuple[PersonalKind, ...] = get_args(PersonalKind)
WEIGHTS = "weights.npz"
FOUND_ABOVE: dict[PersonalKind, float] = {"news": 0.2, "help": 0.3, "question": 0.25}
"""Set by reading what it picks among real posts."""


@dataclass(frozen=True)
class PersonalMatch:
    post_id: str
    kind: PersonalKind
    margin: float
    """By which that kind beats "none". An example scores about 1, and an ordinary post about -1."""


@dataclass(frozen=True)
class Head:
    multilingual: ExampleSpace
    english: ExampleSpace
    weights: Floats
    """A row for each example, and a column for each of KINDS."""

    @classmethod
    def unpacked(cls, saved: Mapping[str, Floats]) -> "Head":
        return cls(
            ExampleSpace.unpacked(saved, "multilingual"), ExampleSpace.unpacked(saved, "english"), saved["weights"]
        )

    def margins(self, gists: Gists) -> Floats:
        """From -1, so a post that is like no example is none."""
        alike = self.multilingual.likeness(gists.multilingual) * self.english.likeness(gists.english)
        return alike @ self.weights - 1


def findings_in(posts: Mapping[str, Post], gists: Gists) -> list[PersonalMatch]:
    """Takes posts by id, and gists from EMBEDDERS."""
    own = gists.of(list(posts))
    found = findings_by(_shipped(), own) if own.rows else []
    return [each for each in found if _speaks_for_itself(posts[each.post_id])]


def findings_by(head: Head, gists: Gists) -> list[PersonalMatch]:
    margins = head.margins(gists)
    best = zip(gists.rows, margins.argmax(axis=1).tolist(), margins.max(axis=1).tolist(), strict=True)
    return [PersonalMatch(key, KINDS[kind], margin) for key, kind, margin in best if margin > FOUND_ABOVE[KINDS[kind]]]


def _speaks_for_itself(post: Post) -> bool:
    """A gist covers a quoted post and a link's card too. Where those say much more, the news is someone else's."""
    own = for_models(f"{post.warning} {post.body}")
    shared = [post.quote.text if post.quote else "", *([post.card.title, post.card.description] if post.card else [])]
    return 2 * len(own) >= len(for_models(" ".join(shared)))


@cache
def _shipped() -> Head:
    with files(__package__).joinpath(WEIGHTS).open("rb") as file, np.load(file) as saved:
        return Head.unpacked(saved)
