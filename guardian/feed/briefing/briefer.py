"""Sorts the unread posts into the parts of a briefing."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

from connectors.errors import UnavailableError
from guardian.feed.briefing.parts import Briefing, SharedLink, Story
from guardian.feed.briefing.personal import personal_among
from guardian.feed.briefing.stories import stories_among
from guardian.feed.briefing.summaries import Summaries
from guardian.feed.briefing.terms import usual_rates
from guardian.feed.briefing.themes import directions_in, rest_of
from guardian.feed.gists import Gists, gists_of
from guardian.feed.judge.space import Space
from guardian.feed.unanswered import Unanswered
from guardian.feed.values import is_judging
from guardian.feed.verdicts import Verdicts
from guardian.store import Store
from guardian.store.marks import UNREAD_SORTED, Marks
from guardian.store.posts import StoredPost
from guardian.store.work import Task
from policies.ranking import FeedPost, link_key

_EMBEDDED_IN_A_STEP = 96
_STORIES_SUMMARISED = 8
_STORIES_RUN_FOR, _POSTS_FOR_USUAL_WORDS = timedelta(days=3), 2000


class Briefer:
    def __init__(
        self,
        store: Store,
        verdicts: Verdicts,
        spaces: tuple[Space, Space],
        summaries: Summaries,
        unanswered: Unanswered,
    ) -> None:
        self._store, self._verdicts, self._spaces, self._summaries = store, verdicts, spaces, summaries
        self._marks, self._unanswered = Marks(store.db), unanswered
        self._usual = lru_cache(maxsize=1)(self._usual_before)

    def briefing(self) -> Briefing:
        """It never waits for a model. What is still to do is left to the worker."""
        pending, stored = is_judging(self._store), self._store.posts.by_ids(self._marks.unread())
        kept = [each for each in self._verdicts.of(stored) if each.verdict.action != "fold"]
        gists = gists_of(stored[:UNREAD_SORTED], self._spaces)
        # One that is not judged yet may turn out to be folded, so it is only counted.
        judged = [each for each in kept if each.verdict.action != "unjudged"]

        needs_answer = self._unanswered.waiting()
        left = _without(judged, needs_answer)
        from_people = personal_among(
            [each for each in left if not each.protection], stored, self._store.sources.followed(), gists, self._spaces
        )
        stories = self._stories(left, gists)
        left = _without(left, (each.post for each in from_people), *(each.posts for each in stories))
        raised = [each for each in left if each.verdict.action == "raise"]
        links = _shared_links(_without(left, raised))
        left = _without(left, raised, *(each.posts for each in links))
        rest = rest_of([*left, *_without(kept, judged, needs_answer)], gists, self._spaces[0])

        if not gists.is_whole or any(map(self._summaries.is_wanted, stories[:_STORIES_SUMMARISED])):
            self._store.work.add("brief")
        pending = pending or not gists.is_whole
        return Briefing(
            *(needs_answer, from_people, stories, raised, links, rest, len(kept), len(stored) - len(kept), pending),
            note=self._unanswered.note(),
        )

    def stories_in(self, posts: Sequence[FeedPost]) -> list[Story]:
        """Among any posts, read or not, newest first. The folded ones are left out."""
        kept = [each for each in posts if each.verdict.action in ("raise", "show")]
        return self._stories(kept, gists_of(self._store.posts.by_ids(each.id for each in kept), self._spaces))

    def prepare(self, tasks: Sequence[Task]) -> Sequence[Task]:
        """For the worker: embeds the unread posts that the judge had no need of."""
        gists = gists_of(self._latest_unread(), self._spaces, _EMBEDDED_IN_A_STEP)
        if gists.is_whole and gists.rows:
            self._spaces[1].centred(gists.english[:1])
            directions_in(self._spaces[0])
            self._store.work.add("summarise", [0] if self._summaries.can_be_written else [])
        return tasks if gists.is_whole else []

    def summarise(self, tasks: Sequence[Task]) -> Sequence[Task]:
        """For the worker: one story at a step. If the language model is away, the next sync or look tries again."""
        stories = self.stories_in(self._verdicts.of(self._latest_unread()))[:_STORIES_SUMMARISED]
        story = next(filter(self._summaries.is_wanted, stories), None)
        if story is None:
            return tasks
        try:
            self._summaries.write(story)
        except UnavailableError:
            return tasks
        return []

    def _latest_unread(self) -> list[StoredPost]:
        return self._store.posts.by_ids(self._marks.latest_unread())

    def _stories(self, posts: Sequence[FeedPost], gists: Gists) -> list[Story]:
        spoken_openly = [each for each in posts if each.post.visibility != "direct"]
        usual = self._usual(next((each.fetched_at.date() for each in self._store.posts.newest(1)), date.max))
        return list(map(self._summaries.added_to, stories_among(spoken_openly, gists, self._spaces, usual)))

    def _usual_before(self, day: date) -> dict[str, float]:
        """The everyday words of this timeline. The last days are left out, as a story may run on."""
        before = datetime.combine(day - _STORIES_RUN_FOR, time(), UTC)
        earlier = self._store.posts.newest(_POSTS_FOR_USUAL_WORDS, below=(before, 0))
        return usual_rates([each.post for each in earlier]) if len(earlier) >= _POSTS_FOR_USUAL_WORDS // 10 else {}


def _without(posts: Sequence[FeedPost], *taken: Iterable[FeedPost]) -> list[FeedPost]:
    ids = {each.id for some in taken for each in some}
    return [each for each in posts if each.id not in ids]


def _shared_links(posts: Sequence[FeedPost]) -> list[SharedLink]:
    """Those with most sharers first. A link behind a content warning stays there."""
    by_link = defaultdict[object, list[FeedPost]](list)
    for each in posts:
        if not each.post.covered_by and each.post.visibility != "direct" and (key := link_key(each.post.link)):
            by_link[key].append(each)
    shared = [some for some in by_link.values() if len({each.handle for each in some}) > 1]
    return [
        SharedLink(some[0].post.link, next((each.post.card.title for each in some if each.post.card), ""), some)
        for some in sorted(shared, key=len, reverse=True)
    ]
