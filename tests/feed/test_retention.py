import os
import random
import shutil
from datetime import timedelta

import pytest

from guardian.feed.retention import count_due
from guardian.schedule import Schedule
from policies.values import Reading, Value
from tests.support import days as support
from tests.support.lived_in import files_holding
from tests.support.mastodon_stub import TOKEN, MastodonStub
from tests.support.posts import actions, make_post, receive, settle

A_WEEK = {"feed": {"keep_days": 7}}


@pytest.fixture
def app(open_app):
    app = open_app(**A_WEEK)
    app.values.save(Value("", "No football", Reading("fold", "football")))
    return app


@pytest.fixture
def days_pass(app, now):
    def wait(days):
        support.days_pass(app, now, days)
        Schedule(app).sync_if_due()
        settle(app)

    return wait


def count(app, table):
    return app.store.db.scalar(f"SELECT count(*) FROM {table}")


def test_a_post_expires_counted_from_its_fetch_with_all_that_was_worked_out_from_it(app, days_pass):
    seeded = random.Random(7)
    [old, *_] = receive(app, *(f"Soup xqzold{number} " + "padding " * seeded.randrange(40) for number in range(300)))
    hashed = app.store.posts.get(old).text_hash
    days_pass(6)
    [young] = receive(app, "Football again")
    days_pass(0.9)
    assert [count_due(app.store, days, app.clock.now()) for days in (7, 6)] == [0, 300]
    assert files_holding(app.home.data, "xqzold")
    assert files_holding(app.home.data, hashed)

    days_pass(1)
    assert [each.id for each in app.store.posts.newest(500)] == [young]
    assert actions(app, [young]) == ["fold"]
    assert count(app, "scores") == count(app, "entailments") == 1
    assert [index.count() for index in app.surveyor.indexes] == [1, 1]
    assert files_holding(app.home.data, "xqzold") == files_holding(app.home.data, hashed) == []


def test_an_expired_post_is_not_fetched_again_but_a_new_boost_of_it_is(app, days_pass, monkeypatch):
    monkeypatch.setattr("guardian.feed.retention.ENTRIES_KEPT", 50)
    with MastodonStub() as server:
        app.accounts.connect(server.url, TOKEN)
        for _ in range(4):
            newest = server.publish(45)[-1]
            days_pass(1)
        days_pass(8)
        assert (count(app, "posts"), count(app, "entries")) == (0, 90)
        assert (app.syncer.sync().fetched, app.status().gaps) == (0, [])

        server.publish(reblog=server.statuses[newest])
        assert app.syncer.sync().fetched == 1


def sync_with_a_new_post(app, server, written):
    [status_id] = server.publish(created_at=(written - timedelta(minutes=1)).isoformat())
    app.syncer.sync()
    settle(app)
    return app.store.posts.by_status_ids(server.url, [status_id])[0].id


def test_after_a_long_sleep_posts_expire_once_the_servers_dates_bear_the_clock_out(app, now):
    with MastodonStub() as server:
        app.accounts.connect(server.url, TOKEN)
        sync_with_a_new_post(app, server, now())
        now.advance(days=8)
        young = sync_with_a_new_post(app, server, now())
    assert [each.id for each in app.store.posts.newest(5)] == [young]


@pytest.mark.parametrize("leap", [365, -365])
def test_a_clock_that_is_wrong_for_a_while_expires_nothing_and_misdates_nothing_for_good(app, now, days_pass, leap):
    app.home.backups.mkdir()
    os.utime(app.home.backups, (now().timestamp(),) * 2)
    with MastodonStub() as server:
        app.accounts.connect(server.url, TOKEN)
        true_time, today = now(), app.clock.today()
        before = sync_with_a_new_post(app, server, true_time)
        now.advance(days=leap)
        during = sync_with_a_new_post(app, server, true_time)
        app.feed.of_day(app.clock.today())
        assert count_due(app.store, 7, now()) == 0
        now.advance(days=-leap)
        after = sync_with_a_new_post(app, server, true_time)
        assert {each.id for each in app.feed.of_day(today)} == {before, during, after}
        assert app.home.backups.exists()
        days_pass(8)
    assert count(app, "posts") == 0


@pytest.mark.parametrize("under_a_value", [True, False])
def test_a_correction_outlives_its_posts_words_and_can_still_be_undone(app, days_pass, under_a_value):
    like_it = "Xqzkeeper penalty shootout thriller tonight"
    [corrected, *_] = receive(app, like_it, "Soup for lunch", "Rain all morning")
    settle(app)
    correction = app.corrections.correct(corrected, "fold", "1" if under_a_value else None)
    days_pass(8)
    assert files_holding(app.home.data, "qzkeeper") == []

    later = receive(app, f"{like_it} again", "Bread for dinner")
    settle(app)
    assert actions(app, later) == ["fold", "show"]
    assert app.feed.post(later[0]).verdict.reasons[0].correction_id == correction.id

    app.undo_correction(correction.id)
    settle(app)
    assert (actions(app, later), count(app, "examples")) == (["show", "show"], 0)


def test_a_later_digest_keeps_no_words_of_an_expired_post(app, days_pass):
    app.values.save(Value("", "More birdwatching", Reading("raise", "birdwatching")))
    parent = make_post("Birdwatching at Xqzmere")
    receive(app, parent)
    days_pass(5)
    [reply] = receive(app, make_post("Lovely!", reply_to=parent.status_id))
    settle(app)
    day = app.clock.today()
    assert "Xqzmere" in app.digests.make(day).posts[0].verdict.reasons[0].evidence

    days_pass(3)
    assert [post.id for post in app.digests.get(day).posts] == [reply]
    assert files_holding(app.home.data, "qzmere") == []


def test_backups_expire_too(app, days_pass, now):
    app.home.backups.mkdir()
    shutil.copy(app.home.record, app.home.backups)
    os.utime(app.home.backups, (now().timestamp(),) * 2)
    days_pass(6)
    assert app.home.backups.exists()
    days_pass(2)
    assert not app.home.backups.exists()
