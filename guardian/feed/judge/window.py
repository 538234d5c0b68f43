"""The recent posts that the judge works on, as passages."""

from collections.abc import Sequence
from dataclasses import dataclass

from guardian.feed.judge.passages import for_models, is_only_a_caption, passages_in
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
                for position, text in enumerate(for_models(passage) for passage, _ in passages_in(each.post))
                if any(map(str.isalpha, text))
            }
            for each in posts
        }
        return cls(list(rows), list(map(text_hash, rows)), rows_of)

    def telling_rows(self, stored: StoredPost) -> list[int]:
        """Those that a correction of the post can be about."""
        first = int(is_only_a_caption(stored.post))
        return [row for position, row in self.rows_of[stored.text_hash].items() if position >= first]
