"""The recent posts that the judge works on, as passages with their vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from guardian.feed.judge.passages import for_models, passages_of
from guardian.models.types import Embedder, Floats
from guardian.store.posts import StoredPost, text_hash
from guardian.store.vectors import VectorIndex


@dataclass(frozen=True)
class Window:
    """A row is one distinct passage."""

    texts: list[str]
    hashes: list[str]
    rows_of: dict[str, dict[int, int]]
    """For a post's text hash, the row of each of its passages by position. One with no words has no row."""

    @classmethod
    def over(cls, posts: Sequence[StoredPost]) -> "Window":
        rows: dict[str, int] = {}
        rows_of = {
            each.text_hash: {
                position: rows.setdefault(text, len(rows))
                for position, text in enumerate(map(for_models, passages_of(each.post.text)))
                if any(map(str.isalpha, text))
            }
            for each in posts
        }
        return cls(list(rows), list(map(text_hash, rows)), rows_of)


class PassageVectors:
    """A passage is embedded once. After that its vector comes from memory or from the index."""

    def __init__(self, embedder: Embedder, index: VectorIndex) -> None:
        self._embedder, self._index = embedder, index
        self._held: dict[str, Floats] = {}

    def load(self, window: Window, embed_at_most: int | None = None) -> Floats | None:
        """None if more are left to embed."""
        held = {key: self._held[key] for key in window.hashes if key in self._held}
        if len(held) < len(window.hashes):
            held |= self._index.get(set(window.hashes) - held.keys())
        missing = [row for row, key in enumerate(window.hashes) if key not in held]
        # Texts of like length go together, so little is spent on padding.
        if now := sorted(missing, key=lambda row: len(window.texts[row]))[:embed_at_most]:
            keys, vectors = (
                [window.hashes[row] for row in now],
                self._embedder.embed([window.texts[row] for row in now]),
            )
            self._index.put(keys, vectors)
            held.update(zip(keys, vectors, strict=True))
        self._held = held
        return None if len(now) < len(missing) else np.array([held[key] for key in window.hashes], dtype=np.float32)

    def clear(self) -> None:
        self._index.clear()
        self._held = {}
