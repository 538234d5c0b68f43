"""Finds stored posts, folded ones too: by their words, by what they are about, and by who wrote them."""

from collections.abc import Collection, Sequence

from guardian.feed.offered import BadCursorError, Offered
from guardian.feed.reader import FeedPage
from guardian.feed.relevance import Relevance
from guardian.feed.verdicts import Verdicts
from guardian.store import Store
from guardian.store.database import row_id
from guardian.store.marks import UNREAD_SORTED
from guardian.store.people import known_people
from guardian.store.posts import StoredPost, handle_of
from guardian.understanding.wishes.lookups import people_called
from policies.ranking import FeedPost

_LOOKED_AT = UNREAD_SORTED
"""Older posts have no vectors."""
_BY_MEANING = "m"
"""Opens a cursor that is past the posts with the words."""


class FeedSearch:
    def __init__(self, store: Store, verdicts: Verdicts, relevance: Relevance) -> None:
        self._store, self._verdicts, self._relevance = store, verdicts, relevance

    def page(self, query: str, limit: int, cursor: str | None = None) -> FeedPage:
        """Posts with the words, the latest to arrive first; then the others that are about it, the closest first.

        Closeness shifts as posts arrive, so there the cursor holds the posts that were given.
        """
        cursor, worded, given = cursor or "", list[StoredPost](), Offered()
        if cursor.startswith(_BY_MEANING):
            given = Offered.from_cursor(cursor.removeprefix(_BY_MEANING))
        elif cursor and not row_id(cursor):
            raise BadCursorError
        else:
            worded = self._store.posts.search(query, limit + 1, row_id(cursor))
            if worded[limit:]:
                return FeedPage(self._verdicts.of(worded[:limit]), worded[limit - 1].id)
        with_words = {each.id for each in self._store.posts.search(query, _LOOKED_AT)}
        about = self._relevance.about(query, self._recent(), with_words)
        others, room = [each for each in about if each.id not in given], limit - len(worded)
        following = _BY_MEANING + given.including(each.id for each in others[:room]).cursor
        return FeedPage(self._verdicts.of([*worded, *others[:room]]), following if others[room:] else None)

    def with_words(self, query: str) -> list[FeedPost]:
        return self._verdicts.of(self._store.posts.search(query, _LOOKED_AT))

    def about(self, subject: str, among: Collection[str] | None = None) -> list[FeedPost]:
        """Whether or not they have its words."""
        recent = self._recent()
        others = () if among is None else {each.id for each in recent}.difference(among)
        return self._verdicts.of(self._relevance.about(subject, recent, others))

    def people(self, name: str) -> list[str]:
        """The handles of those with that handle, display name or first name."""
        known = known_people(self._store.db, self._store.sources.followed())
        typed = name.lower().removeprefix("@")
        if "@" in typed:
            return [each.handle for each in known if each.handle == typed]
        return [each.handle for each in people_called(name, known)]

    def written_by(self, handles: Sequence[str]) -> list[FeedPost]:
        """Newest first."""
        return self._verdicts.of(self._store.posts.by_handles(handles, _LOOKED_AT))

    def boosted_by(self, handles: Sequence[str]) -> list[FeedPost]:
        return self._verdicts.of(
            [each for each in self._recent() if any(handle_of(by, each.server) in handles for by in each.boosted_by)]
        )

    def _recent(self) -> list[StoredPost]:
        return self._store.posts.newest(_LOOKED_AT)
