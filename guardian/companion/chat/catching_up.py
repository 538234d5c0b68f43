"""“What did I miss?”: true counts, with the posts that matter most beside them."""

from collections.abc import Sequence

from guardian.companion.chat.answer import Answer, with_posts
from guardian.companion.chat.finding import Finder, NamedDays
from guardian.companion.digest.tally import Tally, tally
from guardian.feed.briefing.briefer import Briefer
from guardian.feed.briefing.parts import Briefing, Story
from guardian.feed.reader import FeedReader
from guardian.store.lineage import link
from guardian.store.marks import Marks
from policies.ranking import FeedPost
from policies.words import counted, listed

_POSTS_SHOWN = 7
PostGroup = tuple[str, Sequence[FeedPost]]
"""What its posts are called after a number, and the best of them first."""


class CatchingUp:
    def __init__(self, briefer: Briefer, feed: FeedReader, marks: Marks, finder: Finder) -> None:
        self._briefer, self._feed, self._marks, self._finder = briefer, feed, marks, finder

    def answer(self, when: str) -> Answer:
        """Of all that is unread, unless an earlier day is asked for, or today when it has all been read."""
        days = self._finder.days(when)
        if days and not (days.name == "today" and self._marks.unread()):
            return self._of_days(days)
        return self._of_the_unread(self._briefer.briefing())

    def _of_the_unread(self, briefing: Briefing) -> Answer:
        counts, rest = tally(self._feed.posts(self._marks.unread())), len(briefing.rest.post_ids)
        waiting, personal = len(briefing.needs_answer), len(briefing.from_people)
        sentences = [
            f"You have {counted(briefing.unread, 'unread post')}." if briefing.unread else "You are caught up.",
            f"{counted(waiting, 'message needs', 'messages need')} your answer." if waiting else "",
            f"{counted(personal, 'post has', 'posts have')} news or a question from your people." if personal else "",
            _talk_of(briefing.stories, "are"),
            f"Several people shared {counted(len(briefing.links), 'link')}." if briefing.links else "",
            *_by_value(counts),
            f"{rest} can wait, and would take about {counted(briefing.rest.minutes, 'minute')}." if rest else "",
            "I am still sorting them, so this may change." if briefing.pending else "",
            briefing.note,
        ]
        parts: list[PostGroup] = [
            ("to answer", briefing.needs_answer),
            ("from your people", [each.post for each in briefing.from_people]),
            _leads(briefing.stories),
            ("that I raised", briefing.raised),
            ("with a shared link", [each.posts[0] for each in briefing.links]),
        ]
        if not any(posts for _, posts in parts):
            parts = [("of the latest", self._feed.posts(briefing.rest.post_ids)[:3])]
        return _told(sentences, parts, counts)

    def _of_days(self, days: NamedDays) -> Answer:
        posts = self._finder.of_days(days)
        if not posts:
            return Answer(f"Nothing: no posts came in {days.name}.")
        counts, stories = tally(posts), self._briefer.stories_in(posts)
        sentences = [
            f"{counted(len(posts), 'post')} came in {days.name}.",
            _talk_of(stories, "were"),
            *(_by_value(counts) or ["None stood out for your values."]),
            f"{counts.counts.unjudged} are not judged yet." if counts.counts.unjudged else "",
        ]
        return _told(sentences, [_leads(stories), ("that I raised", counts.posts)], counts)


def _talk_of(stories: Sequence[Story], verb: str) -> str:
    if not stories:
        return ""
    posts = sum(len(each.posts) for each in stories)
    return f"People {verb} talking about {counted(len(stories), 'story', 'stories')}, in {posts} posts."


def _leads(stories: Sequence[Story]) -> PostGroup:
    return "from the stories", [each.posts[0] for each in stories]


def _by_value(counts: Tally) -> list[str]:
    raised = [f"{each.raised} for “{each.statement}”" for each in counts.by_value if each.raised]
    folded = [f"{each.folded} for “{each.statement}”" for each in counts.by_value if each.folded]
    return [f"I {done} {listed(some)}." for done, some in (("raised", raised), ("folded", folded)) if some]


def _told(sentences: Sequence[str], parts: Sequence[PostGroup], counts: Tally) -> Answer:
    """The parts take turns to put a post forward, so that a busy one crowds none out."""
    turns = sorted((turn, part, each.id) for part, (_, posts) in enumerate(parts) for turn, each in enumerate(posts))
    part_of: dict[str, int] = {}
    for _, part, post_id in turns:
        if len(part_of) < _POSTS_SHOWN:
            part_of.setdefault(post_id, part)
    chosen = [[each for each in posts if part_of.get(each.id) == part] for part, (_, posts) in enumerate(parts)]
    names = [f"{len(posts)} {name}" for (name, _), posts in zip(parts, chosen, strict=True) if posts]
    guide = f"Here, in order: {listed(names)}." if names else ""
    values = [link("value", each.value_id) for each in counts.by_value if each.value_id]
    return with_posts(" ".join(filter(None, [*sentences, guide])), [each for some in chosen for each in some], values)
