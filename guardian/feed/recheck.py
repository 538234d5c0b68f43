"""Looks at stored posts again, because a walk shows neither an edit nor a deletion below its overlap."""

import time
from collections.abc import Sequence
from datetime import datetime

from connectors.mastodon.http import RefusedError
from connectors.mastodon.signin import Account
from connectors.mastodon.timeline import LOOKUP_SIZE, PAGE_SIZE, Timelines
from connectors.post import Entry, Post
from guardian.clock import Clock
from guardian.feed.intake import Intake
from guardian.store import Store
from guardian.store.checks import Checks

_POSTS = 200
_SINGLE_CHECKS = 30
_SECONDS = 60


class Recheck:
    def __init__(self, store: Store, account: Account, timelines: Timelines, clock: Clock) -> None:
        self._store, self._account, self._timelines, self._clock = store, account, timelines, clock
        self._intake, self._checks = Intake(store, account), Checks(store.db, account.server)
        self._deadline = time.monotonic() + _SECONDS
        self.edited = self.deleted = 0

    def run(self, since: datetime) -> None:
        """Passes over the posts that were read `since`. Those that do not come back in bulk are asked for singly."""
        due = self._checks.due(since, self._clock.now(), _POSTS)
        found = self._look_up(due[:LOOKUP_SIZE])
        if found:
            for start in range(LOOKUP_SIZE, len(due), LOOKUP_SIZE):
                found |= self._look_up(due[start : start + LOOKUP_SIZE])
        elif len(due) > _SINGLE_CHECKS:  # The server has no such route, or names its parameter otherwise.
            found = self._reread_home()
            due = self._checks.due(since, self._clock.now(), _POSTS)
        for status_id in [each for each in due if each not in found][:_SINGLE_CHECKS]:
            if self._has_time():
                self._check(status_id)

    def _has_time(self) -> bool:
        return time.monotonic() < self._deadline

    def _look_up(self, status_ids: Sequence[str]) -> set[str]:
        return self._update(self._timelines.lookup(status_ids)) if status_ids and self._has_time() else set()

    def _reread_home(self) -> set[str]:
        found: set[str] = set()
        before = None
        for _ in range(_POSTS // PAGE_SIZE):
            page = self._timelines.page("home", "", before)
            found |= self._update([each.post for each in page.entries])
            if (before := page.older) is None or not self._has_time():
                break
        return found

    def _check(self, status_id: str) -> None:
        self._checks.mark([status_id], self._clock.now())
        try:
            post = self._timelines.post(status_id)
        except RefusedError:
            return
        if post is None:
            with self._store.db.transaction():
                self._store.posts.delete(*(each.id for each in self._intake.held.among([status_id])))
                self._store.judge_again()
            self.deleted += 1
        elif post.status_id == status_id:
            self._update([post])

    def _update(self, posts: Sequence[Post]) -> set[str]:
        """Those that are stored, whose ids it gives."""
        with self._store.db.transaction():
            kept = self._intake.held.stored_among(post.status_id for post in posts)
            entries = [Entry(post.status_id, post) for post in posts if post.status_id in kept]
            self.edited += self._intake.save(entries, self._clock.now(), at_home=False)[1]
        return kept
