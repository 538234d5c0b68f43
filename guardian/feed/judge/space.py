"""One embedder's view of the feed: where each passage lies, and in which direction a subject lies."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import cached_property, lru_cache
from typing import TypeVar

import numpy as np

from guardian.feed.judge.window import Window
from guardian.models.types import Embedder, Floats
from guardian.store.vectors import DamagedIndexError, VectorIndex

_Result = TypeVar("_Result")
_DAMAGED_BEYOND = 0.02  # An embedder's vectors have length 1.
_PHRASINGS = ("{}", "This text is about {}.", "A post about {}")
# What any subject has in common with these is taken away from it.
_ANY_SUBJECTS = (
    "daily life, work, family, weather, technology, travel, art, health, money, nature, science, friends, shopping, "
    "school, books, music, history, home, jokes, greetings"
)
# A small feed has no steady centre of its own, so it is mixed with this much ordinary talk.
_CHATTER_WEIGHT = 30
_CHATTER = (
    "Good morning everyone, have a nice day!",
    "I can't believe it's already Friday.",
    "Thanks so much for sharing this.",
    "Here is a new article, read more at the link.",
    "Does anyone know how this works?",
    "lol that is so true",
    "Just got home after a long day.",
    "New photo from this weekend.",
    "We are pleased to announce our latest update.",
    "I think people should talk about this more.",
    "Not sure what to make of that.",
    "Join us tomorrow at 7 pm.",
    "The report was published on Tuesday.",
    "He said he would do it again next year.",
    "Hola a todos, ¿qué tal?",
    "Das ist wirklich interessant.",
)


def parts_of(subject: str) -> list[str]:
    """A post on "food and cooking" need only be about one of them."""
    return [part for part in re.split(r"\s*(?:,|\band\b|\bor\b)\s*", subject) if part] or [subject]


class Space:
    """A passage is embedded once. After that its vector comes from memory or from the index."""

    def __init__(self, embedder: Embedder, index: VectorIndex, prefix: str = "") -> None:
        self.name, self.index = embedder.name, index
        self._embedder, self._prefix = embedder, prefix
        self._held: dict[str, Floats] = {}
        self.direction = lru_cache(maxsize=256)(self._direction)

    @property
    def width(self) -> int:
        return len(self._chatter)

    def place(self, window: Window, embed_at_most: int, examples: Sequence[Floats] = ()) -> Floats | None:
        """Unit vectors from the feed's centre: a row for each passage, then the examples' rows.

        None if more are left to embed.
        """
        held = self._held = self.vectors(window, embed_at_most)
        if len(held) < len(window.hashes):
            return None
        rows = np.array([held[key] for key in window.hashes], dtype=np.float32).reshape(-1, self.width)
        return self.centred(np.vstack([rows, *examples]), feed=rows)

    def centred(self, vectors: Floats, feed: Floats | None = None) -> Floats:
        """Unit vectors from the centre of a feed, by default their own."""
        rows = vectors if feed is None else feed
        return unit(vectors - (rows.sum(axis=0) + _CHATTER_WEIGHT * self._chatter) / (len(rows) + _CHATTER_WEIGHT))

    def vectors(self, window: Window, embed_at_most: int) -> dict[str, Floats]:
        """By the passage's hash, as the embedder gave them."""
        known = self._held
        held = {key: known[key] for key in window.hashes if key in known}
        if len(held) < len(window.hashes):
            stored = self._mending(lambda: self.index.get(set(window.hashes) - held.keys()))
            held |= {key: vector for key, vector in stored.items() if abs(vector @ vector - 1) < _DAMAGED_BEYOND}
        missing = [row for row, key in enumerate(window.hashes) if key not in held]
        # Texts of like length go together, so little is spent on padding.
        if now := sorted(missing, key=lambda row: len(window.texts[row]))[:embed_at_most]:
            keys, vectors = [window.hashes[row] for row in now], self._embed([window.texts[row] for row in now])
            self._mending(lambda: self.index.put(keys, vectors))
            held.update(zip(keys, vectors, strict=True))
        return held

    def keep_only(self, hashes: Collection[str]) -> None:
        if self.index.is_sound():
            self.index.erase(self.index.ids().difference(hashes))
        else:
            self.index.clear()

    def clear(self) -> None:
        self.index.clear()
        self._held = {}

    def _mending(self, use_index: Callable[[], _Result]) -> _Result:
        """The index only saves work, so a damaged one is thrown away."""
        try:
            return use_index()
        except DamagedIndexError:
            self.index.clear()
            return use_index()

    def _direction(self, subject: str) -> Floats:
        return unit(self._middle_of(sorted({subject, *parts_of(subject)})) - self._any_subject)

    @cached_property
    def _any_subject(self) -> Floats:
        return self._middle_of(_ANY_SUBJECTS.split(", "))

    @cached_property
    def _chatter(self) -> Floats:
        middle: Floats = self._embed(list(_CHATTER)).mean(axis=0)
        return middle

    def _middle_of(self, subjects: list[str]) -> Floats:
        middle: Floats = self._embed([each.format(subject) for subject in subjects for each in _PHRASINGS]).mean(axis=0)
        return middle

    def _embed(self, texts: list[str]) -> Floats:
        return self._embedder.embed([self._prefix + text for text in texts])


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
    return scaled
