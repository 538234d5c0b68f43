"""One value against the recent posts: what is known so far, and what to ask the entailment model next."""

import json
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from guardian.feed.judge import head
from guardian.feed.judge.genre import Trial
from guardian.feed.judge.learning import corrected
from guardian.feed.judge.same_story import story_margins
from guardian.feed.judge.space import parts_of
from guardian.feed.judge.survey import Survey
from guardian.store.corrections import Lesson
from guardian.store.posts import text_hash
from guardian.store.scores import StoredScore
from policies.languages import seems_foreign
from policies.lettering import says
from policies.values import Reading, Value
from policies.verdicts import DOUBT, threshold

Answers = Mapping[str, Mapping[int, float]]
"""For each claim, the entailment model's logit by passage row."""
_EXCEPTION_HOLDS = -1.0  # Below even odds: when unsure, show.


def judged_as(reading: Reading) -> str:
    """Changes only when the stored scores no longer answer this reading."""
    asked = reading.judged
    return text_hash(json.dumps([asked.subject, asked.kind, _excepted_subjects(reading), *asked.examples]))[:12]


def exception_of(score: StoredScore, reading: Reading) -> str | None:
    """The excepted subject that the post is about."""
    return None if score.exception is None else _excepted_subjects(reading)[score.exception]


def claims_of(reading: Reading) -> list[str]:
    """The value's own claim; the same as for a tone, which may suit a subject better; then one for each exception."""
    being = _claim("is", reading.judged.subject)
    own = being if reading.judged.kind == "tone" else _claim("is about", reading.judged.subject)
    return [own, being, *(_claim("is about", subject) for subject in _excepted_subjects(reading))]


def first_scores(survey: Survey, reading: Reading) -> dict[str, StoredScore]:
    """From one embedding of each post."""
    subject = reading.judged.subject
    matches = head.to_score(
        story_margins(survey, reading) if reading.examples else head.first_margins(survey.lean(subject))
    )
    for subject in _excepted_subjects(reading):
        excepted = head.to_score(head.first_margins(survey.lean(subject))) >= DOUBT
        matches = np.where(excepted, np.minimum(matches, DOUBT), matches)
    name = judged_as(reading)
    return {
        text: StoredScore(name, match, "embedding", position, None, None)
        for text, (position, _, match) in best_passages(survey, matches).items()
    }


def best_passages(survey: Survey, matches: head.Numbers) -> dict[str, tuple[int, int, float]]:
    """For each post's text, the position, row and score of its best passage. With no words, the score is 0."""
    rounded = matches.round(3).tolist()
    return {
        text: max(
            ((position, row, rounded[row]) for position, row in rows.items()),
            key=lambda each: each[2],
            default=(0, -1, 0.0),
        )
        for text, rows in survey.window.rows_of.items()
    }


class Assessment:
    def __init__(self, survey: Survey, value: Value, answers: Answers, lessons: Sequence[Lesson]) -> None:
        self._given = survey, value, answers, lessons
        self._survey, self._value = survey, value
        subject, is_foreign = value.reading.judged.subject, seems_foreign(value.statement)
        self._lean = survey.lean_in_any_language(subject) if is_foreign else survey.lean(subject)
        about, being, *self._exception_claims = claims = claims_of(value.reading)
        self._trial = Trial(about, about if is_foreign else being, answers)
        self._claim = self._trial.winner()
        self._answers = {
            claim: head.with_stand_ins(answers[claim], survey.lean_in_any_language(each))
            if is_foreign
            else answers[claim]
            for claim, each in zip(claims, [subject, subject, *_excepted_subjects(value.reading)], strict=True)
        }
        self._by_neighbours = head.fitted(survey.features, self._answers[self._claim])
        margins = head.margins_of(self._by_neighbours, self._lean, self._answers[self._claim])
        if value.reading.examples:
            margins = story_margins(survey, value.reading)
        self._untaught = head.to_score(margins)
        self._lessons = self._by_row(lessons)
        self._corrected = corrected(
            survey.features, margins, {row: each.matches for row, each in self._lessons.items()}
        )
        self._best = best_passages(survey, head.to_score(self._corrected.margins))

    def is_of(self, survey: Survey, value: Value, answers: Answers, lessons: Sequence[Lesson]) -> bool:
        return survey is self._survey and (value, answers, lessons) == self._given[1:]

    def open_questions(self) -> list[tuple[int, str]]:
        """Passage rows and claims, most useful first."""
        exceptions = [
            (row, claim)
            for claim in self._exception_claims
            for text in self._may_be_excepted
            for row in self._survey.window.rows_of[text].values()
            if row not in self._answers[claim]
        ]
        if self._value.reading.examples:
            return sorted(set(exceptions))
        with_text = slice(len(self._survey.window.hashes))
        if trial := self._trial.open_questions(self._lean[with_text]):
            return sorted(set(exceptions)) + trial
        own = head.worth_asking(self._by_neighbours[with_text], self._lean[with_text], self._answers[self._claim])
        return sorted(set(exceptions)) + [(row, self._claim) for row in own]

    def scores(self) -> dict[str, StoredScore]:
        name, untaught = judged_as(self._value.reading), best_passages(self._survey, self._untaught)
        scores = {}
        for text, (position, row, match) in self._best.items():
            lesson = self._lesson_behind(text) if self._lessons else None
            exception, is_settled = self._exception_for(text) if text in self._may_be_excepted else (None, True)
            scores[text] = StoredScore(
                judged_as=name,
                match=match if is_settled else min(match, DOUBT),
                stage="entailment" if row in self._answers[self._claim] else "embedding",
                passage=position,
                correction_id=int(lesson.correction_id) if lesson else None,
                exception=exception,
                untaught=untaught[text][2] if self._lessons else None,
            )
        return scores

    @cached_property
    def _may_be_excepted(self) -> set[str]:
        """Exceptions are asked about only where the value may match, by its score or by its very words."""
        if not self._exception_claims:
            return set()
        words = [self._value.reading.subject, *self._value.reading.words]
        return {
            each.text_hash
            for each in self._survey.posts.values()
            if self._best[each.text_hash][2] >= DOUBT or any(says(each.post.text_with_pictures, word) for word in words)
        }

    def _lesson_behind(self, text: str) -> Lesson | None:
        """The correction of a similar post that made this one a match, or that kept it from being one."""
        _, row, match = self._best[text]
        if match >= threshold(self._value):
            return self._lessons.get(int(self._corrected.lifted_by[row]))
        rows = sorted(self._survey.window.rows_of[text].values(), key=lambda row: -self._untaught[row])
        return self._lessons.get(int(self._corrected.lowered_by[rows[0]])) if rows else None

    def _exception_for(self, text: str) -> tuple[int | None, bool]:
        """The exception that a post falls under, and whether that is known yet."""
        is_settled = True
        for index, claim in enumerate(self._exception_claims):
            logits = [self._answers[claim].get(row) for row in self._survey.window.rows_of[text].values()]
            if any(logit is not None and logit > _EXCEPTION_HOLDS for logit in logits):
                return index, True
            is_settled &= None not in logits
        return None, is_settled

    def _by_row(self, newest_first: Sequence[Lesson]) -> dict[int, Lesson]:
        """A lesson is about its post's best passage. A no is also about any other that seemed to match."""
        by_row: dict[int, Lesson] = {}
        for lesson in reversed(newest_first):
            rows = sorted(self._survey.rows_of_post.get(lesson.post_id, ()), key=lambda row: -self._untaught[row])
            others = [] if lesson.matches else [row for row in rows if self._untaught[row] >= DOUBT]
            by_row |= dict.fromkeys(rows[:1] + others, lesson)
        return by_row


def _excepted_subjects(reading: Reading) -> list[str]:
    return list(map(str, reading.judged.exceptions))


def _claim(verb: str, subject: str) -> str:
    return f"This text {verb} {' or '.join(parts_of(subject))}."
