import io

import pytest

from guardian.app import Guardian
from guardian.feed.retention import count_due
from guardian.home import Home
from guardian.upkeep.archive import write_archive
from guardian.upkeep.restore import restore
from policies.values import Reading, Value
from tests.support.days import days_pass
from tests.support.lived_in import files_holding
from tests.support.mastodon_stub import TOKEN, MastodonStub
from tests.support.posts import make_post, receive, settle


@pytest.fixture
def app(open_app):
    return open_app(feed={"keep_days": 7})


def saved(app):
    return [each.id for each in app.saved.all()]


def test_the_latest_saved_comes_first_folded_or_not_and_the_feed_keeps_its_order(app):
    app.values.save(Value("", "No football", Reading("fold", "football")))
    soup, football, rain, snow = receive(app, "soup", "football", "rain", "snow")
    settle(app)
    before = [each.id for each in app.feed.page("kept", 10).items]
    for each in (rain, soup, football, rain, snow):
        app.saved.save(each)
    app.saved.remove(snow)

    assert (saved(app), app.saved.ids()) == ([football, soup, rain], {football, soup, rain})
    assert [(each.id, each.saved) for each in app.feed.page("kept", 10).items] == [
        (each, each != snow) for each in before
    ]


def test_a_saved_post_outlasts_expiry_until_it_is_taken_off(app, now):
    def wait(days):
        days_pass(app, now, days)
        app.store.work.add("expire")
        settle(app)

    kept, _ = receive(app, "A recipe", "Small talk")
    app.saved.save(kept)
    wait(6)
    assert count_due(app.store, 1, now()) == 1
    wait(3)
    assert [each.id for each in app.store.posts.newest(10)] == saved(app) == [kept]

    app.saved.remove(kept)
    wait(1)
    assert app.store.posts.newest(10) == []


def test_saving_tells_the_server_nothing_and_the_authors_edits_deletion_and_mute_all_hold(app, now):
    def sync():
        now.advance(minutes=10)
        app.syncer.sync()
        settle(app)
        return [each.post.body for each in app.saved.all()]

    with MastodonStub() as server:
        app.accounts.connect(server.url, TOKEN)
        [status_id] = server.publish()
        sync()
        server.calls.clear()
        app.saved.save(app.store.posts.newest(1)[0].id)
        assert server.calls == []

        server.mutes = ["ann"]
        assert (sync(), app.saved.ids()) == ([], set())
        server.mutes = []
        server.edit(status_id, "xqzedited")
        assert sync() == ["xqzedited"]
        server.delete(status_id)
        assert (sync(), files_holding(app.home.data, "xqzedited")) == ([], [])


def test_what_is_saved_and_what_is_answered_survive_export_and_restore(app, tmp_path):
    dismissed, waiting = receive(app, *(make_post(text, visibility="direct") for text in ("Lunch?", "Dinner?")))
    app.unanswered.dismiss(dismissed)
    app.saved.save(waiting)
    app.saved.save(dismissed)
    write_archive(app.home, archive := io.BytesIO())

    elsewhere = Guardian(Home(tmp_path / "elsewhere"), app.settings, app.models, app.clock)
    restore(elsewhere.home, archive)
    assert saved(elsewhere) == [dismissed, waiting]
    assert [each.id for each in elsewhere.unanswered.waiting()] == [waiting]
