"""Keeps the pictures' scores level with the values and the corrections. It needs only their vectors."""

from collections.abc import Sequence

import numpy as np

from guardian.feed.judge.assessment import judged_as
from guardian.feed.judge.head import Numbers, to_score
from guardian.feed.judge.passages import is_only_a_caption
from guardian.feed.judge.scoring import corrections_under_no_value, lessons_of
from guardian.feed.judge.survey import CORRECTIONS_KEPT_IN_VIEW
from guardian.feed.pictures.margins import likeness, margins_for, taught
from guardian.feed.pictures.phrases import Phrases
from guardian.models.types import Floats, PictureEmbedder
from guardian.store import Store
from guardian.store.pictures import Seen, picture_score
from guardian.store.posts import StoredPost, text_hash
from guardian.store.scores import LIKENESS, StoredScore
from policies.values import Value
from policies.verdicts import threshold

_FOR_A_TONE = -2.5  # A tone is in words, so a picture must show it beyond doubt.
_CAME_CLOSE = -2.5
_MUCH_ALIKE, _ALIKE_SLOPE = 0.7, 10.0

_Scores = dict[int, StoredScore]
"""By the picture's id."""


class PictureJudge:
    def __init__(self, store: Store, embedder: PictureEmbedder, phrases: Phrases) -> None:
        self._store, self._rows, self._name, self._phrases = store, store.pictures, embedder.name, phrases

    def score(self) -> bool:
        """New pictures under each value, and all of them under one that has changed. Whether there were any."""
        marks, values = self._rows.judged_by(), {each.id: each for each in self._store.values.all()}
        scored = False
        for value_id, before in marks.items():
            value = values.get(value_id)
            if value_id != LIKENESS and not (value and value.is_judged_by_sight):
                continue
            lessons = lessons_of(self._store, value) if value else corrections_under_no_value(self._store)
            # A corrected post's picture may be seen only after the correction.
            teaching = [each.id for each in self._rows.seen_in(each.post_id or "0" for each in lessons)]
            mark = text_hash(repr((value and value.revision, lessons, teaching)))
            if seen := self._rows.unscored(value_id) if mark == before else self._rows.all_seen():
                scores = self._under(value, seen, keep=True) if value else self._by_likeness(seen)
                self._rows.save_scores(value_id, mark, scores)
                scored = True
        return scored

    def try_out(self, draft: Value, posts: Sequence[StoredPost]) -> _Scores:
        """Nothing of the draft is stored."""
        seen = self._rows.seen_in(each.id for each in posts) if draft.is_judged_by_sight else []
        return self._under(draft, seen, keep=False) if seen else {}

    def remember(self, corrected: Sequence[StoredPost]) -> None:
        """Keeps the vectors of pictures that may be teaching, in posts that are about to expire."""
        sights, close = self._rows.sights(each.id for each in corrected), to_score(np.array(_CAME_CLOSE))
        for post in corrected:
            scores = [score for sight in sights[post.id] for _, score in sight.scores]
            came_close = any(each.untaught is not None and each.untaught >= close for each in scores)
            if (seen := self._rows.seen_in([post.id])) and (came_close or is_only_a_caption(post.post)):
                self._store.examples.save(post.id, self._name, _vectors(seen))

    def _under(self, value: Value, seen: Sequence[Seen], *, keep: bool) -> _Scores:
        subject, *excepted = self._phrases.subjects_of(value, keep=keep)
        pictures, lessons = _vectors(seen), lessons_of(self._store, value)

        def margins_of(vectors: Floats) -> Numbers:
            return margins_for(subject, vectors, self._phrases) + _FOR_A_TONE * (value.reading.judged.kind == "tone")

        # A lesson is about its post's best picture, unless that is far off and the post has words to go by.
        teaching, shown = [], self._pictures_of([each.post_id for each in lessons])
        for lesson in (each for each in lessons if each.post_id in shown):
            vectors, is_all_there_is = shown[lesson.post_id]
            own = margins_of(vectors)
            if is_all_there_is or own.max() >= _CAME_CLOSE:
                teaching.append((lesson, vectors[own.argmax()], own.max()))
        untaught = margins = margins_of(pictures)
        moved_by = np.full(len(seen), -1)
        if teaching:
            taught_by, examples, owns = zip(*teaching, strict=True)
            said_yes = np.array([each.matches for each in taught_by])
            margins, moved_by = taught(untaught, likeness(pictures, np.array(examples)), np.array(owns), said_yes)

        spared = [margins_for(each, pictures, self._phrases) >= 0 for each in excepted]
        name, needed, scores = judged_as(value.reading), threshold(value), {}
        matches, before = to_score(margins).round(3).tolist(), to_score(untaught).round(3).tolist()
        for row, each in enumerate(seen):
            is_turned = (matches[row] >= needed) != (before[row] >= needed)
            correction_id = int(teaching[moved_by[row]][0].correction_id) if is_turned else None
            exception = next((index for index, shows in enumerate(spared) if shows[row]), None)
            scores[each.id] = picture_score(
                name, matches[row], correction_id, exception, before[row] if teaching else None
            )
        return scores

    def _by_likeness(self, seen: Sequence[Seen]) -> _Scores:
        """A picture follows the nearest that was corrected under no value, if they are much alike."""
        corrections = corrections_under_no_value(self._store)
        shown = self._pictures_of([each.post_id or "" for each in corrections])
        teaching = [
            (each, vector)
            for each in corrections
            if each.post_id in shown and shown[each.post_id][1]
            for vector in shown[each.post_id][0]
        ]
        scores = {each.id: picture_score("", 0.0, None, None, None) for each in seen}
        if acting := [row for row, (each, _) in enumerate(teaching) if each.action != "show"]:
            alike = likeness(_vectors(seen), np.array([vector for _, vector in teaching]))
            for each, row in zip(seen, alike, strict=True):
                if row[acting].max() >= _MUCH_ALIKE:
                    match = round(float(to_score(_ALIKE_SLOPE * (row.max() - _MUCH_ALIKE))), 3)
                    scores[each.id] = picture_score("", match, int(teaching[row.argmax()][0].id), None, None)
        return scores

    def _pictures_of(self, post_ids: Sequence[str]) -> dict[str, tuple[Floats, bool]]:
        """Of corrected posts, each with whether it has little else. Screenshots all look alike, and teach by words."""
        kept = self._store.examples.vectors(self._name, CORRECTIONS_KEPT_IN_VIEW)
        found = {post_id: (kept[post_id], True) for post_id in post_ids if post_id in kept}
        for stored in self._store.posts.by_ids(post_ids):
            if stored.post.pictures and (seen := self._rows.seen_in([stored.id])):
                found[stored.id] = _vectors(seen), is_only_a_caption(stored.post)
        return {
            post_id: (plain, is_all_there_is)
            for post_id, (vectors, is_all_there_is) in found.items()
            if len(plain := vectors[self._phrases.wordiness(vectors) <= 0])
        }


def _vectors(seen: Sequence[Seen]) -> Floats:
    return np.array([each.vector for each in seen])
