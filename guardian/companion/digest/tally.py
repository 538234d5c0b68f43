"""Counts a day's posts, and picks those worth the time."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from pydantic import BaseModel

from guardian.store.values import Values
from policies.ranking import FeedPost

MAX_POSTS = 10
_NO_VALUE, _FORGOTTEN = "Your corrections and server filters", "A forgotten value"


class Counts(BaseModel):
    posts: int
    raised: int
    shown: int
    folded: int
    unjudged: int


class ValueCount(BaseModel):
    value_id: str | None
    """None for the user's corrections and the filters on their server."""
    revision: int | None = None
    statement: str = ""
    """It is not stored with a digest."""
    raised: int
    folded: int
    post_ids: list[str] = []
    """Those of the digest's posts that it raised."""


@dataclass(frozen=True)
class Tally:
    counts: Counts
    by_value: list[ValueCount]
    posts: list[FeedPost]


def tally(posts: Sequence[FeedPost]) -> Tally:
    """Each post counts once, under the reason that decided it."""
    actions = Counter(each.verdict.action for each in posts)
    counts = Counts(
        posts=len(posts),
        raised=actions["raise"],
        shown=actions["show"],
        folded=actions["fold"],
        unjudged=actions["unjudged"],
    )
    decided = [
        ValueCount(
            value_id=_value_of(each),
            revision=each.verdict.reasons[0].revision,
            statement=each.verdict.reasons[0].statement or _NO_VALUE,
            raised=each.verdict.action == "raise",
            folded=each.verdict.action == "fold",
        )
        for each in posts
        if each.verdict.action in ("raise", "fold")
    ]
    return grouped(counts, decided, posts)


def grouped(counts: Counts, by_value: Iterable[ValueCount], posts: Sequence[FeedPost]) -> Tally:
    """The values take turns to put a post forward, so that a busy one crowds none out. Never a private post."""
    raised = [each for each in posts if each.verdict.action == "raise" and not each.post.is_private]
    groups: dict[str | None, list[FeedPost]] = {}
    for each in sorted(raised, key=lambda each: -each.verdict.reasons[0].score):
        groups.setdefault(_value_of(each), []).append(each)
    best = [each for turn in zip_longest(*groups.values()) for each in turn if each][:MAX_POSTS]

    sums: dict[str | None, ValueCount] = {}
    for count in by_value:
        ids = [] if count.value_id in sums else [each.id for each in best if _value_of(each) == count.value_id]
        total = sums.setdefault(count.value_id, count.model_copy(update={"raised": 0, "folded": 0, "post_ids": ids}))
        total.raised, total.folded = total.raised + count.raised, total.folded + count.folded
    return Tally(counts, sorted(sums.values(), key=lambda count: -count.raised - count.folded), best)


def named(count: ValueCount, values: Values) -> ValueCount:
    """By the value's words of that day. If those are forgotten, by its latest."""
    history = values.history(count.value_id or "")
    wordings = [each for each in history if each.revision == count.revision] or history
    statement = wordings[-1].statement if wordings else _FORGOTTEN if count.value_id else _NO_VALUE
    return count.model_copy(update={"statement": statement})


def _value_of(post: FeedPost) -> str | None:
    reason = post.verdict.reasons[0]
    return reason.value_id if reason.statement or reason.revision else None
