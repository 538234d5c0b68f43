"""The day in a page. Code does the counting; the model sees only the user's own words, never a post."""

from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel

from connectors.errors import InputError, UnavailableError
from guardian.clock import Clock
from guardian.companion.commitments.outcomes import Outcomes
from guardian.companion.digest.stories import DayStories, KeptStory, MayGoOut, is_not_private, pointers_to
from guardian.companion.digest.tally import Counts, Tally, ValueCount, grouped, named, tally
from guardian.companion.digest.writing import DayNews, DigestWriter
from guardian.companion.drift import is_a_question_of_drift
from guardian.companion.planning.plan import Plan
from guardian.companion.planning.planner import Planner
from guardian.companion.reflection import Reflector
from guardian.feed.briefing.parts import Story
from guardian.feed.reader import FeedReader
from guardian.home import Home
from guardian.store import Store
from guardian.store.days import DayRecord
from guardian.store.sources import Gap
from policies.disclosure import Generated
from policies.memories import Memory
from policies.ranking import FeedPost


@dataclass(frozen=True)
class Outcome:
    """How a part of the plan went. Guardian knows only what the user told it."""

    title: str
    state: Literal["ahead", "told", "unheard"]
    told: Memory | None


@dataclass(frozen=True)
class Digest:
    date: date
    made_at: datetime | None
    summary: Generated | None
    note: str | None
    """Why there is no summary."""
    news: list[DayNews]
    stories: list[Story]
    posts: list[FeedPost]
    counts: Counts
    by_value: list[ValueCount]
    reflections: list[Memory]
    sources: list[Memory]
    """The memories that the reflections cite."""
    plan: Plan
    gaps: list[Gap]
    against_plan: list[Outcome]
    insight: Memory | None
    """The reflection with the most evidence."""
    question: Generated | None


class _Saved(BaseModel):
    """Counts and ids, so that what is forgotten drops out."""

    counts: Counts
    by_value: list[ValueCount]
    log_id: str | None = None
    note: str | None = None
    question_log_id: str | None = None
    stories: list[KeptStory] | None = None
    """None in a digest of an earlier format."""


class Digests:
    def __init__(
        self,
        home: Home,
        store: Store,
        feed: FeedReader,
        stories: DayStories,
        reflector: Reflector,
        planner: Planner,
        outcomes: Outcomes,
        writer: DigestWriter,
        clock: Clock,
    ) -> None:
        self._home, self._store, self._feed, self._reflector = home, store, feed, reflector
        self._planner, self._outcomes, self._writer, self._clock = planner, outcomes, writer, clock
        self._stories = stories

    def get(self, day: date, *, in_stories: MayGoOut | None = is_not_private) -> Digest:
        """Calls no model. Today's posts and counts are as they stand now; a past day keeps what was decided then.

        `in_stories` says which posts the stories may have. With None, no stories are looked for.
        """
        self._refuse_future(day)
        record = self._store.days.get("digest", day)
        saved = _Saved.model_validate_json(record.body) if record else None
        if saved and day < self._clock.today():
            by_value = [named(each, self._store.values) for each in saved.by_value]
            counted = grouped(saved.counts, by_value, self._feed.as_decided(self._store.days.digest_posts(day)))
        else:
            counted = tally(self._feed.of_day(day))
        reflections, plan = self._reflector.of_day(day), self._planner.get(day)
        insights = [each for each in reflections if not is_a_question_of_drift(each)]
        return Digest(
            date=day,
            made_at=record.made_at if record else None,
            summary=self._store.outputs.generated(saved.log_id if saved else None),
            note=saved.note if saved else None,
            news=self._writer.news(day),
            stories=self._stories_of(day, saved, in_stories) if in_stories else [],
            posts=counted.posts,
            counts=counted.counts,
            by_value=counted.by_value,
            reflections=reflections,
            sources=self._store.memories.by_ids(cited for each in reflections for cited in each.cites),
            plan=plan,
            gaps=self._store.sources.gaps_found(*self._clock.span(day)),
            against_plan=self._against(plan),
            insight=max(insights, key=lambda each: len(each.cites), default=None),
            question=self._store.outputs.generated(saved.question_log_id if saved else None),
        )

    def get_or_make(self, day: date) -> Digest:
        """Asked for before the evening, today's digest is written then, if there is anything to write about."""
        if day == self._clock.today() and self._writer.notes(day):
            with self._home.lock("digest"):
                if self._store.days.get("digest", day) is None:
                    try:
                        self._writer.prepare()
                    except UnavailableError as error:
                        return replace(self.get(day), note=str(error))
                    self._make(day, by_schedule=False)
        return self.get(day)

    def make(self, day: date, *, by_schedule: bool = False) -> Digest:
        self._refuse_future(day)
        with self._home.lock("digest"):
            self._make(day, by_schedule=by_schedule)
        return self.get(day)

    def _make(self, day: date, *, by_schedule: bool) -> None:
        try:
            if day == self._clock.today():
                self._reflector.reflect(by_schedule=by_schedule)
            summary, note = self._writer.summary(day)
        except UnavailableError as error:
            summary, note = None, str(error)
        now = self.get(day)
        summary, counted = summary or now.summary, Tally(now.counts, now.by_value, now.posts)
        unheard = [each.title for each in now.against_plan if each.state == "unheard"]
        with self._store.db.transaction():
            question = self._writer.question(day, now.reflections, unheard, counted)
            saved = _Saved(
                counts=now.counts,
                by_value=now.by_value,
                log_id=summary.log_id if summary else None,
                note=None if summary else note,
                question_log_id=question.log_id if question else None,
                stories=list(map(pointers_to, now.stories)),
            )
            body = saved.model_dump_json(exclude={"by_value": {"__all__": {"statement"}}})
            self._store.days.save("digest", day, DayRecord(self._clock.now(), by_schedule, body))
            self._store.days.save_digest_posts(day, {each.id: each.verdict for each in now.posts})
            self._writer.observe(day, counted)

    def _stories_of(self, day: date, saved: _Saved | None, may_go_out: MayGoOut) -> list[Story]:
        if saved and saved.stories is not None and day < self._clock.today():
            return self._stories.as_they_stand(saved.stories, may_go_out)
        return self._stories.among(self._feed.of_day(day), may_go_out)

    def _against(self, plan: Plan) -> list[Outcome]:
        now = self._clock.local()
        ends = {block.title: block.end for block in plan.blocks if block.kind != "reading"}
        sources = {each.title: each.id for each in plan.commitments}
        outcomes = []
        for title in dict.fromkeys([*ends, *sources]):
            told = self._outcomes.word_of(title, plan.date, sources.get(title))
            is_ahead = not plan.is_past and title in ends and ends[title] > now.time()
            outcomes.append(Outcome(title, "told" if told else "ahead" if is_ahead else "unheard", told))
        return outcomes

    def _refuse_future(self, day: date) -> None:
        if day > self._clock.today():
            raise InputError(cause=f"{day} has not happened yet.", fix="Ask for today or an earlier day.")
