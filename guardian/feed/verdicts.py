"""Gathers what the record holds on some posts, and has `decide` give their verdicts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from guardian.clock import Clock
from guardian.feed.judge.passages import passages_of
from guardian.feed.judge.scoring import judged_as
from guardian.settings import FeedSettings
from guardian.store import Store
from guardian.store.posts import StoredPost
from guardian.store.scores import StoredScore
from policies.ranking import FeedPost
from policies.values import Value
from policies.verdicts import DOUBT, Case, Score, decide, with_parent

Draft = tuple[Value, Mapping[str, StoredScore]]
"""A value that is not saved, with its scores by text hash."""
_ANCESTORS = 3


class Verdicts:
    def __init__(self, store: Store, settings: FeedSettings, clock: Clock) -> None:
        self._store, self._settings, self._clock = store, settings, clock

    def of(self, posts: Sequence[StoredPost], draft: Draft | None = None) -> list[FeedPost]:
        values, now = self._values(draft), self._clock.local()
        return [
            FeedPost(
                id=stored.id,
                post=stored.post,
                handle=stored.handle,
                protection=stored.protection,
                boosted_by=stored.boosted_by,
                verdict=decide(case, values, now, self._settings.on_conflict),
            )
            for stored, case in zip(posts, self.cases(posts, draft), strict=True)
        ]

    def cases(self, posts: Sequence[StoredPost], draft: Draft | None = None) -> list[Case]:
        values, family = self._values(draft), self._with_ancestors(posts)
        own = self._scores(list(family.values()), values, draft)
        corrections = self._store.corrections.latest_by_post(each.id for each in posts)

        def in_context(stored: StoredPost, depth: int) -> Mapping[str, Score]:
            parent = family.get((stored.server, stored.post.reply_to or "")) if depth else None
            if parent is None:
                return own[stored.id]
            return with_parent(stored.post, own[stored.id], in_context(parent, depth - 1), values)

        return [
            Case(each.post, each.handle, each.protection, in_context(each, _ANCESTORS), corrections.get(each.id))
            for each in posts
        ]

    def _values(self, draft: Draft | None) -> list[Value]:
        saved = self._store.values.all()
        return [*(value for value in saved if value.id != draft[0].id), draft[0]] if draft else saved

    def _with_ancestors(self, posts: Sequence[StoredPost]) -> dict[tuple[str, str], StoredPost]:
        family = {(each.server, each.post.status_id): each for each in posts}
        for _ in range(_ANCESTORS):
            wanted = {
                (each.server, each.post.reply_to) for each in family.values() if each.post.reply_to
            } - family.keys()
            for server in {server for server, _ in wanted}:
                found = self._store.posts.by_status_ids(server, (status for at, status in wanted if at == server))
                family |= {(server, each.post.status_id): each for each in found}
        return family

    def _scores(
        self, posts: Sequence[StoredPost], values: Sequence[Value], draft: Draft | None
    ) -> dict[str, dict[str, Score]]:
        stored = self._store.scores.of_texts({each.text_hash for each in posts})
        if draft:
            for text, score in draft[1].items():
                stored[text][draft[0].id] = score
        current = {value.id: judged_as(value.reading) for value in values}
        cited = self._cited(score.correction_id for by_value in stored.values() for score in by_value.values())
        return {
            each.id: {
                value_id: _with_evidence(score, each, cited)
                for value_id, score in stored[each.text_hash].items()
                if score.judged_as == current.get(value_id)
            }
            for each in posts
        }

    def _cited(self, correction_ids: Iterable[int | None]) -> dict[str, str]:
        """How a reason speaks of each correction."""
        corrections = self._store.corrections.by_ids({str(each) for each in correction_ids if each})
        posts = {each.id: each.post for each in self._store.posts.by_ids(each.post_id or "" for each in corrections)}
        return {
            correction.id: f"Like a post by {post.author} that you asked to {correction.action}"
            + ("." if post.is_private else f": {post.text[:200]}")
            for correction in corrections
            if (post := posts.get(correction.post_id or ""))
        }


def _with_evidence(stored: StoredScore, post: StoredPost, cited: Mapping[str, str]) -> Score:
    passages = passages_of(post.post.text) if stored.match >= DOUBT else ()
    score = Score(
        stored.match, stored.stage, "".join(passages[stored.passage : stored.passage + 1]), exception=stored.exception
    )
    if (correction_id := str(stored.correction_id)) in cited:
        return replace(score, stage="similar_correction", evidence=cited[correction_id], correction_id=correction_id)
    return score
