"""The briefing as the user meets it, and what they open from it."""

from dataclasses import dataclass
from itertools import chain, islice

from connectors.errors import NotFoundError
from guardian.feed.briefing.briefer import Briefer
from guardian.feed.briefing.glance import FEW, FLOOD, arranged
from guardian.feed.briefing.parts import Briefing, Story
from guardian.feed.offered import BadCursorError, Offered
from guardian.feed.reader import FeedPage, FeedReader
from guardian.store import Store
from guardian.store.database import row_id
from guardian.store.marks import Marks
from policies.ranking import FeedPost
from policies.words import counted


@dataclass(frozen=True)
class Glance:
    briefing: Briefing
    few: list[FeedPost]
    """The rest itself, if it is so small that counting it by theme would be silly."""
    about_the_rest: str
    last_id: int
    """Of the latest post that it can cover."""
    summarising: bool


class Glancer:
    def __init__(self, store: Store, briefer: Briefer, feed: FeedReader) -> None:
        self._store, self._briefer, self._feed = store, briefer, feed

    def glance(self) -> Glance:
        briefing, work = arranged(self._briefer.briefing()), self._store.work
        ids = briefing.rest.post_ids
        few = self._feed.posts(ids) if len(ids) <= FEW else []
        said = f"{counted(len(ids), 'post')}, about {counted(briefing.rest.minutes, 'minute')} to read."
        handle, theirs = Marks(self._store.db).loudest(ids)
        if theirs >= FLOOD and 3 * theirs >= len(ids):
            said += f" {'All' if theirs == len(ids) else theirs} are from {handle}."
        return Glance(
            briefing,
            few=few if all(each.verdict.action == "show" for each in few) else [],
            about_the_rest=said if ids else "",
            last_id=self._store.posts.last_id(),
            summarising=bool(briefing.stories) and any(work.waiting(kind, 1) for kind in ("brief", "summarise")),
        )

    def story_with(self, post_id: str) -> Story:
        """Stories are found afresh at each look, so one goes by any of its posts."""
        for story in self._briefer.briefing().stories:
            if any(each.id == post_id for each in story.posts):
                return story
        raise NotFoundError(
            cause="That post is in no unread story now.",
            fix="Look at the briefing again. `guardian briefing` gives each story's number.",
        )

    def page_of(self, counted_ids: Offered, limit: int, cursor: str | None = None, first: str = "") -> FeedPage:
        """The latest to arrive first, after `first`. What has been folded since it was counted is left out."""
        skipped = row_id(cursor or "")
        if cursor and not skipped:
            raise BadCursorError
        leading = [first] if row_id(first) and first in counted_ids else []
        in_order = chain(leading, (each for each in counted_ids.latest_first() if each != first))
        ids = list(islice(islice(in_order, skipped, None), limit + 1))
        posts = {each.id: each for each in self._feed.posts(ids[:limit]) if each.verdict.action != "fold"}
        return FeedPage([posts[each] for each in ids if each in posts], str(skipped + limit) if ids[limit:] else None)
