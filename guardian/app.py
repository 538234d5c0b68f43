"""Puts Guardian together. Routes, pages and jobs call this and hold no logic."""

import threading
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from importlib.metadata import version

from connectors.errors import GuardianError
from guardian.clock import Clock
from guardian.companion import listening
from guardian.companion.acquaintance import Acquaintance
from guardian.companion.actions import Actor
from guardian.companion.aims import Aims
from guardian.companion.calendar.importing import CalendarImporter
from guardian.companion.calendar.writing import CalendarWriter
from guardian.companion.care import Care
from guardian.companion.chat.acting import Acting, Lookups
from guardian.companion.chat.asides import Asides
from guardian.companion.chat.catching_up import CatchingUp
from guardian.companion.chat.feed_answers import FeedAnswers
from guardian.companion.chat.feed_questions import FeedQuestions
from guardian.companion.chat.finding import Finder
from guardian.companion.chat.keeping import Keeping
from guardian.companion.chat.life_answers import LifeAnswers
from guardian.companion.chat.prompt import Prompter
from guardian.companion.chat.recall import Recall
from guardian.companion.chat.requests import Requests
from guardian.companion.chat.settling import Settling
from guardian.companion.chat.shown import Transcript
from guardian.companion.chat.talk import Talker
from guardian.companion.chat.turns import Chat, Reply
from guardian.companion.chat.value_changes import ValueChanges
from guardian.companion.commitments.book import Commitments
from guardian.companion.commitments.keeper import Keeper
from guardian.companion.commitments.outcomes import Outcomes
from guardian.companion.commitments.reminders import Reminders
from guardian.companion.digest.daily import Digests
from guardian.companion.digest.stories import DayStories
from guardian.companion.digest.writing import DigestWriter
from guardian.companion.drift import Drift
from guardian.companion.facts import Facts
from guardian.companion.listening import Listener
from guardian.companion.persona import PersonaFile
from guardian.companion.planning.editing import PlanEditor
from guardian.companion.planning.planner import Planner
from guardian.companion.reflection import THE_USER, Reflector
from guardian.demo import DEMO_VALUES
from guardian.feed.account import Accounts, AccountSummary
from guardian.feed.briefing.briefer import Briefer
from guardian.feed.briefing.following import Following
from guardian.feed.briefing.glancer import Glancer
from guardian.feed.briefing.summaries import Summaries
from guardian.feed.corrections import Corrector
from guardian.feed.judge.scoring import Judge
from guardian.feed.judge.survey import Surveyor
from guardian.feed.naming import Namer
from guardian.feed.pictures.looking import Looker
from guardian.feed.preview import Preview, Previews
from guardian.feed.proposals import Proposer
from guardian.feed.questions import Questioner
from guardian.feed.reader import FeedPage, FeedReader
from guardian.feed.relevance import Relevance
from guardian.feed.retention import Retention
from guardian.feed.saved import Saved
from guardian.feed.search import FeedSearch
from guardian.feed.sources import SourceList
from guardian.feed.sync import Syncer
from guardian.feed.unanswered import Unanswered
from guardian.feed.values import MAX_VALUES, StatedValues
from guardian.feed.verdicts import Verdicts
from guardian.home import Home
from guardian.memory.stream import MemoryStream
from guardian.mind import Mind
from guardian.models.auditor import Auditor
from guardian.models.backends import Capabilities
from guardian.models.choice import choose_model, summary_of
from guardian.models.downloads import Download
from guardian.models.generate import LoggedModel, Piece
from guardian.models.kit import ModelKit
from guardian.outlets.filter_sync import FilterSync
from guardian.outlets.notifier import Notifier
from guardian.settings import Backend, Settings, load_settings, save_model_choice
from guardian.speech.faculties import Speech
from guardian.store import Store
from guardian.store.database import refuse_newer
from guardian.store.marks import Marks
from guardian.store.sources import Gap
from guardian.store.work import Task
from guardian.worker import Handler, Worker
from policies.values import Value

VERSION = version("guardian-companion")
_GAPS_SHOWN_FOR = timedelta(days=2)


@dataclass(frozen=True)
class ModelStatus:
    backend: Backend | None
    name: str
    remote_allowed: bool
    problem: str | None
    capabilities: Capabilities | None
    summary: str
    """Which model is in use, in a few words."""


@dataclass(frozen=True)
class Status:
    version: str
    demo: bool
    account: AccountSummary | None
    model: ModelStatus
    last_sync: datetime | None
    pending: int
    stalled: bool
    """Some of the pending work is failing, and `problems` says why."""
    downloads: list[Download]
    gaps: list[Gap]
    problems: list[str]


class Guardian:
    def __init__(self, home: Home, settings: Settings, models: ModelKit, clock: Clock) -> None:
        home.create()
        self.home, self.settings, self.clock, self.models = home, settings, clock, models
        self.downloads = models.downloads
        self.store = store = Store(home.data, clock.now)
        self.model = LoggedModel(settings.model, store, clock, models)

        self.accounts = Accounts(home, store, clock)
        self.sources = SourceList(store, self.accounts)
        self.syncer = Syncer(home, store, self.accounts, clock)
        self.surveyor = Surveyor(store, models.posts, models.memories, clock)
        judge = Judge(store, self.surveyor, models.entailer)
        # The demo's drawings are on no server, and each has its alt text.
        eyes = models.eyes if settings.feed.see_pictures and not home.demo else None
        self.looker = Looker(store, eyes, self.accounts.media_origins, clock) if eyes else None
        picture_judge = self.looker.judge if self.looker else None
        self.verdicts = verdicts = Verdicts(store, settings.feed, clock, sees=eyes is not None)
        self.values = StatedValues(store, models.posts, clock)
        self.feed = FeedReader(store, verdicts, settings.feed, clock)
        self.search = FeedSearch(store, verdicts, Relevance(self.surveyor.spaces, models.entailer))
        self.corrections = Corrector(store, self.feed, self.values, clock)
        self._previews = Previews(self.surveyor, judge, verdicts, picture_judge)
        self.questions = Questioner(store, self.surveyor, verdicts, clock)
        self.proposals = Proposer(store, self.values, Namer(models.posts, models.entailer), self.model)
        self.unanswered, self.saved = Unanswered(store, verdicts, clock), Saved(store, verdicts)
        summaries = Summaries(store, self.model, models)
        self.briefer = Briefer(store, verdicts, self.surveyor.spaces, summaries, self.unanswered)
        self.glancer = Glancer(store, self.briefer, self.feed)
        self.following = Following(store, self.values, judge, clock)
        if home.demo:
            self._give_the_demo_its_values()

        self.mind = Mind(THE_USER, store, clock, self.model, Auditor(models), models, settings.memory)
        self.index, self.retriever = self.mind.index, self.mind.retriever
        self.memory = MemoryStream(store, self.index, clock)
        self._add_companion(DayStories(self.feed, self.briefer, summaries))
        self.filter_sync = FilterSync(home, store, self.accounts, verdicts, clock)
        self.reminders = Reminders(store, settings.reminders, clock)
        self.notifier = Notifier(store.db, self.reminders, settings.reminders)
        self.calendar = CalendarWriter(store, self.reminders.usual, clock)
        self.calendar_imports = CalendarImporter(store, self.commitments, clock)

        handlers = [
            Handler("score", MAX_VALUES + 1, judge.score),
            Handler("propose", 1, self.proposals.propose),
            Handler("understand", listening.BATCH, self.listener.catch_up),
            Handler("withdraw", 100, summaries.withdraw),
            *self.memory.handlers,
            Handler("refine", 1, judge.refine),
            Handler("filters", 1, self.filter_sync.reconcile, self.filter_sync.is_due),
            Handler("expire", 1, Retention(home, store, self.surveyor, settings.feed, clock, picture_judge).expire),
            Handler("backlog", 1, judge.catch_up),
            Handler("brief", 1, self.briefer.prepare),
            Handler("pictures", 1, self._look, lane="picture-work" if eyes else "work"),
            Handler("summarise", 1, self.briefer.summarise, lane="slow-work"),
        ]
        self.worker = Worker(home, store.work, handlers)
        self.speech = Speech(models.transcriber, models.voice, self.worker)

    @classmethod
    def open(cls, home: Home, after: "Guardian | None" = None) -> "Guardian":
        """With the user's settings and the real models. The first time, it chooses a language model and saves that.

        It takes over the loaded models and the clock of the Guardian that it comes `after`.
        """
        refuse_newer(home.record)
        home.create()
        settings = load_settings(home)
        chosen = choose_model(settings.model)
        if chosen != settings.model:
            save_model_choice(home, chosen)
        clock = replace(after.clock, zone=settings.timezone) if after else Clock(settings.timezone)
        models = after.models if after else ModelKit.standard()
        return cls(home, settings.model_copy(update={"model": chosen}), models, clock)

    def start(self) -> None:
        """Starts the background work, and fetches the models before they are needed."""
        self.store.work.add("check_index")
        self.store.work.add("expire")  # So that a shorter feed.keep_days acts at once.
        self.store.work.add("brief")
        self.store.work.add("pictures")  # Seeing may just have been turned on.
        self.worker.start()
        threading.Thread(target=self._get_models_ready, name="guardian-models", daemon=True).start()

    def status(self) -> Status:
        db, model, now = self.store.db, self.settings.model, self.clock.now()
        problems = [
            db.state("sync_problem"),
            self.filter_sync.problem(),
            self.notifier.problem(),
            *self.worker.problems,
        ]
        return Status(
            version=VERSION,
            demo=self.home.demo,
            account=self.accounts.identity(),
            model=ModelStatus(
                model.backend,
                model.name,
                model.allow_remote,
                self.model.health.problem(),
                self.model.capabilities,
                summary_of(model),
            ),
            last_sync=db.moment("synced_at"),
            pending=self.store.work.count(),
            stalled=bool(self.worker.problems),
            downloads=self.downloads.running(),
            gaps=self.store.sources.gaps_found(now - _GAPS_SHOWN_FOR, now),
            problems=list(dict.fromkeys(filter(None, problems))),
        )

    def talk(self, message: str) -> Generator[Piece | Reply, None, None]:
        """The reply's sentences as they come, then the whole of it."""
        with self.worker.giving_way():
            reply = yield from self.chat.turn(message)
        yield reply

    def preview(self, *drafts: Value) -> Preview:
        with self.worker.giving_way():
            return self._previews.of(*drafts)

    def search_feed(self, query: str, limit: int, cursor: str | None = None) -> FeedPage:
        with self.worker.giving_way():
            return self.search.page(query, limit, cursor)

    def undo_correction(self, correction_id: str, **how: bool) -> None:
        with self.store.db.transaction():
            self.memory.forget(self.corrections.undo(correction_id, **how))

    def rebuild_indexes(self) -> None:
        with self.home.lock("work"):
            self.surveyor.clear()
            self.index.vectors.clear()
            self.store.work.add("check_index")
            self.store.judge_again()

    def _look(self, tasks: Sequence[Task]) -> Sequence[Task]:
        return self.looker.step(tasks, self.worker.is_wanted) if self.looker else tasks

    def _give_the_demo_its_values(self) -> None:
        """Once, so that they stay away when the user removes them."""
        with self.store.db.transaction():
            if not (self.store.db.state("demo_values") or self.store.posts.last_id() or self.values.all()):
                self.values.save_all(DEMO_VALUES)
                self.store.db.set_state("demo_values", "given")

    def _add_companion(self, stories: DayStories) -> None:
        home, store, model, models, clock = self.home, self.store, self.model, self.models, self.clock
        self.persona = PersonaFile(home, store, model)
        self.commitments = book = Commitments(store, self.memory, clock)
        self.facts = facts = Facts(store, models.posts, clock)
        keeper, outcomes = Keeper(store, models.posts), Outcomes(store, book, clock)
        self.listener = listener = Listener(store, book, keeper, facts, models.posts, clock)
        aims = Aims(store.values, listener.acts_in)
        self.acquaintance = Acquaintance(store, self.values, self.memory, clock)
        drift = Drift(store, model, clock)
        self.reflector = Reflector(home, store, self.memory, self.mind.reflection, drift, clock)
        self.planner = planner = Planner(store, book, aims, self.mind.planning, clock)
        self.plan_editor = PlanEditor(store, planner, book, clock)
        writer = DigestWriter(store, book, outcomes, model, models.entailer, clock)
        self.digests = Digests(home, store, self.feed, stories, self.reflector, planner, outcomes, writer, clock)
        self.actions = actor = Actor(store, self.values, self.memory, planner, self.saved, model, clock)
        self.transcript = Transcript(store, self.feed, actor, book, clock)

        care, recall = Care(models, self.settings.care, clock), Recall(store, self.retriever, facts, models.posts)
        finder = Finder(self.feed, self.search, clock)
        feed_answers = FeedAnswers(
            FeedQuestions(self.search, recall, models.posts),
            finder,
            CatchingUp(self.briefer, self.feed, Marks(store.db), finder),
            *(self.feed, self.unanswered, self.saved, self.values, actor, clock),
        )
        acting = Acting(
            Keeping(store, listener, keeper, facts, actor, model, clock),
            Settling(actor),
            Requests(actor, ValueChanges(self.values, actor, models.posts, clock), recall, clock),
            Lookups(
                feed_answers,
                LifeAnswers(planner, book, keeper, facts, self.acquaintance, recall, clock),
            ),
        )
        prompter = Prompter(store, self.persona, aims, facts, book, clock, model)
        talker = Talker(model, models.entailer, recall, prompter, facts)
        asides = Asides(store, outcomes, drift, self.persona, self.proposals, care)
        self.chat = Chat(store, model, care, listener, acting, talker, asides, clock)

    def _get_models_ready(self) -> None:
        """The feed's models come first. Whatever needs a model that fails here will say so."""
        with suppress(GuardianError):
            self.models.fetch()
        with suppress(GuardianError):
            self.model.prepare()
            self.persona.log_changes()
