"""Mentions and direct messages that wait for the user's answer."""

from guardian.clock import Clock
from guardian.feed.mentions import note_on_mentions
from guardian.feed.reader import stored_post
from guardian.feed.verdicts import Verdicts
from guardian.store import Store
from guardian.store.answered import Answered
from policies.ranking import FeedPost


class Unanswered:
    def __init__(self, store: Store, verdicts: Verdicts, clock: Clock) -> None:
        self._store, self._verdicts, self._clock, self._answered = store, verdicts, clock, Answered(store.db)

    def waiting(self) -> list[FeedPost]:
        """Read or not. Direct messages first, then the newest."""
        posts = self._verdicts.of(self._store.posts.by_ids(self._answered.open_ids()))
        return sorted(posts, key=lambda each: each.protection != "direct")

    def is_waiting(self, post_id: str) -> bool:
        return stored_post(self._store, post_id).id in self._answered.open_ids()

    def dismiss(self, post_id: str) -> None:
        """It does nothing to a post that does not wait."""
        stored = stored_post(self._store, post_id)
        if stored.protection in ("direct", "mention"):
            self._answered.dismiss(stored.server, stored.post.status_id)

    def bring_back(self, post_id: str) -> None:
        """Undoes `dismiss`. A post that the user has replied to stays answered."""
        stored = stored_post(self._store, post_id)
        self._answered.bring_back(stored.server, stored.post.status_id)

    def note(self) -> str:
        """Why the list may be wrong, and the fix. Empty if all is well."""
        return note_on_mentions(self._store.db, self._clock.now())
