"""The recent posts that the judge works on, as passages."""

from collections.abc import Sequence
from dataclasses import dataclass

from guardian.feed.judge.passages import for_models, passages_of
from guardian.store.posts import StoredPost, text_hash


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
