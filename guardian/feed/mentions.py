"""The part of a sync that takes in mentions from notifications, and finds the user's replies to them.

A fault here is no fault of the sync. It leaves a note for the briefing, and the next sync tries again.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from time import monotonic

from pydantic import TypeAdapter, ValidationError

from connectors.errors import GuardianError, NotFoundError, RateLimitedError, UnavailableError, told_in
from connectors.mastodon.http import Api, RefusedError, TokenRejectedError
from connectors.mastodon.mentions import mentions_page, own_page
from connectors.mastodon.signin import Account
from connectors.mastodon.timeline import PAGE_SIZE, Page
from connectors.post import Entry
from guardian.clock import Clock
from guardian.feed.intake import Intake
from guardian.store import Store
from guardian.store.answered import Answered
from guardian.store.database import Database

FIRST_SYNC_REACH = timedelta(days=14)
_MENTION_PAGES, _OWN_PAGES = 5, 10
_SECONDS = 60
_CLOCKS_MAY_DIFFER = timedelta(days=1)
_CUT_TOLD_FOR = timedelta(days=2)
_NOTE, _CUT_AT, _MENTIONS, _OWN = "mentions_note", "mentions_cut_at", "mentions_read", "replies_read"
_ONLY_HOME = "so only mentions in your timelines are here"
_NO_REPLIES = "Replies that you made in other apps may not clear a message here"


@dataclass(frozen=True)
class _Read:
    """How much of a list has been read."""

    latest: tuple[str, ...]
    """The ids on its first page. A walk that meets one has caught up."""
    back_to: datetime


_READ = TypeAdapter(_Read)


def note_on_mentions(db: Database, now: datetime) -> str:
    cut_at = db.moment(_CUT_AT)
    was_cut = cut_at and abs(now - cut_at) < _CUT_TOLD_FOR
    cut = "More mentions came than Guardian reads at once. See your Mastodon app for the earlier ones."
    return " ".join(filter(None, [db.state(_NOTE), cut if was_cut else ""]))


def start_mentions_over(db: Database) -> None:
    """For another account, whose replies cannot answer what the last one was sent."""
    Answered(db).dismiss_all()
    for key in (_NOTE, _CUT_AT, _MENTIONS, _OWN):
        db.set_state(key, None)


class MentionSync:
    def __init__(self, store: Store, account: Account, api: Api, clock: Clock) -> None:
        self._store, self._account, self._api, self._clock = store, account, api, clock
        self._intake, self._answered = Intake(store, account), Answered(store.db)
        self._notes = list[str]()
        self.fetched = self.edited = 0

    def run(self) -> None:
        server = self._account.server
        with self._noting(
            "New mentions may be missing",
            not_allowed=f"Your sign-in does not let Guardian read notifications (read:notifications), {_ONLY_HOME}. "
            f"Sign in again, in Settings or with `guardian login {server}`.",
            not_offered=f"Your server offers no notifications, {_ONLY_HOME}. See its own site for strangers' mentions.",
        ):
            self._read_mentions()
        self._answered.extend_up_threads()
        by_hand = f"{_NO_REPLIES}: your server will not list your posts. Mark it as answered."
        with self._noting(_NO_REPLIES, not_allowed=by_hand, not_offered=by_hand):
            self._read_replies()
        self._answered.extend_up_threads()
        self._store.db.set_state(_NOTE, " ".join(self._notes) or None)

    @contextmanager
    def _noting(self, upshot: str, *, not_allowed: str, not_offered: str) -> Iterator[None]:
        try:
            yield
        except TokenRejectedError:
            self._notes.append(not_allowed)
        except GuardianError as error:
            if isinstance(error, RateLimitedError):
                self._store.db.set_moment("wait_until", error.until)
            lacking = isinstance(error, NotFoundError) or (isinstance(error, RefusedError) and error.code >= 400)
            why = str(told_in(self._clock.zone, error))
            told = any(why in note for note in self._notes)
            self._notes.append(not_offered if lacking else f"{upshot}." if told else f"{upshot}: {why}")

    def _read_mentions(self) -> None:
        """The first sync sets how far back any goes, so a long absence loses none."""
        now, read = self._clock.now(), self._recorded(_MENTIONS)
        wanted = _Read(read.latest if read else (), min(read.back_to if read else now, now - FIRST_SYNC_REACH))
        pages = partial(mentions_page, self._api, self._account.id)
        if not self._walk(_MENTIONS, wanted, pages, _MENTION_PAGES, partial(self._take_in, wanted.back_to)):
            self._store.db.set_moment(_CUT_AT, now)

    def _take_in(self, back_to: datetime, entries: Sequence[Entry]) -> None:
        with self._store.db.transaction():
            gone = self._answered.gone_among(self._account.server, (each.post.status_id for each in entries))
            wanted = [
                replace(each, at=each.post.created_at or each.at)
                for each in entries
                if each.post.status_id not in gone and not _is_before(each, back_to)
            ]
            # As at home: a filter that is only for public timelines must not hide a message.
            added, edited = self._intake.save(wanted, self._clock.now(), at_home=True)
        self.fetched += added
        self.edited += edited

    def _read_replies(self) -> None:
        """Back to the oldest post that waits. The user's own posts are only looked at, and not stored."""
        waiting = self._store.posts.by_ids(self._answered.open_ids())
        if not waiting:
            return
        read, back_to = self._recorded(_OWN), min(each.feed_at for each in waiting) - _CLOCKS_MAY_DIFFER
        wanted = _Read(read.latest if read and read.back_to <= back_to else (), back_to)
        self._walk(_OWN, wanted, partial(own_page, self._api, self._account.id), _OWN_PAGES, self._note_replies)

    def _note_replies(self, entries: Sequence[Entry]) -> None:
        own = [each.post for each in entries if each.post.author_id == self._account.id]
        self._answered.note_replies(self._account.server, (each.reply_to for each in own if each.reply_to))

    def _walk(
        self,
        key: str,
        wanted: _Read,
        page_before: Callable[[str | None], Page],
        most_pages: int,
        take: Callable[[Sequence[Entry]], None],
    ) -> bool:
        """Whether it got to the end. It is recorded last, so a walk that fails is made again whole."""
        if until := self._store.sources.wait_until(self._clock.now()):
            raise RateLimitedError(server=self._account.server, until=until)
        ids, before, deadline, ended = list[str](), None, monotonic() + _SECONDS, False
        for _ in range(most_pages):
            if monotonic() > deadline:
                raise UnavailableError(cause=f"{self._account.server} is slow.", fix="The next sync tries again.")
            page = page_before(before)
            take(page.entries)
            ids += [each.id for each in page.entries]
            caught_up = any(each.id in wanted.latest for each in page.entries)
            far_enough = any(_is_before(each, wanted.back_to) for each in page.entries[-1:])
            if ended := (before := page.older) is None or caught_up or far_enough:
                break
        self._store.db.set_state(key, _READ.dump_json(replace(wanted, latest=tuple(ids[:PAGE_SIZE]))).decode())
        return ended

    def _recorded(self, key: str) -> _Read | None:
        with suppress(ValidationError):
            return _READ.validate_json(self._store.db.state(key) or "")
        return None


def _is_before(entry: Entry, moment: datetime) -> bool:
    return entry.at is not None and entry.at < moment
