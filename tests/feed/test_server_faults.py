"""Servers that trickle, flood or say to wait."""

import gzip
import itertools
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from connectors.errors import RateLimitedError, UnavailableError
from tests.support.mastodon_stub import HANG_UP, HOME, TOKEN, Answer, MastodonStub

OK = b"HTTP/1.0 200 OK\r\n"


def trickling(start):
    def pieces():
        yield start
        for _ in range(100):
            time.sleep(0.05)
            yield b" "

    return pieces


def flooding(start):
    return lambda: itertools.chain([start], itertools.repeat(b" " * 2**20, 500))


@pytest.fixture
def server(app, now):
    now.moment = datetime.now(UTC)  # The server's times are real.
    with MastodonStub() as stub:
        app.accounts.connect(stub.url, TOKEN)
        stub.publish(50)
        yield stub


def fails_and_recovers(app, server, fault, said):
    server.fail(fault, after=1)
    with pytest.raises(UnavailableError, match=said):
        app.syncer.sync()
    [problem] = app.status().problems
    assert "Nothing is lost" in problem

    assert app.syncer.sync().fetched == 10
    assert app.status().problems == []


@pytest.mark.parametrize("start", [OK + b"\r\n[", OK + b"Server:"], ids=["body", "headers"])
def test_an_answer_that_trickles_is_given_up(app, server, monkeypatch, start):
    monkeypatch.setattr("connectors.mastodon.transport.ANSWER_SECONDS", 2)

    fails_and_recovers(app, server, trickling(start), "took more than 2 seconds")


@pytest.mark.parametrize(
    "fault",
    [
        flooding(OK + b"\r\n["),
        flooding(f"HTTP/1.0 302 Found\r\nLocation: {HOME}\r\n\r\n".encode()),
        Answer(200, gzip.compress(b" " * 2**25, 1), {"Content-Encoding": "gzip"}),
    ],
    ids=["plain", "redirect", "packed"],
)
def test_an_answer_that_floods_is_cut_off(app, server, fault):
    fails_and_recovers(app, server, fault, "more than 16 MB")


def test_a_connection_that_drops_once_goes_unnoticed(app, server):
    server.fail(HANG_UP, after=1)

    assert app.syncer.sync().fetched == 50


@pytest.mark.parametrize(
    ("code", "spell"), [(429, lambda _: "240"), (503, lambda _: "240"), (429, lambda at: format_datetime(at, True))]
)
def test_retry_after_is_waited_out(app, server, now, code, spell):
    server.fail(Answer(code, headers={"Retry-After": spell(now() + timedelta(seconds=240))}))
    for minutes in (0, 3):
        now.advance(minutes=minutes)
        with pytest.raises(RateLimitedError):
            app.syncer.sync()

    now.advance(minutes=2)
    assert (app.syncer.sync().fetched, app.status().problems) == (50, [])


@pytest.mark.parametrize("odd", ["", "soon", "-5", "9" * 400])
def test_an_odd_retry_after_is_a_wait_that_ends(app, server, now, odd):
    server.fail(Answer(429, headers={"Retry-After": odd}))
    with pytest.raises(RateLimitedError):
        app.syncer.sync()

    now.advance(minutes=62)
    assert app.syncer.sync().fetched == 50


def test_a_wait_that_was_noted_under_a_wrong_clock_is_not_kept_to(app, server, now):
    app.store.db.set_moment("wait_until", now() + timedelta(days=365))

    assert app.syncer.sync().fetched == 50


def test_one_fault_that_holds_up_several_things_is_told_once(app, server):
    for name in ("birds", "bees"):
        app.sources.add_hashtag(name)
        server.answers[f"/api/v1/timelines/tag/{name}"] = HANG_UP
    app.syncer.sync()
    [problem] = app.status().problems

    assert (problem.count("could not be reached"), "#birds" in problem, "#bees" in problem) == (1, True, True)


def test_a_wait_is_told_on_the_users_own_clock(open_app):
    app = open_app(zone="Asia/Tokyo")
    with MastodonStub() as server:
        app.accounts.connect(server.url, TOKEN)
        server.fail(Answer(429, headers={"Retry-After": "240"}))
        with pytest.raises(RateLimitedError) as wait:
            app.syncer.sync()

    told = f"until {wait.value.until.astimezone(UTC) + timedelta(hours=9):%H:%M:%S} JST"
    assert told in str(wait.value)
    assert told in app.store.db.state("sync_problem")
