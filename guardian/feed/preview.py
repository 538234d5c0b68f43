"""Which recent posts a new or edited value would flip, before the user commits to it."""

import time
from dataclasses import dataclass

from guardian.feed.judge.assessment import first_scores
from guardian.feed.judge.scoring import EMBEDDED_IN_A_STEP, Judge
from guardian.feed.judge.survey import Surveyor
from guardian.feed.pictures.judging import PictureJudge
from guardian.feed.verdicts import Verdicts
from guardian.store.posts import StoredPost
from guardian.store.scores import StoredScore
from policies.ranking import FeedPost
from policies.values import Value
from policies.verdicts import VerdictAction

_PATIENCE_SECONDS = 30


@dataclass(frozen=True)
class Preview:
    flips: list[tuple[VerdictAction, FeedPost]]
    """Each post's action now, and the post with the verdict that it would get."""
    examined: int
    settled: bool
    """False if time ran out first. Asking again goes on from there."""


class Previews:
    def __init__(
        self, surveyor: Surveyor, judge: Judge, verdicts: Verdicts, pictures: PictureJudge | None = None
    ) -> None:
        self._surveyor, self._judge, self._verdicts, self._pictures = surveyor, judge, verdicts, pictures

    def of(self, *drafts: Value) -> Preview:
        """Each by itself, as at the next time when it applies."""
        posts, deadline = self._surveyor.recent_posts(), time.monotonic() + _PATIENCE_SECONDS
        flips: dict[str, tuple[VerdictAction, FeedPost]] = {}
        settled = True
        for draft in drafts:
            scores, is_done = self._scores(posts, draft, deadline) if draft.is_judged and posts else ({}, True)
            moment, settled = draft.reading.next_due(self._verdicts.rules().now), settled and is_done
            tried = draft, scores, self._pictures.try_out(draft, posts) if self._pictures else {}
            before, after = self._verdicts.of(posts, at=moment), self._verdicts.of(posts, tried, at=moment)
            flips |= {
                now.id: (now.verdict.action, then)
                for now, then in zip(before, after, strict=True)
                if now.verdict.action != then.verdict.action
                and {now.verdict.action, then.verdict.action} != {"show", "unjudged"}
            }
        return Preview(list(flips.values()), len(posts), settled)

    def _scores(self, posts: list[StoredPost], draft: Value, deadline: float) -> tuple[dict[str, StoredScore], bool]:
        survey, settled = None, False
        while not settled and time.monotonic() < deadline:
            survey = survey or self._surveyor.full(posts, EMBEDDED_IN_A_STEP)
            settled = survey is not None and not self._judge.ask_more(survey, draft)
        if survey:
            return self._judge.assess(survey, draft).scores(), settled
        quick = self._surveyor.quick(posts, embed_at_most=0)
        return first_scores(quick, draft.reading) if quick else {}, False
