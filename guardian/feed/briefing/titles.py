"""Picks the post of a story that tells it best, and the words of one that can stand as its title."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from statistics import mode

from connectors.post import Post
from guardian.feed.briefing.terms import stems_in
from policies.languages import language_of
from policies.ranking import FeedPost
from policies.words import sentences_of

_TITLE_LENGTH, _SAYS_ENOUGH = 100, 40
_NOT_PROSE = re.compile(r"https?://\S+|^(?:@\S+\s+)+|(?:\s+#\w+)+\s*$")
_OF_ONESELF = re.compile(r"\b(?:I|me|my|we|our|you|your)\b", re.IGNORECASE)


def clearest_first(
    posts: Sequence[FeedPost], centrality: Sequence[float], strengths: Mapping[str, float]
) -> list[FeedPost]:
    """A report that stands alone, in the story's main language, before remarks and replies."""
    language = mode(language_of(each.post) for each in posts)

    def clarity(post: Post, nearness: float) -> tuple[bool, bool, float]:
        prose = _NOT_PROSE.sub("", post.body)
        told = _coverage(stems_in(prose, language_of(post)), strengths)
        told += nearness / 4 + 0.25 * bool(post.card)
        told += 0.5 * min(1, len(prose) / _TITLE_LENGTH)
        told -= 0.4 * bool(_OF_ONESELF.search(post.body)) + 0.6 * bool(post.reply_to)
        return not post.covered_by, language_of(post) == language, told

    ranked = sorted(zip(posts, centrality, strict=True), key=lambda each: clarity(each[0].post, each[1]), reverse=True)
    return [post for post, _ in ranked]


def title_of(clearest: Sequence[Post], strengths: Mapping[str, float]) -> str:
    """A headline or a first sentence, of a public post if there is one. If all are covered, a warning."""
    posts = [each for each in clearest if not each.covered_by]
    posts = [each for each in posts if not each.is_private] or posts
    candidates = []
    for place, post in enumerate(each for each in posts if language_of(each) == language_of(posts[0])):
        headline = [post.card.title] if post.card and post.card.title else []
        sentences = sentences_of(_NOT_PROSE.sub("", post.body))[:3] or sentences_of(_NOT_PROSE.sub("", post.text))[:1]
        for order, words in enumerate([*headline, *sentences]):
            worth = _coverage(stems_in(words[:_TITLE_LENGTH], language_of(post)), strengths)
            worth += 0.8 * min(1, len(words) / _SAYS_ENOUGH) + 0.5 * (words in headline)
            worth -= 0.4 * bool(_OF_ONESELF.search(words)) + 0.2 * (len(words) > _TITLE_LENGTH)
            candidates.append((worth - 0.15 * order - 0.1 * place, words))
    words = max(candidates)[1] if candidates else clearest[0].covered_by or clearest[0].text
    cut = textwrap.shorten(words, _TITLE_LENGTH, placeholder="…")
    return cut if len(cut) > 1 else words[: _TITLE_LENGTH - 1] + "…"  # A script with no spaces.


def _coverage(stems: set[str], strengths: Mapping[str, float]) -> float:
    """The root keeps one name from outweighing the words that say what happened."""
    return float(
        sum(strengths[each] ** 0.5 for each in stems & strengths.keys())
        / (sum(each**0.5 for each in strengths.values()) or 1)
    )
