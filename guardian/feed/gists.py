"""One vector for each post, in each of the judge's two spaces."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from guardian.feed.judge.passages import passages_of
from guardian.feed.judge.space import Space, unit
from guardian.feed.judge.window import Window
from guardian.models.types import Floats
from guardian.store.posts import StoredPost


@dataclass(frozen=True)
class Gists:
    """Unit vectors as the embedders give them. A post with no words, or that is not embedded yet, has no row."""

    rows: dict[str, int]
    """By post id."""
    multilingual: Floats
    english: Floats
    is_whole: bool
    """No post waits to be embedded."""

    def of(self, post_ids: Sequence[str]) -> "Gists":
        ids = [each for each in post_ids if each in self.rows]
        rows = [self.rows[each] for each in ids]
        return Gists(_numbered(ids), self.multilingual[rows], self.english[rows], self.is_whole)


def gists_of(
    posts: Sequence[StoredPost], spaces: tuple[Space, Space], embed_at_most: int = 0, *, with_pictures: bool = False
) -> Gists:
    """In the order of the posts. The words in a screenshot are mostly someone else's, so by default they stay out."""
    window = Window.over(posts)
    first, second = (space.vectors(window, embed_at_most) for space in spaces)

    def keys_of(stored: StoredPost) -> list[str]:
        written, rows = len(passages_of(stored.post.text)), window.rows_of[stored.text_hash]
        return [window.hashes[row] for position, row in rows.items() if with_pictures or position < written]

    keys = {each.id: keys_of(each) for each in posts}
    known = {post_id: own for post_id, own in keys.items() if own and all(k in first and k in second for k in own)}

    def means(vectors: dict[str, Floats]) -> Floats:
        if not known:
            return np.zeros((0, 0), dtype=np.float32)
        passages = np.array([vectors[key] for own in known.values() for key in own], dtype=np.float32)
        starts = np.cumsum([0, *map(len, known.values())])[:-1]
        return unit(np.add.reduceat(passages, starts))

    return Gists(_numbered(list(known)), means(first), means(second), len(first) == len(second) == len(window.hashes))


def _numbered(ids: Sequence[str]) -> dict[str, int]:
    return {post_id: row for row, post_id in enumerate(ids)}
