"""Posts saved for later. The server is not told, and no verdict depends on it."""

from guardian.feed.reader import stored_post
from guardian.feed.verdicts import Verdicts
from guardian.store import Store
from guardian.store.saved import SavedRows
from policies.ranking import FeedPost


class Saved:
    def __init__(self, store: Store, verdicts: Verdicts) -> None:
        self._store, self._verdicts, self._rows = store, verdicts, SavedRows(store.db)

    def all(self) -> list[FeedPost]:
        """The latest saved first. Folded ones too."""
        ids = self._rows.latest_first()
        posts = {each.id: each for each in self._verdicts.of(self._store.posts.by_ids(ids))}
        return [posts[each] for each in ids if each in posts]

    def ids(self) -> set[str]:
        return set(self._rows.latest_first())

    def save(self, post_id: str) -> None:
        """One that is saved already keeps its place."""
        self._rows.add(stored_post(self._store, post_id).id)

    def remove(self, post_id: str) -> None:
        self._rows.remove(stored_post(self._store, post_id).id)
