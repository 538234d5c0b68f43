"""The feed, a page at a time."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import lru_cache
from itertools import chain
from typing import Literal, NamedTuple

from connectors.errors import NotFoundError
from guardian.clock import Clock
from guardian.feed.effects import Effects
from guardian.feed.judge.survey import CORRECTIONS_KEPT_IN_VIEW
from guardian.feed.offered import BadCursorError, Offered
from guardian.feed.place import Place, PlaceKeeper
from guardian.feed.values import is_judging
from guardian.feed.verdicts import Verdicts
from guardian.limits import MAX_PAGE
from guardian.settings import FeedSettings
from guardian.store import Store
from guardian.store.database import row_id
from guardian.store.edition import Edition
from guardian.store.marks import Marks
from guardian.store.posts import StoredPost
from policies.ranking import FeedPost, Thread, ids_in, rank, still_to_offer, with_folded, within_budget
from policies.verdicts import Case, Verdict
from policies.words import counted

Show = Literal["unread", "kept", "folded", "all"]
_RARE_POSTER_DAYS = timedelta(days=14)
_SCAN_BATCH = 400


@dataclass
class FeedPage:
    items: list[FeedPost] = field(default_factory=list)
    next: str | None = None
    pending: bool = False
    """Posts are still being judged, so the end of the list is not yet the end."""
    notices: list[str] = field(default_factory=list)
    """Says so when the reading budget has left posts out."""
    days: dict[str, date] = field(default_factory=dict)
    """For a ranked page, the day of each post by its id."""
    offered: str = ""
    """For a ranked page, the cursor that goes on after it, even at the end."""
    in_thread: dict[str, Literal["read", "new"]] = field(default_factory=dict)
    """For the posts of a thread that was read in part."""


class _Day(NamedTuple):
    """In order, and by post id."""

    threads: list[Thread]
    over_budget: set[str]
    folded: set[str]
    waiting_folded: set[str]
    in_thread: dict[str, Literal["read", "new"]]


class FeedReader:
    def __init__(self, store: Store, verdicts: Verdicts, settings: FeedSettings, clock: Clock) -> None:
        self._store, self._verdicts, self._settings, self._clock = store, verdicts, settings, clock
        self.place, self._marks = PlaceKeeper(store), Marks(store.db)
        self.effects = Effects(store, verdicts, clock)
        self._edition, self._remembered = Edition(store.db), lru_cache(maxsize=4)(self._in_order)
        self._last_ranked: tuple[object, list[Thread]] = None, []
        self._spent: dict[date, object] = {}
        """Past days of which only what the budget left out remains, and why. To rank them all again would be slow."""

    def page(self, show: Show, limit: int, cursor: str | None = None) -> FeedPage:
        """`unread` has the folded posts too, each in its turn."""
        pending = is_judging(self._store)
        if show in ("unread", "kept"):
            page = self._ranked_page(limit, Offered.from_cursor(cursor), unread=show == "unread", pending=pending)
        else:
            page = self._by_time(show, limit, cursor)
        page.pending = pending or is_judging(self._store)
        return page

    def stop_at(self, post_id: str, cursor: str | None = None, above: Sequence[str] | None = None) -> Place:
        """`above` has the posts that stood above it on the page of that cursor. By default, those that do now."""
        post_id, passed = self._stored(post_id).id, Offered.from_cursor(cursor)
        above = self._above(post_id, cursor) if above is None else [each.id for each in self._store.posts.by_ids(above)]
        return self.place.stop_at(post_id, passed.including(above))

    def post(self, post_id: str) -> FeedPost:
        return self._verdicts.of([self._stored(post_id)])[0]

    def as_decided(self, verdicts: Mapping[str, Verdict]) -> list[FeedPost]:
        return self._verdicts.as_decided(verdicts)

    def posts(self, post_ids: Iterable[str]) -> list[FeedPost]:
        """Newest first, without those that are gone."""
        return self._verdicts.of(self._store.posts.by_ids(post_ids))

    def case(self, post_id: str) -> Case:
        return self._verdicts.cases([self._stored(post_id)])[0]

    def of_day(self, day: date) -> list[FeedPost]:
        """Newest first. A post belongs to the day on which it was fetched."""
        return self._verdicts.of(self._store.posts.of_day(day, self._clock.zone))

    def _stored(self, post_id: str) -> StoredPost:
        return stored_post(self._store, post_id)

    def _above(self, post_id: str, cursor: str | None) -> list[str]:
        ids = list[str]()
        while post_id not in ids:
            page = self.page("unread", MAX_PAGE, cursor)
            ids += ids_in(page.items)
            if not (cursor := page.next):
                break
        return ids[: ids.index(post_id)] if post_id in ids else []

    def _ranked_page(self, limit: int, offered: Offered, *, unread: bool, pending: bool) -> FeedPage:
        """The best of what has not been offered, as things stand now. So no change can skip or repeat a post."""
        self._store.posts.give_days(self._clock.zone)
        edition, rules = self._edition.number(), self._verdicts.rules()
        corrections = self._store.corrections.newest(CORRECTIONS_KEPT_IN_VIEW) if self._settings.daily_budget else []
        page, passed_over, left_out, has_more = FeedPage(), set[str](), 0, False
        for day, ids in self._marks.by_day(unread_only=unread):
            wanted = {each for each in ids if each not in offered}
            if not wanted or self._spent.get(day) == (wanted, rules, corrections):
                left_out += len(wanted)
                continue
            order = self._remembered(day, unread, (edition, rules))
            if wanted <= order.over_budget and not pending and day < self._clock.today():
                self._spent[day] = frozenset(wanted), rules, corrections
            # To offer a post that only waits for a strict value's verdict would bury it.
            wanted -= order.waiting_folded if pending else set()
            context = {each for each in order.in_thread if each not in offered and order.in_thread[each] == "read"}
            queue, room = still_to_offer(order.threads, wanted, context), limit - len(page.items)
            has_more = len(queue) > room
            while has_more and room and queue[room - 1].id in context and (page.items or room > 1):
                room -= 1  # What was read goes on the next page, with its new reply.
            if has_more and not room:
                break
            page.items += queue[:room]
            page.days |= dict.fromkeys(ids_in(queue[:room]), day)
            page.in_thread |= order.in_thread
            left_out += len(wanted & order.over_budget)
            if has_more:
                break
            if not (pending or unread):
                passed_over |= order.folded
        if left_out:
            page.notices.append(
                f"Your reading budget of {self._settings.daily_budget} a day left out {counted(left_out, 'post')}. "
                "They are all under “all”."
            )
        page.offered = offered.including([*page.days, *passed_over]).cursor
        page.next = page.offered if has_more else None
        return page

    def _in_order(self, day: date, with_folds: bool, _grounds: object) -> _Day:
        """The cap and the budget are for the whole day, so marking posts as read does not start them afresh."""
        stored = self._store.posts.of_day(day, self._clock.zone)
        posts, read = self._verdicts.of(stored), {each.id for each in stored if each.is_read and with_folds}
        threads, budget = self._ranked(day, posts), self._settings.daily_budget
        shown = within_budget(threads, budget) if budget else threads
        folded = [each for each in posts if each.verdict.action == "fold"]
        return _Day(
            threads=with_folded(shown, posts) if with_folds else shown,
            over_budget={each.id for each in posts} - set(ids_in(chain(folded, *shown))) if budget else set(),
            folded={each.id for each in folded},
            waiting_folded={each.id for each in folded if each.verdict.waits_folded},
            in_thread={
                each.id: "read" if each.id in read else "new"
                for thread in shown
                if thread[1:] and any(each.id in read for each in thread)
                for each in thread
            },
        )

    def _ranked(self, day: date, posts: list[FeedPost]) -> list[Thread]:
        kept, end = [each for each in posts if each.verdict.action != "fold"], self._clock.span(day)[1]
        counts = self._store.posts.counts_by_author({each.handle for each in kept}, end - _RARE_POSTER_DAYS, end)
        rare = {handle for handle, count in counts.items() if count == 1}
        given, threads = self._last_ranked
        if given != (kept, rare):  # Most changes to the record change no verdict.
            threads = rank(kept, rare_posters=rare, per_author=self._settings.per_author)
            self._last_ranked = (kept, rare), threads
        return threads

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


def stored_post(store: Store, post_id: str) -> StoredPost:
    if stored := store.posts.get(post_id):
        return stored
    raise NotFoundError(cause="No post has that id.", fix="See the ids with `guardian feed --show all`.")


def _time_cursor(cursor: str) -> tuple[datetime, int]:
    try:
        moment, post_id = cursor.split("_")
        return datetime.strptime(moment.removesuffix("Z") + "+0000", "%Y%m%dT%H%M%S.%f%z"), row_id(post_id)
    except ValueError:
        raise BadCursorError from None
