"""Gathers what the record holds on some posts, and gives their verdicts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache

from guardian.clock import Clock
from guardian.feed.evidence import EvidenceRows, with_evidence
from guardian.feed.grounds import Cited, Grounds, Rules
from guardian.settings import FeedSettings
from guardian.store import Store
from guardian.store.matches import matches_of_texts
from guardian.store.pictures import Sight
from guardian.store.posts import StoredPost
from guardian.store.scores import StoredScore
from policies.ranking import FeedPost
from policies.values import Value
from policies.verdicts import Case, Correction, Reason, Verdict, ruling_on
from policies.wording import name_of

ScoredDraft = tuple[Value, Mapping[str, StoredScore], Mapping[int, StoredScore]]
"""A value that is not saved, with its scores by text hash and by picture."""
_ANCESTORS = 3
_VERDICTS_REMEMBERED = 4096
_BY_RULE = ("rule", "exception")


class Verdicts:
    def __init__(self, store: Store, settings: FeedSettings, clock: Clock, *, sees: bool = False) -> None:
        """With `sees`, pictures are being looked at, so their scores count and a strict value waits for them."""
        self._store, self._settings, self._clock, self._sees = store, settings, clock, sees
        self._remembering = lru_cache(maxsize=2)(_remembering)

    def of(
        self, posts: Sequence[StoredPost], draft: ScoredDraft | None = None, at: datetime | None = None
    ) -> list[FeedPost]:
        """`at` stands in for the local time."""
        rules = self.rules(draft, at)
        return list(map(rules.feed_post if draft else self._remembering(rules), self._grounds(posts, draft)))

    def as_decided(self, verdicts: Mapping[str, Verdict]) -> list[FeedPost]:
        """Posts with verdicts that were stored, by post id. The words are those that the record holds now."""
        store, reasons = self._store, [reason for each in verdicts.values() for reason in each.reasons]
        sources = EvidenceRows(
            {each.id: each.post for each in store.posts.by_ids(each.post_id or "" for each in reasons)},
            {each.id: each for each in store.corrections.by_ids(each.correction_id or "" for each in reasons)},
        )

        def worded(reason: Reason, item: FeedPost) -> Reason:
            value = self._value_then(reason)
            if value and reason.decided_by in _BY_RULE:
                evidence = ruling_on(value, cases[item.id]).why
            else:
                alike = (each for each in item.verdict.reasons if each.decided_by == reason.decided_by)
                evidence = next((each.evidence for each in alike if each.value_id == reason.value_id), "")
            statement = name_of(value) if value else None
            return with_evidence(replace(reason, statement=statement, evidence=evidence), item.post, sources)

        posts = store.posts.by_ids(verdicts)
        items = {each.id: each for each in self.of(posts)}
        ruled = [each for each in posts if any(one.decided_by in _BY_RULE for one in verdicts[each.id].reasons)]
        cases = dict(zip((each.id for each in ruled), self.cases(ruled), strict=True))
        return [
            replace(item, verdict=Verdict(then.action, tuple(worded(each, item) for each in then.reasons)))
            for post_id, then in verdicts.items()
            if (item := items.get(post_id))
        ]

    def on_arrival(self, posts: Sequence[StoredPost]) -> list[Verdict]:
        """Each as at the time when it was fetched."""
        rules = self.rules()
        return [rules.verdict(each, self._clock.local(each.stored.fetched_at)) for each in self._grounds(posts)]

    def cases(self, posts: Sequence[StoredPost]) -> list[Case]:
        """With every score as it is, however low."""
        return list(map(self.rules().case, self._grounds(posts, exact=True)))

    def rules(self, draft: ScoredDraft | None = None, at: datetime | None = None) -> Rules:
        values, now = self._store.values.all(), at or self._clock.local()
        if draft:
            values = [*(value for value in values if value.id != draft[0].id), draft[0]]
        followed = frozenset(each.id for each in self._store.sources.followed())
        return Rules.at(now, tuple(values), self._settings.on_conflict, followed)

    def _grounds(
        self, posts: Sequence[StoredPost], draft: ScoredDraft | None = None, *, exact: bool = False
    ) -> list[Grounds]:
        family = self._with_ancestors(posts)
        texts = {each.text_hash for each in family.values()}
        scores = self._store.scores.of_texts(texts) if exact else matches_of_texts(self._store.db, texts)
        if draft:
            for text, score in draft[1].items():
                scores[text][draft[0].id] = score
        sights = self._sights(family.values(), draft)
        of_pictures = {at: [score for each in own for _, score in each.scores] for at, own in sights.items()}
        followed = {score.correction_id for by_value in scores.values() for score in by_value.values()}
        followed = followed.union(score.correction_id for own in of_pictures.values() for score in own) - {None}
        cited = self._cited(followed) if followed else {}
        corrections = self._store.corrections.latest_by_post(each.id for each in posts)

        def grounds_of(stored: StoredPost, correction: Correction | None, depth: int) -> Grounds:
            own = scores[stored.text_hash]
            citing = (*own.values(), *of_pictures.get(stored.id, ())) if cited else ()
            ids = [each.correction_id for each in citing if each.correction_id in cited]
            parent = family.get((stored.server, stored.post.reply_to or "")) if depth else None
            return Grounds(
                *(stored, tuple(own.items()), tuple(cited[each] for each in ids), correction),
                parent=grounds_of(parent, None, depth - 1) if parent else None,
                sights=sights.get(stored.id),
            )

        return [grounds_of(each, corrections.get(each.id), _ANCESTORS) for each in posts]

    def _sights(self, posts: Iterable[StoredPost], draft: ScoredDraft | None) -> Mapping[str, tuple[Sight, ...]]:
        ids = [each.id for each in posts if each.post.pictures] if self._sees else []
        sights = self._store.pictures.sights(ids) if ids else {}
        if draft is None:
            return sights

        def tried(sight: Sight) -> Sight:
            own = {draft[0].id: draft[2][sight.id]} if sight.id in draft[2] else {}
            return sight._replace(scores=tuple((dict(sight.scores) | own).items()))

        return {post_id: tuple(map(tried, own)) for post_id, own in sights.items()}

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

    def _cited(self, correction_ids: Iterable[object]) -> dict[int | None, Cited]:
        """Those that still stand."""
        corrections = self._store.corrections.by_ids(map(str, correction_ids))
        posts = {each.id: each for each in self._store.posts.by_ids(each.post_id or "" for each in corrections)}
        return {int(each.id): (each, posts.get(each.post_id or "")) for each in corrections}

    def _value_then(self, reason: Reason) -> Value | None:
        for each in reversed(self._store.values.history(reason.value_id or "")):
            if reason.revision in (None, each.revision):
                return Value(reason.value_id or "", each.statement, each.reading, by_hand=each.by_hand)
        return None


def _remembering(rules: Rules) -> Callable[[Grounds], FeedPost]:
    """Most changes to the record touch few posts, and the others need not be decided again."""
    return lru_cache(maxsize=_VERDICTS_REMEMBERED)(rules.feed_post)
