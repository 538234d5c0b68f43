"""Guardian's own judge, on the town's timeline."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from connectors.errors import InputError
from connectors.mastodon.signin import Account
from connectors.post import Entry, Post
from guardian.feed.judge.scoring import Judge
from guardian.feed.judge.survey import Surveyor
from guardian.feed.values import MAX_VALUES, StatedValues
from guardian.feed.verdicts import Verdicts
from guardian.settings import FeedSettings
from guardian.store import Store
from guardian.store.work import WorkKind
from guardian.town.chronicle import TownPost
from guardian.town.host import Host
from guardian.town.hours import moment_of
from guardian.town.scenario import Scenario
from guardian.town.world import World
from policies.values import Value
from policies.verdicts import VerdictAction

_READER = Account("https://town.example", id="reader", acct="reader", access_token="")


def read_rule(statement: str, scenario: Scenario, host: Host) -> list[Value]:
    """As any value is read, by one who follows the residents. A rule that is unclear or idle is refused."""
    with TemporaryDirectory(dir=host.folder) as folder:
        store = Store(Path(folder))
        greetings = [Post(each.name, each.name, each.name, each.name) for each in scenario.resident]
        store.posts.save([Entry(each.status_id, each) for each in greetings], _READER, host.clock.local())
        drafts = StatedValues(store, host.models.posts, host.clock).drafts(statement)
    for draft in drafts:
        if not draft.acts:
            cause = (
                f"The rule is unclear. {asked}" if (asked := draft.reading.question) else "The rule acts on no post."
            )
            raise InputError(cause=cause, fix="Say what to hide or raise, as in “No politics”.")
    return drafts


class Rule:
    def __init__(self, values: Sequence[Value], settings: FeedSettings, world: World) -> None:
        self._values, self._settings, self._world, self._judged = values, settings, world, 0

    def actions(self, posts: Sequence[TownPost]) -> dict[int, VerdictAction]:
        self._judge_new_posts()
        stored = self._store.posts.by_status_ids(_READER.server, (str(each.id) for each in posts))
        found = Verdicts(self._store, self._settings, self._world.clock).of(stored)
        return {int(each.post.status_id): each.verdict.action for each in found}

    @cached_property
    def _store(self) -> Store:
        store = Store(self._world.scratch / "judge", self._world.clock.now)
        for value in self._values:
            # The user's dates mean nothing in the town's calendar. Hours and weekdays do.
            store.values.save(value.statement, replace(value.reading, since=None, until=None), moment_of(0), None)
        return store

    @cached_property
    def _judge(self) -> Judge:
        models = self._world.models
        surveyor = Surveyor(self._store, models.posts, models.memories, self._world.clock)
        return Judge(self._store, surveyor, models.entailer)

    def _judge_new_posts(self) -> None:
        store, posts = self._store, self._world.chronicle.posts
        if new := posts[self._judged :]:
            store.posts.save([_entry(each) for each in reversed(new)], _READER, self._world.clock.now())
            store.judge_again()
            self._judged = len(posts)
        kinds: tuple[WorkKind, ...] = ("score", "refine", "backlog")
        for kind, step in zip(kinds, (self._judge.score, self._judge.refine, self._judge.catch_up), strict=True):
            while tasks := store.work.waiting(kind, MAX_VALUES):
                store.work.finish(step(tasks))


def _entry(post: TownPost) -> Entry:
    at = moment_of(post.minute)
    return Entry(str(post.id), Post(str(post.id), post.author, post.author, created_at=at, body=post.text), at)
