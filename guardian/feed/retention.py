"""Other people's posts expire, with all that was worked out from them. So do backups, which hold them too."""

import shutil
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from guardian.clock import Clock
from guardian.feed.judge.survey import Surveyor
from guardian.feed.pictures.judging import PictureJudge
from guardian.home import Home
from guardian.settings import FeedSettings
from guardian.store import Store
from guardian.store.answered import Answered
from guardian.store.expiry import Expiry
from guardian.store.work import Task

BACKUPS_KEPT_FOR = timedelta(days=14)
# More than a server keeps of a timeline. By these ids a sync knows an expired post, and leaves it.
ENTRIES_KEPT = 1000
_EXPIRE_EVERY = timedelta(days=1)
_POSTS_IN_A_STEP = 5000
LEAP = timedelta(days=2)
"""Guardian reads the clock daily while it runs. A longer step is a long sleep, or a wrong clock."""
_END_OF_TIME = datetime(9000, 1, 1, tzinfo=UTC)


def expire_if_due(store: Store, now: datetime) -> None:
    """Leaves the work to the worker."""
    db = store.db
    if _has_passed(_EXPIRE_EVERY, db.moment("clock_read"), now) or _has_passed(
        _EXPIRE_EVERY, db.moment("clock_believed"), _believed(store, now)
    ):
        with db.transaction():
            _read_clock(store, now)
            store.work.add("expire")


def count_due(store: Store, keep_days: int, now: datetime) -> int:
    """How many posts would go if they were kept for so long."""
    return len(Expiry(store.db).due(min(now, _believed(store, now)) - timedelta(days=keep_days)))


def _believed(store: Store, now: datetime) -> datetime:
    """The time as far as it is sure. A leap of the clock counts once the server's dates bear it out."""
    db, servers = store.db, Expiry(store.db).latest_server_time()
    believed = db.moment("clock_believed") or store.posts.last_fetched_before(_END_OF_TIME) or now
    step = now - (db.moment("clock_read") or now)
    known = [believed + step if timedelta() < step <= LEAP else believed, *([servers] if servers else [])]
    return now if any(abs(now - each) <= LEAP for each in known) else max(known)


def _read_clock(store: Store, now: datetime) -> datetime:
    with store.db.transaction():
        believed = _believed(store, now)
        store.db.set_moment("clock_believed", believed)
        store.db.set_moment("clock_read", now)
    return believed


class Retention:
    def __init__(
        self,
        home: Home,
        store: Store,
        surveyor: Surveyor,
        settings: FeedSettings,
        clock: Clock,
        pictures: PictureJudge | None = None,
    ) -> None:
        self._home, self._store, self._surveyor, self._clock, self._pictures = home, store, surveyor, clock, pictures
        self._kept_for, self._expiry = timedelta(days=settings.keep_days), Expiry(store.db)

    def expire(self, tasks: Sequence[Task]) -> Sequence[Task]:
        """A step of it. Each part looks at what is there now, so a crash anywhere loses nothing."""
        store, read = self._store, self._clock.now()
        believed = _read_clock(store, read)
        if believed == read:
            self._expiry.bring_back(read + LEAP, read)
        self._expiry.bring_forward(believed, LEAP)
        now = min(read, believed)
        self._remove_old_backups(now)
        if due := self._expiry.due(now - self._kept_for, _POSTS_IN_A_STEP):
            corrected = store.posts.by_ids(store.corrections.latest_by_post(due))
            self._surveyor.remember(corrected)
            if self._pictures:
                self._pictures.remember(corrected)
            self._expiry.remove(due)
        if len(due) == _POSTS_IN_A_STEP:
            return []
        store.scores.keep_only(self._surveyor.drop_all_but_recent())
        store.sources.drop_old_entries(ENTRIES_KEPT)
        Answered(store.db).drop_old(ENTRIES_KEPT)
        return tasks

    def _remove_old_backups(self, now: datetime) -> None:
        folder = self._home.backups
        made = datetime.fromtimestamp(folder.stat().st_mtime, UTC) if folder.exists() else now
        if now - made > min(BACKUPS_KEPT_FOR, self._kept_for):
            shutil.rmtree(folder)


def _has_passed(span: timedelta, since: datetime | None, now: datetime) -> bool:
    """Also after the clock was put back by as much."""
    return since is None or abs(now - since) >= span
