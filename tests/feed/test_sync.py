import hashlib
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connectors.errors import GuardianError, RateLimitedError, UnavailableError
from guardian.clock import Clock
from guardian.feed.account import Accounts
from guardian.feed.sync import Syncer
from guardian.home import Home
from guardian.store import Store
from tests.support.fakes import MovableTime
from tests.support.mastodon_stub import HANG_UP, HOME, TOKEN, Answer, MastodonStub, status

FAULTS = [Answer(500), Answer(502, b"<html>Bad gateway"), Answer(503, ["odd"]), Answer(200, b'[{"id": "'), HANG_UP]


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr("guardian.feed.sync._REBUILD_PAUSE_SECONDS", 0)


@pytest.fixture
def server(app):
    """With 50 posts that Guardian has already."""
    with MastodonStub() as stub:
        app.accounts.connect(stub.url, TOKEN)
        stub.publish(50)
        app.syncer.sync()
        yield stub


def stored(app):
    return {each.post.status_id for each in app.store.posts.newest(10_000)}


@pytest.mark.parametrize("links", [True, False])
@pytest.mark.parametrize("page_size", [40, 7])
def test_every_post_arrives_however_the_server_pages(app, server, page_size, links):
    server.page_size, server.links = page_size, links
    server.publish(130)

    result = app.syncer.sync()

    assert (result.fetched, result.gaps, result.notes) == (130, [], [])
    assert stored(app) == set(server.statuses)


@pytest.mark.parametrize("make_id", ["01J{:023X}".format, lambda number: hashlib.sha1(b"%d" % number).hexdigest()])
def test_ids_need_be_neither_numbers_nor_in_order(app, server, make_id):
    server.make_id = make_id
    for _ in range(2):
        server.publish(90)
        assert app.syncer.sync().fetched == 90


def test_a_post_that_arrives_below_ones_already_seen_is_found(app, server):
    [late] = server.publish(depth=30)
    app.syncer.sync()

    assert late in stored(app)


def test_a_sync_with_nothing_new_asks_for_one_page(app, server):
    server.calls.clear()

    assert app.syncer.sync().fetched == 0
    assert [call.path for call in server.calls if "/timelines/" in call.path or "/statuses" in call.path] == [HOME]


def test_the_first_sync_takes_the_newest_800_and_later_ones_go_no_deeper(app):
    with MastodonStub() as server:
        server.cap, server.page_size = 2000, 35
        ids = server.publish(900)
        app.accounts.connect(server.url, TOKEN)

        assert app.syncer.sync().gaps == app.syncer.sync().gaps == []
    assert stored(app) == set(ids[-800:])


@pytest.mark.parametrize("fault", FAULTS)
def test_a_server_that_fails_half_way_costs_no_post(app, open_app, server, fault):
    server.publish(130)
    server.fail(fault, after=2, times=2 if fault is HANG_UP else 1)
    with pytest.raises(UnavailableError, match=server.url):
        app.syncer.sync()
    assert server.url in app.status().problems[0]
    server.publish(50)

    assert open_app().syncer.sync().gaps == []
    assert stored(app) == set(server.statuses)
    assert app.status().problems == []


def test_a_crash_while_a_page_is_saved_costs_no_post(app, open_app, server, monkeypatch):
    def crash(*_):
        raise KeyboardInterrupt

    server.publish(130)
    monkeypatch.setattr(app.store.sources, "taken_in_walk", crash)
    with pytest.raises(KeyboardInterrupt):
        app.syncer.sync()

    assert open_app().syncer.sync().fetched == 130


@pytest.mark.parametrize("holds", [b"", [], [status("140"), status("3")]])
def test_a_timeline_that_is_being_rebuilt_is_read_again_later(app, server, holds):
    server.publish(100)
    server.fail(Answer(206, holds), times=3)

    assert "rebuilding" in app.syncer.sync().notes[0]
    assert ("140" in stored(app)) == bool(holds)
    assert app.syncer.sync().gaps == []
    assert stored(app) == set(server.statuses)


@pytest.mark.parametrize("spell", [datetime.isoformat, lambda moment: int(moment.timestamp())], ids=["iso", "unix"])
def test_a_rate_limit_is_waited_out_and_costs_no_post(app, open_app, server, now, spell):
    now.moment = datetime.now(UTC)
    server.publish(130)
    server.fail(Answer(429, headers={"X-RateLimit-Reset": spell(now() + timedelta(minutes=10))}), after=1)
    with pytest.raises(RateLimitedError):
        app.syncer.sync()
    server.calls.clear()

    now.advance(minutes=8)
    with pytest.raises(RateLimitedError):
        open_app().syncer.sync()
    assert server.calls == []

    now.advance(minutes=4)
    assert app.syncer.sync().fetched == 90


def test_the_last_of_the_rate_limit_is_left_to_the_users_own_apps(app, server, now):
    now.moment = datetime.now(UTC)
    reset = (now() + timedelta(minutes=10)).isoformat()
    nearly_spent = {"X-RateLimit-Limit": 300, "X-RateLimit-Remaining": 20, "X-RateLimit-Reset": reset}
    server.publish(50)
    server.fail(Answer(200, server.timelines["home"][:40], nearly_spent))

    with pytest.raises(RateLimitedError):
        app.syncer.sync()
    assert len(stored(app)) == 90


@pytest.mark.parametrize("reset", ["0.500", "soon", ""])
def test_a_rate_limit_header_that_cannot_be_read_does_not_stop_a_sync(app, server, reset):
    server.publish(1)
    server.fail(Answer(200, server.timelines["home"][:40], {"X-RateLimit-Reset": reset}))

    assert app.syncer.sync().fetched == 1


@pytest.mark.parametrize(("arrived", "gaps"), [(799, 0), (801, 1)])
def test_a_gap_is_reported_once_and_only_if_more_arrived_than_the_server_keeps(app, server, now, arrived, gaps):
    left = now()
    now.advance(days=9)
    server.publish(arrived)

    assert app.syncer.sync().fetched == min(arrived, 800)
    app.syncer.sync()
    assert [(gap.source, gap.after, gap.before) for gap in app.status().gaps] == [("Home", left, now())] * gaps


def test_posts_pushed_out_while_a_sync_was_interrupted_are_a_gap(app, server):
    server.cap, server.page_size = 100, 20
    server.publish(60)
    server.fail(Answer(500), after=1)
    with pytest.raises(UnavailableError):
        app.syncer.sync()
    server.publish(90)

    assert len(app.syncer.sync().gaps) == 1


def test_unfollowing_everyone_is_no_gap(app, server):
    server.timelines["home"].clear()
    server.publish(3)

    assert app.syncer.sync().gaps == []


def test_one_odd_status_never_stops_a_sync(app, server):
    [below] = server.publish()
    server.timelines["home"].insert(0, {"content": "No id"})
    [odd] = server.publish(account=7, content=["?"], created_at="0000", poll="x", spoiler_text="\ud83d\x00")
    [above] = server.publish()

    assert "left out" in app.syncer.sync().notes[0]
    assert {below, odd, above} <= stored(app)


_ROUND = st.tuples(
    st.integers(0, 90), st.integers(0, 2), st.sampled_from([None, Answer(206, []), *FAULTS]), st.integers(0, 3)
)


@settings(max_examples=25)
@given(page_size=st.integers(13, 40), links=st.booleans(), rounds=st.lists(_ROUND, min_size=2, max_size=5))
def test_no_run_of_arrivals_faults_and_restarts_loses_a_post_or_invents_a_gap(page_size, links, rounds):
    with tempfile.TemporaryDirectory() as folder, MastodonStub() as server:
        home, clock = Home(Path(folder)), Clock(ZoneInfo("UTC"), MovableTime())
        server.page_size, server.links = page_size, links
        Accounts(home, Store(home.data), clock).connect(server.url, TOKEN)
        for arrived, late, fault, after in [*rounds, (0, 0, None, 0)]:
            server.publish(late, depth=10)
            server.publish(arrived)
            server.fail(fault, after=after, times=3)
            store = Store(home.data)
            try:
                Syncer(home, store, Accounts(home, store, clock), clock).sync()
            except GuardianError:
                assert fault in FAULTS

        assert {each.post.status_id for each in store.posts.newest(1000)} == set(server.statuses)
        assert store.sources.gaps_found(clock.now(), clock.now()) == []
