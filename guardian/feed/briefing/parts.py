"""What a briefing holds. Every list is whole: a page or a command shows the first few."""

from dataclasses import dataclass
from typing import Literal

from policies.disclosure import Generated
from policies.ranking import FeedPost

PersonalKind = Literal["news", "help", "question"]


@dataclass(frozen=True)
class Personal:
    kind: PersonalKind
    post: FeedPost


@dataclass(frozen=True)
class Story:
    title: str
    """A poster's own words, to be shown as a quotation. Never from behind a content warning."""
    posts: list[FeedPost]
    """The clearest first."""
    key_words: tuple[str, ...] = ()
    """Those that several of its authors use and few others do, the most telling first."""
    summary: Generated | None = None

    @property
    def talkers(self) -> list[str]:
        return list(dict.fromkeys(each.post.author for each in self.posts))


@dataclass(frozen=True)
class SharedLink:
    url: str
    title: str
    """Of the linked page, if a post has its card."""
    posts: list[FeedPost]


@dataclass(frozen=True)
class Theme:
    name: str
    post_ids: list[str]


@dataclass(frozen=True)
class Rest:
    themes: list[Theme]
    """The largest first."""
    minutes: int
    """To read it all."""

    @property
    def post_ids(self) -> list[str]:
        return [post_id for each in self.themes for post_id in each.post_ids]


@dataclass(frozen=True)
class Briefing:
    """Each post that is unread and kept is in one part. Only a personal one can be in a story too."""

    needs_answer: list[FeedPost]
    """Read or not."""
    from_people: list[Personal]
    stories: list[Story]
    """The weightiest first."""
    raised: list[FeedPost]
    links: list[SharedLink]
    rest: Rest
    unread: int
    """How many kept posts it covers."""
    folded: int
    """How many unread posts it leaves out."""
    pending: bool
    """Posts are still being judged or sorted, so it will change."""
    note: str = ""
    """Why `needs_answer` may be wrong, and the fix."""
