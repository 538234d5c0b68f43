"""Whatever happens, and wherever Guardian dies, the server's filters end up matching the record."""

import copy
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path
from unittest.mock import patch
from zoneinfo import ZoneInfo

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from connectors.mastodon.transport import BoundedSession
from guardian.app import Guardian
from guardian.clock import Clock
from guardian.home import Home
from guardian.models.kit import ModelKit
from guardian.settings import Settings
from tests.support.fakes import MovableTime, ScriptedModel, WordEmbedder, WordEntailer
from tests.support.filters import by, fold_author
from tests.support.mastodon_stub import TOKEN, MastodonStub
from tests.support.posts import settle

AUTHORS = st.sampled_from(["ann", "bo", "cy"])
CRASHES = st.none() | st.tuples(st.integers(0, 5), st.sampled_from(["before", "after"]))


class Crash(BaseException):
    """No handler in Guardian catches it."""


class FilterSyncMachine(RuleBasedStateMachine):
    """Each step acts, and then works until it is done or dies at a chosen call, before or after the server acts."""

    def __init__(self):
        super().__init__()
        self.stack, self.now = ExitStack(), MovableTime()
        self.folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.server = self.stack.enter_context(MastodonStub())
        self.server.scopes = ["read", "write:filters"]
        self.server.add_filter("Spoilers", "finale")
        self.server.add_filter("Muted posts", statuses=[{"id": "theirs", "status_id": "elsewhere"}])
        self.server.add_filter("Folded by value 1 (Guardian AI 000000)")
        self.theirs = copy.deepcopy(self.server.filters)
        self.restart()
        self.app.accounts.connect(self.server.url, TOKEN)

    def teardown(self):
        with self.stack:
            self.act(lambda: None, crash=None)
            self.act(lambda: self.app.filter_sync.configure(enabled=False), crash=None)

    def restart(self):
        kit = ModelKit(WordEmbedder("post-words"), WordEmbedder("memory-words"), WordEntailer(), chat=ScriptedModel())
        self.app = Guardian(Home(self.folder), Settings(timezone="UTC"), kit, Clock(ZoneInfo("UTC"), self.now))
        self.app.store.db.rows("PRAGMA synchronous = OFF")

    def act(self, action, crash):
        moments = iter([(number, when) for number in range(1000) for when in ("before", "after")])
        real_request = BoundedSession.request

        def request(session, method, path, **options):
            if "/filters" in path and next(moments) == crash:
                raise Crash
            try:
                return real_request(session, method, path, **options)
            finally:
                if "/filters" in path and next(moments) == crash:
                    raise Crash

        self.now.advance(minutes=6)
        with patch.object(BoundedSession, "request", request), suppress(Crash):
            action()
            settle(self.app)
            self.check_level()
            return
        self.restart()

    def check_level(self):
        state = self.app.filter_sync.state()
        ours = [each for key, each in self.server.filters.items() if key not in self.theirs]
        assert (self.app.status().pending, state.problem) == (0, None)
        assert sorted((each["title"], len(each["statuses"])) for each in ours) == sorted(
            (each.title, each.posts) for each in state.filters
        )
        if not state.enabled:
            assert ours == []
            return
        folded = {each.post.status_id: each.verdict for each in self.app.feed.page("folded", 1000).items}
        value_of = {each.title: each.value_id for each in state.filters}
        held = [(entry["status_id"], value_of[each["title"]]) for each in ours for entry in each["statuses"]]
        assert sorted(status_id for status_id, _ in held) == sorted(folded)
        assert all(value_id in [reason.value_id for reason in folded[status].reasons] for status, value_id in held)
        assert sorted(filter(None, value_of.values())) == sorted(value.id for value in self.app.values.all())

    def pick(self, data, things):
        return things[data.draw(st.integers(0, len(things) - 1))]

    @initialize(crash=CRASHES)
    def begin(self, crash):
        fold_author(self.app, "bo")
        self.posts_arrive(["bo", "ann", "bo"], crash=None)
        self.switch(enabled=True, crash=crash)

    @rule(enabled=st.sampled_from([True, True, False]), crash=CRASHES)
    def switch(self, enabled, crash):
        self.act(lambda: self.app.filter_sync.configure(enabled=enabled), crash)

    @rule(authors=st.lists(AUTHORS, min_size=1, max_size=4), crash=CRASHES)
    def posts_arrive(self, authors, crash):
        for author in authors:
            self.server.publish(**by(author))
        self.act(self.app.syncer.sync, crash)

    @rule(author=AUTHORS, crash=CRASHES)
    def state_value(self, author, crash):
        self.act(lambda: fold_author(self.app, author), crash)

    @precondition(lambda self: self.app.values.all())
    @rule(data=st.data(), crash=CRASHES)
    def remove_value(self, data, crash):
        self.act(lambda: self.app.values.remove(self.pick(data, self.app.values.all()).id), crash)

    @rule(data=st.data(), action=st.sampled_from(["show", "fold", "raise"]), crash=CRASHES)
    def correct(self, data, action, crash):
        post = self.pick(data, self.app.store.posts.newest(100))
        self.act(lambda: self.app.corrections.correct(post.id, action), crash)

    @precondition(lambda self: self.app.store.corrections.newest(1))
    @rule(crash=CRASHES)
    def undo(self, crash):
        self.act(lambda: self.app.corrections.undo(self.app.store.corrections.newest(1)[0].id), crash)

    @invariant()
    def the_users_filters_are_untouched(self):
        assert {key: self.server.filters.get(key) for key in self.theirs} == self.theirs


TestFilterSync = FilterSyncMachine.TestCase
TestFilterSync.settings = settings(max_examples=20, stateful_step_count=12)
