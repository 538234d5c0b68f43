"""All that a post's verdict rests on, as plain data. The same grounds and rules give the same verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from guardian.feed.evidence import EvidenceRows, with_evidence
from guardian.feed.judge.assessment import exception_of, judged_as
from guardian.feed.judge.passages import passages_in
from guardian.store.pictures import Sight
from guardian.store.posts import StoredPost, handle_of
from guardian.store.scores import LIKENESS, StoredScore
from policies.conditions import Arrival
from policies.conflicts import ConflictRule
from policies.pictures import Unseen
from policies.ranking import FeedPost
from policies.values import Reading, Value
from policies.verdicts import Case, Correction, Score, Verdict, decide, with_parent, with_pictures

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
    sights: tuple[Sight, ...] | None = None
    """None if it has no pictures, or Guardian does not look at any."""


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
        stored = grounds.stored
        return Case(
            *(stored.post, self._arrival(stored), stored.protection, self._scores(grounds), grounds.correction),
            likeness=_likeness(grounds) if grounds.cited else None,
            is_read=stored.is_read,
            unseen=self._unseen(grounds),
        )

    @cached_property
    def _names(self) -> Mapping[str, str]:
        return {value.id: judged_as(value.reading) for value in self.values}

    @cached_property
    def _judged_as(self) -> Mapping[tuple[str, str], Reading]:
        return {(value.id, self._names[value.id]): value.reading for value in self.values}

    def _unseen(self, grounds: Grounds) -> Mapping[str, Unseen]:
        """For each strict value, a picture that waits, or else one that could not be seen."""
        if grounds.sights is None:
            return {}
        found, sights = {}, _numbered(grounds)
        for value in (each for each in self.values if each.reading.strict):
            answer = value.id, self._names[value.id]
            unseen = [
                Unseen(number, sight.fault)
                for number, sight in sights
                if not sight.is_seen
                or (value.is_judged_by_sight and answer not in ((at, each.judged_as) for at, each in sight.scores))
            ]
            if unseen:
                found[value.id] = min(unseen, key=lambda each: each.fault is not None)
        return found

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
        for value in self.values if grounds.sights else ():
            of_pictures = _picture_scores(grounds, value.id, self._names[value.id], value.reading)
            if score := with_pictures(value, own.get(value.id), of_pictures):
                own[value.id] = score
        if parent is None:
            return own
        return with_parent(grounds.stored.post, own, parent.stored.id, self._scores(parent), self.values)


def _score(score: StoredScore, grounds: Grounds, reading: Reading | None) -> Score:
    if not (score.match or score.correction_id) and score.exception is None:
        return _NO_MATCH
    follows = next((each for each, _ in grounds.cited if int(each.id) == score.correction_id), None)
    exception = exception_of(score, reading) if reading else None
    post, picture = grounds.stored.post, None
    if post.picture_words and score.stage != "picture":
        picture = next((number for _, number in passages_in(post)[score.passage :]), None)
    stage = "picture_words" if picture else score.stage
    return Score(score.match, stage, score.passage, follows, exception, untaught=score.untaught, picture=picture)


def _numbered(grounds: Grounds) -> list[tuple[int, Sight]]:
    by_url = {each.url: each for each in grounds.sights or ()}
    return [(each.number, by_url[each.url]) for each in grounds.stored.post.pictures if each.url in by_url]


def _picture_scores(grounds: Grounds, value_id: str, name: str, reading: Reading | None) -> list[Score]:
    return [
        replace(_score(score, grounds, reading), picture=number)
        for number, sight in _numbered(grounds)
        for at, score in sight.scores
        if (at, score.judged_as) == (value_id, name) and (score.match or score.correction_id)
    ]


def _likeness(grounds: Grounds) -> Score | None:
    of_words = [_score(score, grounds, None) for value_id, score in grounds.scores if value_id == LIKENESS]
    following = [each for each in (*of_words, *_picture_scores(grounds, LIKENESS, "", None)) if each.follows]
    return max(following, key=lambda each: each.match, default=None)


def _sources(grounds: Grounds) -> EvidenceRows:
    posts, parent = [post for _, post in grounds.cited if post], grounds.parent
    while parent:
        posts.append(parent.stored)
        parent = parent.parent
    corrections = [grounds.correction, *(each for each, _ in grounds.cited)]
    return EvidenceRows({each.id: each.post for each in posts}, {each.id: each for each in corrections if each})
