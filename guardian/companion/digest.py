"""The day in a page. Code does the counting; the model sees only the user's own words, never a post."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime

from pydantic import BaseModel

from connectors.errors import InputError, UnavailableError
from guardian.clock import Clock
from guardian.companion.grounding import unsupported
from guardian.companion.planning import Plan, Planner
from guardian.companion.reflection import Reflector
from guardian.feed.reader import FeedReader
from guardian.home import Home
from guardian.models.generate import LoggedModel, Request
from guardian.models.prompting import Message, render
from guardian.models.types import Entailer
from guardian.store import Store
from guardian.store.days import DayRecord
from guardian.store.lineage import link
from guardian.store.sources import Gap
from policies.disclosure import Generated
from policies.memories import USERS_OWN_WORDS, Memory, is_question
from policies.ranking import FeedPost

MAX_POSTS = 10
_NOTES_IN_SUMMARY = 5


class Counts(BaseModel):
    posts: int
    raised: int
    shown: int
    folded: int
    unjudged: int


class ValueCount(BaseModel):
    value_id: str | None
    """None for the user's corrections and the filters on their server."""
    statement: str
    raised: int
    folded: int


@dataclass(frozen=True)
class Digest:
    date: date
    made_at: datetime | None
    summary: Generated | None
    note: str | None
    """Why there is no summary."""
    posts: list[FeedPost]
    counts: Counts
    by_value: list[ValueCount]
    reflections: list[Memory]
    sources: list[Memory]
    """The memories that the reflections cite."""
    plan: Plan
    gaps: list[Gap]


class _Saved(BaseModel):
    counts: Counts
    by_value: list[ValueCount]
    log_id: str | None = None
    note: str | None = None


class Digests:
    def __init__(
        self,
        home: Home,
        store: Store,
        feed: FeedReader,
        reflector: Reflector,
        planner: Planner,
        model: LoggedModel,
        entailer: Entailer,
        clock: Clock,
    ) -> None:
        self._home, self._store, self._feed, self._reflector = home, store, feed, reflector
        self._planner, self._model, self._entailer, self._clock = planner, model, entailer, clock

    def get(self, day: date) -> Digest:
        """Calls no model. Today's posts and counts are as they stand now; a past day keeps what was decided then."""
        self._refuse_future(day)
        record = self._store.days.get("digest", day)
        saved = _Saved.model_validate_json(record.body) if record else None
        if saved and day < self._clock.today():
            tally, posts = saved, self._saved_posts(day)
        else:
            tally, posts = self._tally(day)
        reflections = self._reflector.of_day(day)
        return Digest(
            date=day,
            made_at=record.made_at if record else None,
            summary=self._store.outputs.generated(saved.log_id if saved else None),
            note=saved.note if saved else None,
            posts=posts,
            counts=tally.counts,
            by_value=tally.by_value,
            reflections=reflections,
            sources=self._store.memories.by_ids(cited for each in reflections for cited in each.cites),
            plan=self._planner.get(day),
            gaps=self._store.sources.gaps_found(*self._clock.span(day)),
        )

    def get_or_make(self, day: date) -> Digest:
        """Asked for before the evening, today's digest is written then, if there is anything to write about."""
        if day == self._clock.today() and self._notes(day):
            with self._home.lock("digest"):
                if self._store.days.get("digest", day) is None:
                    try:
                        self._model.prepare()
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
                self._reflector.reflect()
            summary, note = self._summarise(day)
        except UnavailableError as error:
            summary, note = None, str(error)
        now = self.get(day)
        summary = summary or now.summary
        saved = _Saved(
            counts=now.counts,
            by_value=now.by_value,
            log_id=summary.log_id if summary else None,
            note=None if summary else note,
        )
        with self._store.db.transaction():
            self._store.days.save("digest", day, DayRecord(self._clock.now(), by_schedule, saved.model_dump_json()))
            self._store.days.save_digest_posts(day, {each.id: each.verdict for each in now.posts})

    def _notes(self, day: date) -> list[Memory]:
        """What matters most of what the user said that day. Words about the feed stand in if there are no others."""
        said = self._store.memories.between(*self._clock.span(day), kinds=USERS_OWN_WORDS)
        told = [each for each in said if each.is_users_own and not is_question(each.text)]
        about_life = [each for each in told if each.kind in ("chat", "note") and each.importance > 2]
        weightiest = sorted(about_life or told, key=lambda each: each.importance)
        return sorted(weightiest[-_NOTES_IN_SUMMARY:], key=lambda each: each.at)

    def _summarise(self, day: date) -> tuple[Generated | None, str]:
        notes = self._notes(day)
        if not notes:
            return None, "You told Guardian nothing on this day, so there is nothing to reflect on."
        texts, inputs = [each.text for each in notes], [link("memory", each.id) for each in notes]
        request = Request("digest", [Message("user", render("digest", notes=texts))], inputs, 120, max_sentences=2)
        summary = self._model.write(request, lambda text: unsupported(text, texts, self._entailer))
        return summary, "The model wrote nothing that your words support."

    def _tally(self, day: date) -> tuple[_Saved, list[FeedPost]]:
        posts = self._feed.of_day(day)
        actions = Counter(each.verdict.action for each in posts)
        counts = Counts(
            posts=len(posts),
            raised=actions["raise"],
            shown=actions["show"],
            folded=actions["fold"],
            unjudged=actions["unjudged"],
        )
        raised = [each for each in posts if each.verdict.action == "raise" and not each.post.is_private]
        best = sorted(raised, key=lambda each: -each.verdict.reasons[0].score)
        return _Saved(counts=counts, by_value=_by_value(posts)), best[:MAX_POSTS]

    def _saved_posts(self, day: date) -> list[FeedPost]:
        return [
            replace(self._feed.post(post_id), verdict=then)
            for post_id, then in self._store.days.digest_posts(day).items()
        ]

    def _refuse_future(self, day: date) -> None:
        if day > self._clock.today():
            raise InputError(cause=f"{day} has not happened yet.", fix="Ask for today or an earlier day.")


def _by_value(posts: Sequence[FeedPost]) -> list[ValueCount]:
    """Each post counts once, under the reason that decided it."""
    counts: dict[str | None, ValueCount] = {}
    for each in posts:
        if each.verdict.action in ("raise", "fold"):
            reason = each.verdict.reasons[0]
            value_id, statement = (
                (reason.value_id, reason.statement)
                if reason.statement
                else (None, "Your corrections and server filters")
            )
            count = counts.setdefault(value_id, ValueCount(value_id=value_id, statement=statement, raised=0, folded=0))
            count.raised += each.verdict.action == "raise"
            count.folded += each.verdict.action == "fold"
    return sorted(counts.values(), key=lambda count: -count.raised - count.folded)
