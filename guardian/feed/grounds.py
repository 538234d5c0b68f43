"""All that a post's verdict rests on, as plain data. The same grounds and rules give the same verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from guardian.feed.evidence import Sources, with_evidence
from guardian.feed.judge.assessment import exception_of, judged_as
from guardian.store.posts import StoredPost, handle_of
from guardian.store.scores import LIKENESS, StoredScore
from policies.conditions import Arrival
from policies.conflicts import ConflictRule
from policies.ranking import FeedPost
from policies.values import Reading, Value
from policies.verdicts import Case, Correction, Score, Verdict, decide, with_parent

Cited = tuple[Correction, StoredPost | None]
"""A correction, and its post if that is still kept."""
_NO_MATCH = Score(0.0, "embedding")


class Grounds(NamedTuple):
    stored: StoredPost
    scores: tuple[tuple[str, StoredScore], ...]
    """By value id."""
    cited: tuple[Cited, ...]
    """The corrections that those scores follow."""
    correction: Correction | None
    parent: "Grounds | None"


@dataclass(frozen=True)
class Rules:
    """Equal for as long as the same values apply, and the user follows the same people."""

    values: tuple[Value, ...]
    on_conflict: ConflictRule
    followed: frozenset[str]
    """Account ids. Empty while they are not known."""
    now: datetime = field(compare=False)
    applying: tuple[bool, ...]

    @classmethod
    def at(cls, now: datetime, values: tuple[Value, ...], rule: ConflictRule, followed: frozenset[str]) -> "Rules":
        return cls(values, rule, followed, now, tuple(value.applies_at(now) for value in values))

    def feed_post(self, grounds: Grounds) -> FeedPost:
        stored, verdict = grounds.stored, self.verdict(grounds, self.now)
        if verdict.reasons:
            sources = _sources(grounds)
            verdict = Verdict(
                verdict.action, tuple(with_evidence(each, stored.post, sources) for each in verdict.reasons)
            )
        return FeedPost(
            stored.id, stored.post, stored.handle, stored.protection, stored.boosted_by, verdict, saved=stored.saved
        )

    def verdict(self, grounds: Grounds, at: datetime) -> Verdict:
        return decide(self.case(grounds), self.values, at, self.on_conflict)

    def case(self, grounds: Grounds) -> Case:
        stored, like = grounds.stored, dict(grounds.scores).get(LIKENESS) if grounds.cited else None
        return Case(
            *(stored.post, self._arrival(stored), stored.protection, self._scores(grounds), grounds.correction),
            likeness=_score(like, grounds, None) if like else None,
            is_read=stored.is_read,
        )

    @cached_property
    def _judged_as(self) -> Mapping[tuple[str, str], Reading]:
        return {(value.id, judged_as(value.reading)): value.reading for value in self.values}

    def _arrival(self, stored: StoredPost) -> Arrival:
        def is_stranger(account_id: str) -> bool:
            return bool(account_id and self.followed) and account_id not in self.followed and not stored.protection

        return Arrival(
            stored.handle,
            boosters=tuple(handle_of(each, stored.server) for each in stored.boosted_by),
            direct=stored.by_itself,
            by_stranger=is_stranger(stored.post.author_id),
            to_stranger=is_stranger(stored.post.reply_to_author_id),
        )

    def _scores(self, grounds: Grounds) -> Mapping[str, Score]:
        current, parent = self._judged_as, grounds.parent
        own = {
            value_id: _score(score, grounds, reading)
            for value_id, score in grounds.scores
            if (reading := current.get((value_id, score.judged_as)))
        }
        if parent is None:
            return own
        return with_parent(grounds.stored.post, own, parent.stored.id, self._scores(parent), self.values)


def _score(score: StoredScore, grounds: Grounds, reading: Reading | None) -> Score:
    if not (score.match or score.correction_id) and score.exception is None:
        return _NO_MATCH
    follows = next((each for each, _ in grounds.cited if int(each.id) == score.correction_id), None)
    exception = exception_of(score, reading) if reading else None
    return Score(
        score.match,
        score.stage,
        score.passage,
        follows,
        exception,
        untaught=score.untaught,
    )


def _sources(grounds: Grounds) -> Sources:
    posts, parent = [post for _, post in grounds.cited if post], grounds.parent
    while parent:
        posts.append(parent.stored)
        parent = parent.parent
    corrections = [grounds.correction, *(each for each, _ in grounds.cited)]
    return Sources({each.id: each.post for each in posts}, {each.id: each for each in corrections if each})
