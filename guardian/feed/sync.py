"""Brings the record level with the user's timelines.

A walk goes down a timeline from its newest entry until it is a page deep into entries that earlier walks saw. Ids are
never compared, so their form doesn't matter, and the overlap finds edits and posts that arrived late. Each page is
saved together with the place to go on from, so an interrupted walk resumes there.
"""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import islice

from connectors.errors import GuardianError, RateLimitedError
from connectors.mastodon.http import RefusedError
from connectors.mastodon.signin import Account
from connectors.mastodon.timeline import LOOKUP_SIZE, PAGE_SIZE, Page, Timelines
from connectors.post import Entry, Post
from guardian.clock import Clock
from guardian.feed.account import Accounts
from guardian.feed.retention import expire_if_due
from guardian.home import Home
from guardian.store import Store
from guardian.store.posts import StoredPost
from guardian.store.sources import Gap, Source

FIRST_SYNC_ENTRIES = 800
_PAGES_PER_SOURCE = 60
_RECHECK_FOR = timedelta(days=3)
_RECHECK_POSTS = 200
_SINGLE_CHECKS = 20
_WORTH_WAITING = timedelta(seconds=5)
_REBUILD_PAUSE_SECONDS = 0.5
_TRIES = 3


@dataclass
class SyncResult:
    fetched: int = 0
    edited: int = 0
    deleted: int = 0
    gaps: list[Gap] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What is unfinished, and why."""


class Syncer:
    def __init__(self, home: Home, store: Store, accounts: Accounts, clock: Clock) -> None:
        self._home, self._store, self._accounts, self._clock = home, store, accounts, clock

    def sync(self) -> SyncResult:
        db = self._store.db
        with self._home.lock("sync"):
            one_pass = _Pass(self._store, self._accounts.required(), self._accounts.timelines(), self._clock)
            db.set_moment("sync_tried_at", self._clock.now())
            expire_if_due(self._store, self._clock.now())  # For those who never run the schedule.
            try:
                result = one_pass.run()
            except GuardianError as error:
                db.set_state("sync_problem", str(error))
                raise
            db.set_state("sync_problem", " ".join(result.notes) or None)
            self._accounts.learn_about_server()
            db.set_moment("synced_at", self._clock.now())
            return result


class _Pass:
    def __init__(self, store: Store, account: Account, timelines: Timelines, clock: Clock) -> None:
        self._store, self._account, self._timelines, self._clock = store, account, timelines, clock
        self._began = clock.now()
        self._result = SyncResult()

    def run(self) -> SyncResult:
        if until := self._store.db.moment("wait_until"):
            self._wait(until)
        for source in self._store.sources.all():
            try:
                # An interrupted walk is finished first. What has arrived since needs one of its own.
                if source.resume_before is None or self._walk(source.id, resumed=True):
                    self._walk(source.id, resumed=False)
            except GuardianError as error:
                if source.kind == "home" or isinstance(error, RateLimitedError):
                    raise
                self._result.notes.append(f"{source.title} was skipped: {error}")
        try:
            self._check_recent_posts()
        except GuardianError as error:
            if isinstance(error, RateLimitedError):
                self._store.db.set_moment("wait_until", error.until)
            self._result.notes.append(f"Older posts were not checked for edits: {error}")
        return self._result

    def _walk(self, source_id: str, *, resumed: bool) -> bool:
        """Whether it got to the end."""
        for _ in range(_PAGES_PER_SOURCE):
            source = self._store.sources.get(source_id)
            if source is None:
                return False
            page = self._whole_page(source)
            if page.partial:
                self._result.notes.append(f"The server is still rebuilding {source.title}. The next sync goes on.")
                return False
            if page.unreadable:
                self._result.notes.append(f"{page.unreadable} entries in {source.title} had no id and were left out.")
            with self._store.db.transaction():
                if self._save_page(source_id, page, resumed=resumed):
                    return True
        self._result.notes.append("There is more to fetch. The next sync goes on.")
        return False

    def _whole_page(self, source: Source) -> Page:
        for _ in range(_TRIES):
            page = self._page(source)
            if not page.partial:
                break
            self._save(page.entries, self._store.sources.seen_among(source, page.entries))
            time.sleep(_REBUILD_PAUSE_SECONDS)
        return page

    def _page(self, source: Source, tries: int = _TRIES) -> Page:
        try:
            return self._timelines.page(source.kind, source.key, source.resume_before)
        except RateLimitedError as error:
            self._store.db.set_moment("wait_until", error.until)
            if tries == 1:
                raise
            self._wait(error.until)
            return self._page(source, tries - 1)

    def _wait(self, until: datetime) -> None:
        if until - self._clock.now() > _WORTH_WAITING:
            raise RateLimitedError(server=self._account.server, until=until)
        time.sleep(max(0.0, (until - self._clock.now()).total_seconds()))

    def _save_page(self, source_id: str, page: Page, *, resumed: bool) -> bool:
        """Whether the walk ends here."""
        sources = self._store.sources
        source = sources.get(source_id)
        if source is None:
            return True
        entries, first = page.entries, source.walked_at is None
        if first:
            entries = entries[: FIRST_SYNC_ENTRIES - sources.taken_in_walk(source)]
        self._save(entries, sources.seen_among(source, entries))
        overlap = sources.save_page(source, [entry.id for entry in entries], page.older)
        taken = sources.taken_in_walk(source)
        if page.older and overlap < PAGE_SIZE and not (first and taken >= FIRST_SYNC_ENTRIES):
            return False
        # A timeline of less than a page has not overflowed: its earlier entries were deleted or unfollowed.
        may_be_full = resumed or taken >= PAGE_SIZE
        should_overlap = sources.has_earlier_entries(source) or taken >= FIRST_SYNC_ENTRIES
        if source.walked_at and may_be_full and should_overlap and not overlap:
            gap = Gap(source.title, after=source.walked_at, before=self._clock.now())
            sources.add_gap(gap, self._clock.now())
            self._result.gaps.append(gap)
        sources.end_walk(source, self._clock.now())
        return True

    def _save(self, entries: Sequence[Entry], seen: Collection[str]) -> None:
        """An entry that was seen before only updates its post. If that has expired, it stays away."""
        with self._store.db.transaction():
            stored = self._store.posts.by_status_ids(self._account.server, (each.post.status_id for each in entries))
            kept = {each.post.status_id for each in stored}
            wanted = [each for each in entries if each.id not in seen or each.post.status_id in kept]
            added, edited = self._store.posts.save(wanted, self._account, self._clock.local())
            if added or edited:
                self._store.judge_again()
        self._result.fetched += added
        self._result.edited += edited

    def _check_recent_posts(self) -> None:
        """A timeline shows neither an edit nor a deletion below the overlap."""
        due = self._store.posts.to_check_again(
            self._account.server, since=self._began - _RECHECK_FOR, seen_before=self._began, limit=_RECHECK_POSTS
        )
        missing = (
            stored
            for start in range(0, len(due), LOOKUP_SIZE)
            for stored in self._look_up(due[start : start + LOOKUP_SIZE])
        )
        for stored in islice(missing, _SINGLE_CHECKS):
            self._store.posts.mark_checked(stored.id, self._clock.now())
            try:
                post = self._timelines.post(stored.post.status_id)
            except RefusedError:
                continue
            if post is None:
                self._store.posts.delete(stored.id)
                self._result.deleted += 1
            elif post.status_id == stored.post.status_id:
                self._update([post])

    def _look_up(self, batch: Sequence[StoredPost]) -> list[StoredPost]:
        """Saves the posts that come back, and gives the rest."""
        found = {post.status_id: post for post in self._timelines.lookup([each.post.status_id for each in batch])}
        self._update(list(found.values()))
        return [each for each in batch if each.post.status_id not in found]

    def _update(self, posts: Sequence[Post]) -> None:
        self._save([Entry(post.status_id, post) for post in posts], seen={post.status_id for post in posts})
