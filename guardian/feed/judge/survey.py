"""The recent posts as the judge sees them: in the spaces of two embedders, side by side."""

from dataclasses import dataclass
from datetime import timedelta

import numpy as np

from guardian.clock import Clock
from guardian.feed.judge.space import Space
from guardian.feed.judge.window import Window
from guardian.models.types import Embedder, Floats
from guardian.store import Store
from guardian.store.posts import StoredPost
from guardian.store.vectors import VectorIndex

RECENT_AT_LEAST, RECENT_AT_MOST, _RECENT_FOR = 1000, 4000, timedelta(days=1)
CORRECTIONS_KEPT_IN_VIEW = 500
_SHARE_OF_FIRST_SPACE = 0.4


@dataclass(frozen=True)
class Survey:
    posts: list[StoredPost]
    window: Window
    features: Floats
    spaces: list[tuple[Space, float]]
    """Each with its weight."""

    def lean(self, subject: str) -> Floats:
        """Each passage's cosine to the subject."""
        lean: Floats = self.features @ np.hstack(
            [weight**0.5 * space.direction(subject) for space, weight in self.spaces]
        )
        return lean


class Surveyor:
    def __init__(self, store: Store, multilingual: Embedder, english: Embedder, clock: Clock) -> None:
        self._store, self._clock = store, clock
        self._first = Space(multilingual, VectorIndex(store.folder, f"posts-{multilingual.name}"))
        self._second = Space(english, VectorIndex(store.folder, f"posts-{english.name}"), prefix="query: ")

    def recent_posts(self) -> list[StoredPost]:
        """With the corrected ones, however old: they are what the heads learn from."""
        since = self._clock.now() - _RECENT_FOR
        recent = self._store.posts.latest_arrivals(at_least=RECENT_AT_LEAST, since=since, at_most=RECENT_AT_MOST)
        corrected = {each.post_id or "" for each in self._store.corrections.newest(CORRECTIONS_KEPT_IN_VIEW)}
        return recent + self._store.posts.by_ids(corrected - {each.id for each in recent})

    def quick(self, posts: list[StoredPost], embed_at_most: int) -> Survey | None:
        """In the first space alone, which is enough for first verdicts. None if more are left to embed."""
        return _survey(posts, [(self._first, 1.0)], embed_at_most)

    def full(self, posts: list[StoredPost], embed_at_most: int) -> Survey | None:
        spaces = [(self._first, _SHARE_OF_FIRST_SPACE), (self._second, 1 - _SHARE_OF_FIRST_SPACE)]
        return _survey(posts, spaces, embed_at_most)

    def clear(self) -> None:
        self._first.clear()
        self._second.clear()


def _survey(posts: list[StoredPost], spaces: list[tuple[Space, float]], embed_at_most: int) -> Survey | None:
    window, columns = Window.over(posts), []
    for space, weight in spaces:
        placed = space.place(window, embed_at_most)
        if placed is None:
            return None
        columns.append(weight**0.5 * placed)
    return Survey(posts, window, np.hstack(columns), spaces)
