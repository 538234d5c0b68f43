"""The order of one day's posts. Likes, boost counts, clicks and reading time play no part."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal
from urllib.parse import parse_qsl, urlsplit

from connectors.post import Post
from policies.verdicts import Protection, Verdict

Placement = Literal["raised", "rarely_posts", "by_time", "over_author_cap"]
_ORDER: tuple[Placement, ...] = ("raised", "rarely_posts", "by_time", "over_author_cap")
_PLACES_FOR_RARE_POSTERS = 10
_BUDGET_SHARE_FOR_RARE_POSTERS = 5  # one place in five
_TRACKING = re.compile(r"utm_.*|fbclid|ref|ref_.*|referr?er")


@dataclass(frozen=True)
class FeedPost:
    id: str
    post: Post
    handle: str
    protection: Protection | None
    boosted_by: tuple[str, ...]
    verdict: Verdict
    placement: Placement | None = None
    also_shared: tuple["FeedPost", ...] = ()
    """Other posts of the same link."""
    continues_thread: bool = False
    saved: bool = False
    """For later. It plays no part in the order."""


Thread = list[FeedPost]


def rank(newest_first: Sequence[FeedPost], *, rare_posters: Collection[str], per_author: int) -> list[Thread]:
    """Raised threads, then people who rarely post, then the rest by time, then authors' posts beyond the cap."""
    threads = _one_per_link(sorted(_threads(newest_first), key=lambda thread: not _is_raised(thread)))
    placed: dict[Placement, list[Thread]] = {placement: [] for placement in _ORDER}
    taken: Counter[str] = Counter()
    for thread in threads:
        author = thread[0].handle
        taken[author] += 1
        placement: Placement = "by_time"
        if _is_raised(thread):
            placement = "raised"
        elif taken[author] > per_author and not _is_protected(thread):
            placement = "over_author_cap"
        elif author in rare_posters and len(placed["rarely_posts"]) < _PLACES_FOR_RARE_POSTERS:
            placement = "rarely_posts"
        placed[placement].append(
            [replace(each, placement=placement, continues_thread=index > 0) for index, each in enumerate(thread)]
        )
    return [thread for placement in _ORDER for thread in placed[placement]]


def within_budget(ranked: Sequence[Thread], budget: int) -> list[Thread]:
    """The best `budget` threads, with room kept for rare posters. What is addressed to the user is always in."""
    counted = [index for index, thread in enumerate(ranked) if not _is_protected(thread)]
    rare = [index for index in counted if ranked[index][0].placement == "rarely_posts"]
    by_claim = dict.fromkeys(rare[: budget // _BUDGET_SHARE_FOR_RARE_POSTERS] + counted)
    left_out = set(list(by_claim)[budget:])
    return [thread for index, thread in enumerate(ranked) if index not in left_out]


def with_folded(ranked: Sequence[Thread], newest_first: Sequence[FeedPost]) -> list[Thread]:
    """Each folded post takes its turn among those that go by time."""
    age = {each.id: index for index, each in enumerate(newest_first)}
    folded = [[replace(each, placement="by_time")] for each in newest_first if each.verdict.action == "fold"]

    def turn(thread: Thread) -> tuple[int, int]:
        placement = thread[0].placement or "by_time"
        return _ORDER.index(placement), min(age[each.id] for each in thread) if placement == "by_time" else 0

    return sorted([*ranked, *folded], key=turn)


def still_to_offer(ranked: Sequence[Thread], wanted: Collection[str], context: Collection[str]) -> list[FeedPost]:
    """The wanted posts in their order, each with those of its thread that may be shown as context."""
    threads = []
    for thread in ranked:
        ids = ids_in(thread)
        if all(each in wanted for each in ids):
            threads.append(thread)
        elif any(each in wanted for each in ids):
            threads.append(_sharing(thread[0], wanted) if thread[0].also_shared else _part(thread, wanted, context))
    threads.sort(key=lambda thread: _ORDER.index(thread[0].placement or "by_time"))
    return [each for thread in threads for each in thread]


def ids_in(posts: Iterable[FeedPost]) -> list[str]:
    """With those that share their links."""
    return [one.id for each in posts for one in (each, *each.also_shared)]


def _part(thread: Thread, wanted: Collection[str], context: Collection[str]) -> Thread:
    first, *rest = (each for each in thread if each.id in wanted or each.id in context)
    return [replace(first, continues_thread=False), *rest]


def _sharing(item: FeedPost, wanted: Collection[str]) -> Thread:
    """The first that is wanted of those who share a link stands for the others."""
    first, *rest = (each for each in (item, *item.also_shared) if each.id in wanted)
    placement = item.placement if first is item or _is_raised([first]) else "by_time"
    return [replace(first, placement=placement, also_shared=tuple(rest))]


def _is_raised(thread: Thread) -> bool:
    return any(each.verdict.action == "raise" for each in thread)


def _is_protected(thread: Thread) -> bool:
    return any(each.protection for each in thread)


def _threads(newest_first: Sequence[FeedPost]) -> list[Thread]:
    """In the order of each thread's newest post. Within one, a reply follows what it answers."""
    parent_of = {each.post.status_id: each.post.reply_to for each in newest_first}
    threads: dict[str, list[tuple[int, FeedPost]]] = {}
    for each in newest_first:
        root, ancestors = each.post.status_id, set()
        while (parent := parent_of.get(root)) and parent not in ancestors:
            ancestors.add(root := parent)
        threads.setdefault(root, []).insert(0, (len(ancestors), each))
    return [[each for _, each in sorted(thread, key=lambda pair: pair[0])] for thread in threads.values()]


def _one_per_link(threads: Sequence[Thread]) -> list[Thread]:
    first_with: dict[object, Thread] = {}
    for thread in threads:
        link = link_key(thread[0].post.link) if len(thread) == 1 and not _is_protected(thread) else None
        first = first_with.setdefault(link or thread[0].id, thread)
        if first is not thread:
            first[0] = replace(first[0], also_shared=(*first[0].also_shared, thread[0]))
    return list(first_with.values())


@lru_cache(maxsize=4096)
def link_key(link: str) -> object:
    """The same for addresses that differ only in scheme, www or tracking."""
    try:
        url = urlsplit(link)
    except ValueError:
        return None
    query = tuple(pair for pair in parse_qsl(url.query) if not _TRACKING.fullmatch(pair[0]))
    # A site's front page is often a signature, not the thing shared.
    return (
        (url.netloc.lower().removeprefix("www."), url.path.rstrip("/"), query) if url.path.strip("/") or query else None
    )
