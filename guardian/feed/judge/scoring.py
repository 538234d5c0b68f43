"""Keeps the stored scores level with the posts, the values and the corrections, in short steps.

The recent posts come first. All others that wait are then read a batch at a time, beside the recent ones.
"""

from collections.abc import Collection, Mapping, Sequence

from guardian.feed.judge.assessment import Assessment, claims_of, first_scores, judged_as
from guardian.feed.judge.likeness import likeness_scores
from guardian.feed.judge.survey import BATCH, CORRECTIONS_KEPT_IN_VIEW, Survey, Surveyor
from guardian.feed.judge.window import Window
from guardian.models.types import Entailer
from guardian.store import Store
from guardian.store.backlog import Backlog
from guardian.store.corrections import Lesson
from guardian.store.marks import Marks
from guardian.store.posts import text_hash
from guardian.store.scores import LIKENESS, StoredScore
from guardian.store.work import Task
from policies.values import Value
from policies.verdicts import Correction

EMBEDDED_IN_A_STEP = 256
_ASKED_IN_A_STEP = 32
_EMBEDDED_IN_PASSING = 32


class Judge:
    def __init__(self, store: Store, surveyor: Surveyor, entailer: Entailer) -> None:
        self._store, self._surveyor, self._entailer = store, surveyor, entailer
        self._backlog = Backlog(store.db)
        self._latest: Assessment | None = None
        self._batch: list[str] = []

    def score(self, tasks: Sequence[Task]) -> Sequence[Task]:
        """Scores the recent posts from what is known already. It asks the entailment model nothing, so it is quick."""
        wanted = {str(task.subject) for task in tasks}
        values, has_likeness = self._follow(wanted)
        posts = self._surveyor.recent_posts()
        if values and posts:
            quick = self._surveyor.quick(posts, EMBEDDED_IN_A_STEP)
            if quick is None:
                return []
            begun = [value for value in values if self._answers(quick, claims_of(value.reading)[0])]
            full = self._surveyor.of_recent(_EMBEDDED_IN_PASSING) if begun else None
            for value in values:
                if full and value in begun:
                    self._save(value.id, self.assess(full, value).scores())
                else:
                    self._save(value.id, first_scores(quick, value.reading), only_new=True)
            self._store.work.add("refine", [value.id for value in values])
        if has_likeness and not self._read(LIKENESS, self._surveyor.of_recent(_EMBEDDED_IN_PASSING)):
            self._store.work.add("refine", [LIKENESS])
        if self._backlog.next(1, besides=[each.id for each in posts]):
            self._store.work.add("backlog")
        return tasks

    def score_unread_now(self, value: Value) -> None:
        """First scores without waiting for the worker, for those unread posts that are embedded already."""
        posts = self._store.posts.by_ids({*Marks(self._store.db).latest_unread(), *value.reading.examples})
        held = self._surveyor.spaces[0].vectors(Window.over(posts), embed_at_most=0)
        ready = [each for each in posts if all(key in held for key in Window.over([each]).hashes)]
        if survey := self._surveyor.quick(ready, embed_at_most=0):
            self._save(value.id, first_scores(survey, value.reading), only_new=True)

    def refine(self, tasks: Sequence[Task]) -> Sequence[Task]:
        survey = self._surveyor.of_recent(EMBEDDED_IN_A_STEP // 2)
        return [task for task in tasks if self._read(str(task.subject), survey)]

    def catch_up(self, tasks: Sequence[Task]) -> Sequence[Task]:
        """A step through the posts that are not among the recent ones."""
        if not self._backlog.values_for(self._batch):
            self._batch = self._backlog.next(BATCH)
        waiting = self._backlog.values_for(self._batch)
        if not waiting:
            return tasks
        if survey := self._surveyor.of_recent(EMBEDDED_IN_A_STEP // 2, and_posts=self._batch):
            texts = {survey.posts[each].text_hash for each in self._batch if each in survey.posts}
            self._read(waiting[0], survey, only=texts)
        return []

    def assess(self, survey: Survey, value: Value) -> Assessment:
        """A step ends with the head that the next one starts from, so the latest is kept."""
        answers = {claim: self._answers(survey, claim) for claim in claims_of(value.reading)}
        given = survey, value, answers, lessons_of(self._store, value)
        latest = self._latest
        self._latest = latest = latest if latest and latest.is_of(*given) else Assessment(*given)
        return latest

    def ask_more(self, survey: Survey, value: Value) -> bool:
        """Whether there was anything left to ask. The answers are kept by claim, so a preview's serve the value too."""
        pairs, window = self.assess(survey, value).open_questions()[:_ASKED_IN_A_STEP], survey.window
        if pairs:
            logits = self._entailer.logits([(window.texts[row], claim) for row, claim in pairs]).tolist()
            self._store.scores.save_entailments(
                (self._question(claim), window.hashes[row], logit)
                for (row, claim), logit in zip(pairs, logits, strict=True)
            )
        return bool(pairs)

    def _follow(self, wanted: Collection[str]) -> tuple[list[Value], bool]:
        """Queues the posts that a change bears on. Gives the values to judge, and whether to score likeness."""
        store, since = self._store, self._surveyor.a_day_ago()
        with store.db.transaction():
            values = [value for value in store.values.all() if value.id in wanted and value.is_judged]
            corrections = corrections_under_no_value(self._store) if LIKENESS in wanted else []
            reworded = [
                value
                for value in values
                if self._backlog.follow(
                    *(value.id, judged_as(value.reading), text_hash(repr((lessons_of(store, value), value.revision)))),
                    *(list(map(self._question, claims_of(value.reading))), since),
                )
            ]
            for value in reworded:
                store.scores.clear(value.id, but_those_as=judged_as(value.reading))
            if corrections:
                self._backlog.follow(LIKENESS, "", text_hash(repr([each.id for each in corrections])), [], since)
            for idle in {*wanted} - {value.id for value in values} - ({LIKENESS} if corrections else set()):
                store.scores.clear(idle)
        return values, bool(corrections)

    def _read(self, value_id: str, survey: Survey | None, only: Collection[str] | None = None) -> bool:
        """A step of close reading, which scores `only` those texts if they are given. Whether the scores are final."""
        if survey is None:
            return False
        value, asked = self._store.values.get(value_id), False
        if value_id == LIKENESS:
            scores = likeness_scores(survey, corrections_under_no_value(self._store))
        elif value and value.is_judged:
            asked = self.ask_more(survey, value)
            scores = self.assess(survey, value).scores()
        else:
            scores = {}
        texts = survey.window.rows_of if only is None else only
        self._save(value_id, {text: score for text, score in scores.items() if text in texts})
        if not asked:
            self._backlog.settle(value_id, [each for each in survey.posts.values() if each.text_hash in texts])
        return not asked

    def _save(self, value_id: str, scores: Mapping[str, StoredScore], *, only_new: bool = False) -> None:
        """Unless the value was removed meanwhile: then nothing of it may stay."""
        with self._store.db.transaction():
            if value_id == LIKENESS or self._store.values.get(value_id):
                self._store.scores.save(value_id, scores, only_new=only_new)
            else:
                self._store.scores.clear(value_id)

    def _answers(self, survey: Survey, claim: str) -> dict[int, float]:
        known = self._store.scores.entailments(self._question(claim), survey.window.hashes)
        return {row: known[key] for row, key in enumerate(survey.window.hashes) if key in known}

    def _question(self, claim: str) -> str:
        return text_hash(f"{self._entailer.name} {claim}")


def lessons_of(store: Store, value: Value) -> list[Lesson]:
    return store.corrections.lessons_for(value.id, CORRECTIONS_KEPT_IN_VIEW) + store.examples.lessons_for(value.id)


def corrections_under_no_value(store: Store) -> list[Correction]:
    """None, if they all ask to show a post: there is nothing for those to undo."""
    corrections = store.corrections.under_no_value(CORRECTIONS_KEPT_IN_VIEW) + store.examples.under_no_value()
    return corrections if any(each.action != "show" for each in corrections) else []
