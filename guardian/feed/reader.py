"""The feed, a page at a time."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Literal

from connectors.errors import InputError, NotFoundError
from guardian.clock import Clock
from guardian.feed.effects import Effects
from guardian.feed.place import Place, PlaceKeeper
from guardian.feed.verdicts import Verdicts
from guardian.settings import FeedSettings
from guardian.store import Store
from guardian.store.database import row_id
from guardian.store.edition import Edition
from guardian.store.posts import StoredPost
from policies.ranking import FeedPost, Thread, rank, with_folded, within_budget
from policies.verdicts import Case, Verdict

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
    days: dict[str, date] = field(default_factory=dict)
    """For a ranked page, the day of each post by its id."""
    last_id: int = 0
    """The latest arrival that a ranked page and those after it cover."""


class FeedReader:
    def __init__(self, store: Store, verdicts: Verdicts, settings: FeedSettings, clock: Clock) -> None:
        self._store, self._verdicts, self._settings, self._clock = store, verdicts, settings, clock
        self.place = PlaceKeeper(store, clock)
        self.effects = Effects(store, verdicts, clock)
        self._edition, self._remembered = Edition(store.db), lru_cache(maxsize=2)(self._in_order)
        self._last_ranked: tuple[object, list[Thread]] = None, []

    def page(self, show: Show, limit: int, cursor: str | None = None) -> FeedPage:
        return self._kept(limit, cursor) if show == "kept" else self._by_time(show, limit, cursor)

    def catch_up(self, limit: int, cursor: str | None = None, *, resume: bool = False) -> FeedPage:
        """What the user has not marked as read, with folded posts in their turn. `resume` starts where they stopped."""
        place = self.place.get()
        start = self._store.posts.get(place.stopped_at) if resume and place.stopped_at and not cursor else None
        return self._kept(limit, cursor, place, start)

    def search(self, query: str, limit: int, offset: int = 0) -> list[FeedPost]:
        """Folded posts too."""
        return self._verdicts.of(self._store.posts.search(query, limit, offset))

    def post(self, post_id: str) -> FeedPost:
        return self._verdicts.of([self._stored(post_id)])[0]

    def as_decided(self, verdicts: Mapping[str, Verdict]) -> list[FeedPost]:
        return self._verdicts.as_decided(verdicts)

    def case(self, post_id: str) -> Case:
        return self._verdicts.cases([self._stored(post_id)])[0]

    def of_day(self, day: date) -> list[FeedPost]:
        """Newest first. A post belongs to the day on which it was fetched."""
        return self._verdicts.of(self._store.posts.of_day(day, self._clock.zone))

    def ranked(self, day: date, posts: list[FeedPost]) -> list[Thread]:
        kept, end = [each for each in posts if each.verdict.action != "fold"], self._clock.span(day)[1]
        counts = self._store.posts.counts_by_author({each.handle for each in kept}, end - _RARE_POSTER_DAYS, end)
        rare = {handle for handle, count in counts.items() if count == 1}
        given, threads = self._last_ranked
        if given != (kept, rare):  # Most changes to the record change no verdict.
            threads = rank(kept, rare_posters=rare, per_author=self._settings.per_author)
            self._last_ranked = (kept, rare), threads
        return threads

    def _stored(self, post_id: str) -> StoredPost:
        if stored := self._store.posts.get(post_id):
            return stored
        raise NotFoundError(cause="No post has that id.", fix="See the ids with `guardian feed --show all`.")

    def _kept(
        self, limit: int, cursor: str | None, place: Place | None = None, start: StoredPost | None = None
    ) -> FeedPage:
        # Posts that arrive while the user pages would shift the ranks, so the cursor names the last that counts.
        first_day = self._clock.local(start.fetched_at).date() if start else self._day_before(None)
        day, offset, last_id = _day_cursor(cursor) if cursor else (first_day, 0, self._store.posts.last_id())
        page, last_day = FeedPage(last_id=last_id), self.place.first_unread_day(place) if place else date.min
        # A day's order changes only with the record, and with which values apply at this hour.
        grounds = self._edition.number(), *(each.applies_at(self._clock.local()) for each in self._store.values.all())
        while day and day >= last_day and len(page.items) < limit:
            posts, left_out = self._remembered(day, last_id, place, grounds)
            if left_out:
                page.notices.append(
                    f"Your reading budget of {self._settings.daily_budget} a day left out {left_out} on {day}. "
                    "They are all under “all”."
                )
            if start:
                offset, start = _position(start.id, posts), None
            taken = posts[offset : offset + limit - len(page.items)]
            page.items += taken
            page.days |= {each.id: day for each in taken}
            offset += len(taken)
            if offset >= len(posts):
                day, offset = self._day_before(day), 0
        page.next = f"{day}_{offset}_{last_id}" if day and day >= last_day else None
        return page

    def _in_order(self, day: date, last_id: int, place: Place | None, _grounds: object) -> tuple[list[FeedPost], int]:
        """A day's posts, and how many threads the budget left out."""
        arrived = [
            each for each in self._store.posts.fetched_between(*self._clock.span(day)) if int(each.id) <= last_id
        ]
        posts = self._verdicts.of(arrived)
        # The cap and the budget are for the whole day, so marking posts as read does not start them afresh.
        threads, budget = self.ranked(day, posts), self._settings.daily_budget
        shown = within_budget(threads, budget) if budget else threads
        left_out = len(threads) - len(shown)
        if place:
            unread = {each.id for each in arrived if not place.has_read(each)}
            shown = [thread for thread in with_folded(shown, posts) if any(each.id in unread for each in thread)]
        return [each for thread in shown for each in thread], left_out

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


def _position(post_id: str, posts: list[FeedPost]) -> int:
    return next((index for index, each in enumerate(posts) if each.id == post_id), 0)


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
