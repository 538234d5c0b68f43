"""What a briefing shows before anything is opened. The page and the command both go by this.

With every part full, it comes to under 600 words.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, TypeVar

from guardian.feed.briefing.parts import Briefing, PersonalKind, SharedLink, Story
from policies.languages import language_of
from policies.ranking import FeedPost
from policies.words import counted, listed

BriefingPart = Literal["needs_answer", "from_people", "stories", "raised", "links"]
FIRST: dict[BriefingPart, int] = {"needs_answer": 3, "from_people": 3, "stories": 4, "raised": 3, "links": 2}
HEADINGS: dict[BriefingPart, str] = {
    "needs_answer": "Needs your answer",
    "from_people": "From your people",
    "stories": "Stories",
    "raised": "Raised by your values",
    "links": "Links that several shared",
}
KINDS: dict[PersonalKind, str] = {"news": "News", "help": "Needs help", "question": "Asks"}
FEW = 3
"""So few posts are shown, and not counted by theme."""
FLOOD = 10
"""With so many of the rest, and a third of it, one account is named."""

_Item = TypeVar("_Item")
_EXCERPT_WORDS, _EXCERPT_BYTES, _NAME_BYTES, _NAMES = 24, 150, 32, 2
"""Bytes, for scripts that put no spaces between words."""
_LEADS_TRIED = 8
_ADDRESS, _ADDRESSED_TO = re.compile(r"https?://(?:www\.)?([^/\s]+)\S*"), re.compile(r"^(?:@\S+\s+)+")
_WHOLE_SENTENCES = re.compile(r"^.*[.!?](?= )")
_SHORTCODE = re.compile(r":(\w+):")


def arranged(briefing: Briefing) -> Briefing:
    """Nobody has a second post in a part before everyone has had a first, so a flood cannot fill the first few."""
    return replace(
        briefing,
        needs_answer=_in_turns(briefing.needs_answer, lambda each: each.handle),
        from_people=_in_turns(briefing.from_people, lambda each: each.post.handle),
        raised=_in_turns(briefing.raised, lambda each: each.handle),
    )


def ids_by_part(briefing: Briefing) -> dict[str, list[str]]:
    """With `rest` and `all`."""
    posts = {
        "needs_answer": briefing.needs_answer,
        "from_people": [each.post for each in briefing.from_people],
        "stories": [post for each in briefing.stories for post in each.posts],
        "raised": briefing.raised,
        "links": [post for each in briefing.links for post in each.posts],
    }
    ids = {part: [each.id for each in some] for part, some in posts.items()} | {"rest": briefing.rest.post_ids}
    return ids | {"all": list(dict.fromkeys(each for some in ids.values() for each in some))}


def headline(briefing: Briefing) -> str:
    if not briefing.unread:
        said = "Nothing is unread." if not briefing.folded else "Nothing else is unread."
        return f"{counted(briefing.folded, 'post is', 'posts are')} folded. {said}" if briefing.folded else said
    said = counted(briefing.unread, "unread post") + (f", and {briefing.folded} folded." if briefing.folded else ".")
    return said + " Guardian is still reading, so this will change." * briefing.pending


def excerpt(item: FeedPost) -> str:
    """Of a post with a content warning, the warning alone."""
    post = item.post
    if post.covered_by:
        return shortened(post.covered_by)
    # Alt text would show what a covered picture hides.
    described = [] if post.sensitive else [f"Picture: {each.description}" for each in post.media if each.description]
    others = [post.card.title if post.card else "", " / ".join(post.poll), *described]
    words = _ADDRESS.sub(r"\1", _ADDRESSED_TO.sub("", _without_emoji(post.body, item)))
    return shortened(next(filter(str.strip, [words, *others]), "(no text)"))


def shortened(text: str, most_bytes: int = _EXCERPT_BYTES) -> str:
    """To one line."""
    words = text.split()
    text = " ".join(words[: _EXCERPT_WORDS + 1])
    if len(words) <= _EXCERPT_WORDS and len(text.encode()) <= most_bytes:
        return text
    cut = text.encode()[:most_bytes].decode(errors="ignore")
    sentences, whole_words = "".join(_WHOLE_SENTENCES.findall(cut)), cut.rpartition(" ")[0]
    if 3 * len(sentences) > 2 * len(cut):
        return f"{sentences} …"
    return (whole_words if 2 * len(whole_words) > len(cut) else cut).rstrip(" ,;:.") + "…"


def name_of(item: FeedPost) -> str:
    return shortened(_without_emoji(item.post.author_name, item).strip() or item.post.author, _NAME_BYTES)


def who_is_in(posts: Sequence[FeedPost]) -> str:
    people = list({each.handle: each for each in posts}.values())
    named = people if len(people) <= _NAMES + 1 else people[:_NAMES]
    return listed([*map(name_of, named), *([f"{len(people) - _NAMES} others"] if named is not people else [])])


def title_of(link: SharedLink) -> str:
    return shortened(link.title or link.url.partition("//")[2])


def lead_of(story: Story) -> FeedPost | None:
    """The clearest post that says more than the title, and in the first post's language if there is one."""
    start = " ".join(story.title.split()).rstrip("….")[:40]
    others = [each for each in story.posts[:_LEADS_TRIED] if not each.post.covered_by and start not in excerpt(each)]
    language = language_of(story.posts[0].post)
    return next((each for each in others if language_of(each.post) == language), next(iter(others), None))


def _without_emoji(text: str, item: FeedPost) -> str:
    custom = {each.shortcode for each in item.post.emojis}
    return _SHORTCODE.sub(lambda found: "" if found[1] in custom else found[0], text)


def _in_turns(items: list[_Item], author_of: Callable[[_Item], str]) -> list[_Item]:
    turns = Counter[str]()

    def turn(item: _Item) -> int:
        turns[author_of(item)] += 1
        return turns[author_of(item)]

    return sorted(items, key=turn)
