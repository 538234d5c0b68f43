"""A day's stories. A digest keeps where their words are, so what is deleted, edited, muted or folded drops out."""

from collections.abc import Callable, Sequence

from pydantic import BaseModel

from connectors.post import Post
from guardian.feed.briefing.briefer import Briefer
from guardian.feed.briefing.parts import Story
from guardian.feed.briefing.summaries import Summaries
from guardian.feed.reader import FeedReader
from guardian.models.prompting import clipped
from guardian.store.posts import text_hash
from policies.ranking import FeedPost

MayGoOut = Callable[[Post], bool]
MAX_STORIES = 5
_TITLE_LENGTH = 100


class TitlePlace(BaseModel):
    post_id: str
    start: int
    end: int
    ending: str
    """The ellipsis, if it had one."""


class KeptStory(BaseModel):
    posts: dict[str, str]
    """Each post's text hash by its id, the clearest first."""
    title: TitlePlace | None


def is_not_private(post: Post) -> bool:
    return not post.is_private


def pointers_to(story: Story) -> KeptStory:
    words = " ".join(story.title.split()).strip("… ")
    ending = "…" * story.title.endswith("…")
    places = (
        TitlePlace(post_id=each.id, start=start, end=start + len(words), ending=ending)
        for each in story.posts
        if words and (start := _open_words(each.post).find(words)) >= 0
    )
    return KeptStory(posts={each.id: text_hash(each.post.text) for each in story.posts}, title=next(places, None))


class DayStories:
    def __init__(self, feed: FeedReader, briefer: Briefer, summaries: Summaries) -> None:
        self._feed, self._briefer, self._summaries = feed, briefer, summaries

    def among(self, posts: Sequence[FeedPost], may_go_out: MayGoOut) -> list[Story]:
        return self._briefer.stories_in([each for each in posts if may_go_out(each.post)])[:MAX_STORIES]

    def as_they_stand(self, kept: Sequence[KeptStory], may_go_out: MayGoOut) -> list[Story]:
        """It needs no vectors, which old posts lose."""
        stories = (self._standing(each, may_go_out) for each in kept)
        return [self._summaries.added_to(each) for each in stories if each]

    def _standing(self, kept: KeptStory, may_go_out: MayGoOut) -> Story | None:
        standing = {
            each.id: each
            for each in self._feed.posts(kept.posts)
            if kept.posts[each.id] == text_hash(each.post.text)
            and each.verdict.action != "fold"
            and may_go_out(each.post)
        }
        posts = [standing[each] for each in kept.posts if each in standing]
        if len({each.handle for each in posts}) < 2:
            return None
        if (place := kept.title) and place.post_id in standing:
            return Story(_open_words(standing[place.post_id].post)[place.start : place.end] + place.ending, posts)
        lead = min(posts, key=lambda each: bool(each.post.covered_by))
        return Story(clipped(_open_words(lead.post), _TITLE_LENGTH), posts)


def _open_words(post: Post) -> str:
    return " ".join((post.covered_by or post.text).split())
