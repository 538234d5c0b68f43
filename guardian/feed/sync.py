"""Brings the record level with the user's timelines.

A walk goes down a timeline from its newest entry until it is a page deep into entries that earlier walks saw. Ids are
never compared, so their form doesn't matter, and the overlap finds edits and posts that arrived late. Each page is
saved together with the place to go on from, so an interrupted walk resumes there.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from connectors.errors import GuardianError, RateLimitedError, told_in
from connectors.mastodon.timeline import PAGE_SIZE, Page
from connectors.post import Entry
from guardian.clock import Clock
from guardian.feed.account import Accounts
from guardian.feed.intake import Intake
from guardian.feed.mentions import MentionSync
from guardian.feed.mutes import follow_mutes
from guardian.feed.recheck import Recheck
from guardian.feed.retention import expire_if_due
from guardian.feed.sources import add_exclusive_lists
from guardian.home import Home
from guardian.store import Store
from guardian.store.sources import Gap, Source

FIRST_SYNC_ENTRIES = 800
_PAGES_PER_SOURCE = 60
_SECONDS_PER_SOURCE = 120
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
            one_pass = _Pass(self._store, self._accounts, self._clock)
            db.set_moment("sync_tried_at", self._clock.now())
            expire_if_due(self._store, self._clock.now())  # For those who never run the schedule.
            try:
                result = one_pass.run()
            except GuardianError as error:
                told = told_in(self._clock.zone, error)
                db.set_state("sync_problem", str(told))
                if isinstance(error, RateLimitedError):
                    db.set_moment("wait_until", error.until)
                raise told from None
            db.set_state("sync_problem", " ".join(result.notes) or None)
            self._accounts.learn_about_server()
            db.set_moment("synced_at", self._clock.now())
            return result


class _Pass:
    def __init__(self, store: Store, accounts: Accounts, clock: Clock) -> None:
        self._store, self._clock, self._account = store, clock, accounts.required()
        self._timelines, self._api = accounts.timelines(), accounts.api()
        self._intake, self._result = Intake(store, self._account), SyncResult()

    def run(self) -> SyncResult:
        """Home comes first. Only a fault there, or a wait that holds up a source, fails the sync."""
        store, began = self._store, self._clock.now()
        self._wait_if_told()
        for home in store.sources.all()[:1]:
            self._read(home)
        if self._api:
            with self._noting("Your mutes, blocks, filters and lists were not all read"):
                follow_mutes(self._api, self._intake, store.db, began)
                add_exclusive_lists(store, self._api)
        for source in store.sources.all()[1:]:
            self._wait_if_told()
            with self._noting(f"{source.title} was skipped"):
                self._read(source)
        if self._api:
            mentions = MentionSync(store, self._account, self._api, self._clock)
            mentions.run()
            self._result.fetched += mentions.fetched
            self._result.edited += mentions.edited
        recheck = Recheck(store, self._account, self._timelines, self._clock)
        with self._noting("Older posts were not checked for edits"):
            if not store.sources.wait_until(self._clock.now()):
                recheck.run(began)
        self._result.edited += recheck.edited
        self._result.deleted += recheck.deleted
        return self._result

    @contextmanager
    def _noting(self, left_undone: str) -> Iterator[None]:
        """One fault is told once, however much it holds up."""
        try:
            yield
        except GuardianError as error:
            if isinstance(error, RateLimitedError):
                self._store.db.set_moment("wait_until", error.until)
            why = str(told_in(self._clock.zone, error))
            told = any(why in note for note in self._result.notes)
            self._result.notes.append(f"{left_undone}." if told else f"{left_undone}: {why}")

    def _read(self, source: Source) -> None:
        """An interrupted walk is finished first. What has arrived since needs one of its own."""
        if source.resume_before is None or self._walk(source.id, resumed=True):
            self._walk(source.id, resumed=False)

    def _walk(self, source_id: str, *, resumed: bool) -> bool:
        """Whether it got to the end."""
        deadline = time.monotonic() + _SECONDS_PER_SOURCE
        for _ in range(_PAGES_PER_SOURCE):
            if time.monotonic() > deadline:
                break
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
            self._save(source, page.entries)
            time.sleep(_REBUILD_PAUSE_SECONDS)
        return page

    def _page(self, source: Source, tries: int = _TRIES) -> Page:
        try:
            return self._timelines.page(source.kind, source.key, source.resume_before)
        except RateLimitedError as error:
            if tries == 1:
                raise
            self._wait(error.until)
            return self._page(source, tries - 1)

    def _wait_if_told(self) -> None:
        if until := self._store.sources.wait_until(self._clock.now()):
            self._wait(until)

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
        self._save(source, entries)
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

    def _save(self, source: Source, entries: Sequence[Entry]) -> None:
        """An entry that was seen before only updates its post. If that has expired, it stays away."""
        with self._store.db.transaction():
            seen = self._store.sources.seen_among(source, entries)
            kept = self._intake.held.stored_among(each.post.status_id for each in entries)
            wanted = [each for each in entries if each.id not in seen or each.post.status_id in kept]
            added, edited = self._intake.save(wanted, self._clock.now(), at_home=source.kind != "hashtag")
        self._result.fetched += added
        self._result.edited += edited
