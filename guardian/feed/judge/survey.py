"""The recent posts as the judge sees them: in the spaces of two embedders, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from itertools import count, islice

import numpy as np

from guardian.clock import Clock
from guardian.feed.judge.space import Space, unit
from guardian.feed.judge.window import Window
from guardian.models.types import Embedder, Floats
from guardian.store import Store
from guardian.store.backlog import Backlog
from guardian.store.marks import Marks
from guardian.store.posts import StoredPost
from guardian.store.vectors import VectorIndex

RECENT_AT_LEAST, _RECENT_FROM_ELSEWHERE = 1000, 500
BATCH = 1000
CORRECTIONS_KEPT_IN_VIEW = 500
_SHARE_OF_FIRST_SPACE = 0.4


@dataclass(frozen=True)
class Survey:
    window: Window
    features: Floats
    """A row for each of the window's passages, then those of corrected posts that have expired."""
    rows_of_post: dict[str, list[int]]
    posts: dict[str, StoredPost]
    spaces: list[tuple[Space, float]]
    """Each with its weight."""

    @cached_property
    def multilingual(self) -> Floats:
        """The features in the first space alone."""
        return unit(self.features[:, : self.spaces[0][0].width])

    def lean(self, subject: str) -> Floats:
        """Each passage's cosine to the subject."""
        lean: Floats = self.features @ np.hstack(
            [weight**0.5 * space.direction(subject) for space, weight in self.spaces]
        )
        return lean

    def lean_in_any_language(self, subject: str) -> Floats:
        """In the multilingual space alone."""
        space, weight = self.spaces[0]
        direction = space.direction(subject)
        lean: Floats = self.features[:, : len(direction)] @ direction / weight**0.5
        return lean


class Surveyor:
    def __init__(self, store: Store, multilingual: Embedder, english: Embedder, clock: Clock) -> None:
        self._store, self._clock = store, clock
        self._first = Space(multilingual, VectorIndex(store.folder, f"posts-{multilingual.name}"))
        self._second = Space(english, VectorIndex(store.folder, f"posts-{english.name}"), prefix="query: ")
        self.spaces = self._first, self._second
        self.indexes = self._first.index, self._second.index
        self._backlog = Backlog(store.db)
        self._latest: dict[bool, tuple[str, Survey]] = {}

    def recent_posts(self) -> list[StoredPost]:
        """The latest from Home and from elsewhere, and the corrected ones and the values' examples, however old."""
        return self._store.posts.by_ids(self._recent_ids())

    def a_day_ago(self) -> datetime:
        """Posts that came since then are judged even if they have been read: a digest will count them."""
        return self._clock.now() - timedelta(days=1)

    def quick(self, posts: list[StoredPost], embed_at_most: int) -> Survey | None:
        """In the first space alone, which is enough for first verdicts. None if more are left to embed."""
        return self._survey(posts, [(self._first, 1.0)], embed_at_most)

    def full(self, posts: list[StoredPost], embed_at_most: int) -> Survey | None:
        spaces = [(self._first, _SHARE_OF_FIRST_SPACE), (self._second, 1 - _SHARE_OF_FIRST_SPACE)]
        return self._survey(posts, spaces, embed_at_most)

    def of_recent(self, embed_at_most: int, and_posts: Sequence[str] = ()) -> Survey | None:
        """The full survey of the recent posts: the same one, for as long as they are the same."""
        ids = self._recent_ids().union(and_posts)
        mark = self._store.scores.mark_of_inputs(ids)
        made_from, survey = self._latest.get(bool(and_posts), ("", None))
        if made_from != mark and (survey := self.full(self._store.posts.by_ids(ids), embed_at_most)):
            self._latest[bool(and_posts)] = mark, survey
        return survey

    def remember(self, corrected: Sequence[StoredPost]) -> None:
        """Keeps the vectors of posts that are about to expire."""
        window = Window.over(corrected)
        for space in (self._first, self._second):
            vectors = space.vectors(window, embed_at_most=len(window.hashes))
            for post in corrected:
                if rows := window.telling_rows(post):
                    self._store.examples.save(
                        post.id, space.name, np.array([vectors[window.hashes[row]] for row in rows])
                    )

    def drop_all_but_recent(self) -> list[str]:
        """Gives the hashes of the passages whose vectors stay: those that the judge or the briefing may need."""
        ids = self._recent_ids().union(self._backlog.in_reach(self.a_day_ago()), self._backlog.next(BATCH))
        hashes = Window.over(self._store.posts.by_ids(ids.union(Marks(self._store.db).latest_unread()))).hashes
        self._first.keep_only(hashes)
        self._second.keep_only(hashes)
        return hashes

    def clear(self) -> None:
        self._first.clear()
        self._second.clear()
        self._latest = {}

    def _recent_ids(self) -> set[str]:
        return {
            *self._backlog.latest(at_home=True, limit=RECENT_AT_LEAST),
            *self._backlog.latest(at_home=False, limit=_RECENT_FROM_ELSEWHERE),
            *(each.post_id for each in self._store.corrections.newest(CORRECTIONS_KEPT_IN_VIEW) if each.post_id),
            *(post_id for value in self._store.values.all() for post_id in value.reading.examples),
        }

    def _survey(self, posts: list[StoredPost], spaces: list[tuple[Space, float]], embed_at_most: int) -> Survey | None:
        window, columns = Window.over(posts), []
        kept = [self._store.examples.vectors(space.name, CORRECTIONS_KEPT_IN_VIEW) for space, _ in spaces]
        expired = [post_id for post_id in kept[0] if post_id in kept[-1]]
        for (space, weight), examples in zip(spaces, kept, strict=True):
            placed = space.place(window, embed_at_most, [examples[post_id] for post_id in expired])
            if placed is None:
                return None
            columns.append(weight**0.5 * placed)
        further_rows = count(len(window.hashes))
        rows = {each.id: window.telling_rows(each) for each in posts}
        rows |= {post_id: list(islice(further_rows, len(kept[0][post_id]))) for post_id in expired}
        return Survey(window, np.hstack(columns), rows, {each.id: each for each in posts}, spaces)
