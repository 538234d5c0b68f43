"""The feed, a page at a time."""

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Literal

from connectors.errors import InputError, NotFoundError
from guardian.clock import Clock
from guardian.feed.verdicts import Verdicts
from guardian.settings import FeedSettings
from guardian.store import Store
from guardian.store.database import row_id
from guardian.store.posts import StoredPost
from policies.ranking import FeedPost, Thread, rank, within_budget
from policies.verdicts import Case

Show = Literal["kept", "folded", "all"]
_RARE_POSTER_DAYS = timedelta(days=14)
_SCAN_BATCH = 400


class BadCursorError(InputError):
    def __init__(self) -> None:
        super().__init__(cause="That cursor is not from this list.", fix="Pass the `next` of the page before, or none.")


@dataclass
class FeedPage:
    items: list[FeedPost] = field(default_factory=list)
    next: str | None = None
    notices: list[str] = field(default_factory=list)
    """Says so when the reading budget has left posts out."""


class FeedReader:
    def __init__(self, store: Store, verdicts: Verdicts, settings: FeedSettings, clock: Clock) -> None:
        self._store, self._verdicts, self._settings, self._clock = store, verdicts, settings, clock

    def page(self, show: Show, limit: int, cursor: str | None = None) -> FeedPage:
        return self._kept(limit, cursor) if show == "kept" else self._by_time(show, limit, cursor)

    def post(self, post_id: str) -> FeedPost:
        return self._verdicts.of([self._stored(post_id)])[0]

    def case(self, post_id: str) -> Case:
        return self._verdicts.cases([self._stored(post_id)])[0]

    def of_day(self, day: date) -> list[FeedPost]:
        """Newest first. A post belongs to the day on which it was fetched."""
        return self._verdicts.of(self._store.posts.fetched_between(*self._clock.span(day)))

    def ranked(self, day: date, posts: list[FeedPost]) -> list[Thread]:
        kept, end = [each for each in posts if each.verdict.action != "fold"], self._clock.span(day)[1]
        counts = self._store.posts.counts_by_author({each.handle for each in kept}, end - _RARE_POSTER_DAYS, end)
        rare = {handle for handle, count in counts.items() if count == 1}
        return rank(kept, rare_posters=rare, per_author=self._settings.per_author)

    def _stored(self, post_id: str) -> StoredPost:
        if stored := self._store.posts.get(post_id):
            return stored
        raise NotFoundError(cause="No post has that id.", fix="See the ids with `guardian feed --show all`.")

    def _kept(self, limit: int, cursor: str | None) -> FeedPage:
        # Posts that arrive while the user pages would shift the ranks, so the cursor names the last that counts.
        day, offset, last_id = (
            _day_cursor(cursor) if cursor else (self._day_before(None), 0, self._store.posts.last_id())
        )
        page = FeedPage()
        while day and len(page.items) < limit:
            threads = self.ranked(day, [each for each in self.of_day(day) if int(each.id) <= last_id])
            budget = self._settings.daily_budget
            shown = within_budget(threads, budget) if budget else threads
            if len(shown) < len(threads):
                page.notices.append(
                    f"Your reading budget of {budget} a day left out {len(threads) - len(shown)} on {day}. "
                    "They are all under “all”."
                )
            posts = [each for thread in shown for each in thread]
            taken = posts[offset : offset + limit - len(page.items)]
            page.items += taken
            offset += len(taken)
            if offset >= len(posts):
                day, offset = self._day_before(day), 0
        page.next = f"{day}_{offset}_{last_id}" if day else None
        return page

    def _day_before(self, day: date | None) -> date | None:
        """The latest earlier day that has posts."""
        fetched = self._store.posts.last_fetched_before(self._clock.span(day or date(9000, 1, 1))[0])
        return self._clock.local(fetched).date() if fetched else None

    def _by_time(self, show: Show, limit: int, cursor: str | None) -> FeedPage:
        below, page = _time_cursor(cursor) if cursor else None, FeedPage()
        while batch := self._store.posts.newest(limit + 1 if show == "all" else _SCAN_BATCH, below):
            for stored, judged in zip(batch, self._verdicts.of(batch), strict=True):
                if show == "all" or judged.verdict.action == "fold":
                    if below and len(page.items) == limit:
                        page.next = f"{below[0]:%Y%m%dT%H%M%S.%fZ}_{below[1]}"
                        return page
                    page.items.append(judged)
                below = stored.feed_at, int(stored.id)
        return page


def _day_cursor(cursor: str) -> tuple[date, int, int]:
    try:
        day, offset, last_id = cursor.split("_")
        if not "1970" < day < "9000":
            raise BadCursorError
        return date.fromisoformat(day), row_id(offset), row_id(last_id)
    except ValueError:
        raise BadCursorError from None


def _time_cursor(cursor: str) -> tuple[datetime, int]:
    try:
        moment, post_id = cursor.split("_")
        return datetime.strptime(moment.removesuffix("Z") + "+0000", "%Y%m%dT%H%M%S.%f%z"), row_id(post_id)
    except ValueError:
        raise BadCursorError from None
