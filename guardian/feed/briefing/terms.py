"""The words that more people are using than chance would have it. An event brings them, and a subject does not."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

from connectors.post import Post
from guardian.feed.judge.passages import for_models
from policies.languages import language_of
from policies.lettering import plain

# Only in scripts that put spaces between words. Posts in the others are placed by meaning, names and numbers.
_WORD = re.compile(r"[^\W_\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]+(?:'\w+)?")
_ENDING = re.compile(r"'s$|(?<=\w{3})(?:ing|ed|es|s|e)$")
_STEM_LETTERS, _LETTERS_READ = 7, 1500
_COMMON, _RARE, _UNKNOWN = 1e-3, 1e-7, 1e-8
"""As shares of all the words of a language."""
_PAIRS_CLING = 400
"""Words that stand together do so about this much more often than if they fell at random."""
_OF_MASTODON = re.compile(r"fedi\w*|masto(?:don\w*)?|toot(?:s|ed|ing)?|bookstodon|caturday")
"""Everyday words there, which are newer than the word lists."""
_WORDS_A_POST, _FEWEST_POSTS, _HIGHEST = 25, 400, 4.0


@dataclass(frozen=True)
class PostTerm:
    written: str
    share: float
    """Of all that is written in its language."""


@dataclass(frozen=True)
class Burst:
    rows: list[int]
    """Of the posts that have it."""
    people: int
    height: float
    """How many times more people use it than usual, in powers of ten."""
    is_new: bool
    """It is one word, which the language hardly knows."""


def terms_of(post: Post) -> Mapping[str, PostTerm]:
    """Its words and pairs of words, by their stems."""
    return _terms(post.text[:_LETTERS_READ], language_of(post))


def stems_in(text: str, language: str) -> set[str]:
    return set(_terms(text, language))


def usual_rates(earlier: Sequence[Post]) -> dict[str, float]:
    """For each stem, the share of earlier posts that had it. Every timeline has its own everyday words."""
    counts = Counter(stem for each in earlier for stem in terms_of(each))
    return {stem: (count - 1) / len(earlier) for stem, count in counts.items() if count > 1}


def bursts_in(posts: Sequence[Post], usual: Mapping[str, float]) -> dict[str, Burst]:
    rows, shares = defaultdict[str, list[int]](list), defaultdict[str, float](float)
    for row, post in enumerate(posts):
        for stem, term in terms_of(post).items():
            rows[stem].append(row)
            shares[stem] = max(shares[stem], term.share)
    bursts = {}
    for stem, own in rows.items():
        if len(own) > 1 and (people := len({posts[row].author for row in own})) > 1:
            expected = max(len(posts), _FEWEST_POSTS) * max(_WORDS_A_POST * shares[stem], usual.get(stem, 0))
            if people - 1 > expected:
                height = min(_HIGHEST, math.log10((people - 1) / expected))
                bursts[stem] = Burst(own, people, height, is_new=" " not in stem and shares[stem] < _RARE)
    return bursts


def telling(members: Iterable[int], posts: Sequence[Post], bursts: Mapping[str, Burst]) -> dict[str, float]:
    """How strongly each stem sets these posts apart, the strongest first. No word counts twice."""
    users, everyone = defaultdict[str, set[str]](set), set[str]()
    for post in (posts[row] for row in members):
        everyone.add(post.author)
        for stem in terms_of(post).keys() & bursts.keys():
            users[stem].add(post.author)
    strengths = {
        stem: bursts[stem].height * (count - 1) * count / bursts[stem].people * (count / len(everyone)) ** 0.25
        for stem, own in users.items()
        if (count := len(own)) > 1
    }
    kept, used = {}, set[str]()
    for stem in sorted(strengths, key=lambda each: (-strengths[each], each)):
        if used.isdisjoint(stem.split()):
            kept[stem] = strengths[stem]
            used.update(stem.split())
    return kept


@lru_cache(maxsize=16384)
def _terms(text: str, language: str) -> dict[str, PostTerm]:
    words = [(word, *_read(word.lower(), language)) for word in _WORD.findall(for_models(text).replace("’", "'"))]
    found = {
        stem: PostTerm(word.removesuffix("'s"), share)
        for word, stem, share in reversed(words)
        if share < _COMMON and len(word) > 2
    }
    for (first, one, share), (second, other, other_share) in pairwise(words):
        if max(share, other_share) < 2 * _COMMON and one != other and min(len(first), len(second)) > 2:
            together = max(_UNKNOWN, min(share * other_share * _PAIRS_CLING, share, other_share))
            found.setdefault(f"{one} {other}", PostTerm(f"{first} {second}".removesuffix("'s"), together))
    return found


@lru_cache(maxsize=65536)
def _read(word: str, language: str) -> tuple[str, float]:
    """Its stem, and its share. A post may be tagged wrongly or mix languages, so English counts too."""
    if word.isdigit():
        return word, _COMMON if word.startswith(("19", "20")) or word.endswith("0") else 10 ** -(len(word) + 1.5)
    if _OF_MASTODON.fullmatch(word):
        return word, _COMMON
    forms = {word, word.partition("'")[0], word.removesuffix("s")}
    share = max(_shares_in(each).get(form, _UNKNOWN) for each in {language, "en"} for form in forms)
    return _ENDING.sub("", plain(word))[:_STEM_LETTERS], share if _shares_in(language or "en") else max(share, 1e-4)


@cache
def _shares_in(language: str) -> Mapping[str, float]:
    """The long list for English alone: each takes 40 MB."""
    from wordfreq import available_languages, get_frequency_dict

    if language not in available_languages():
        return {}
    return get_frequency_dict(language, "best" if language == "en" else "small")
