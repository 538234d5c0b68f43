from datetime import timedelta

import pytest

from connectors.errors import NotFoundError
from guardian.store.answered import Answered
from policies.values import Reading, Value
from tests.support.mastodon_stub import HANG_UP, TOKEN, Answer, MastodonStub, status
from tests.support.posts import settle

NOTIFICATIONS, OWN = "/api/v1/notifications", "/api/v1/accounts/1/statuses"
TO_ME = {"mentions": [{"id": "1"}]}


@pytest.fixture
def server(app):
    with MastodonStub() as stub:
        app.accounts.connect(stub.url, TOKEN)
        yield stub


@pytest.fixture
def ago(now):
    return lambda **span: {"created_at": (now() - timedelta(**span)).isoformat()}


def waiting(app):
    return [each.post.status_id for each in app.unanswered.waiting()]


def synced(app):
    assert app.syncer.sync().notes == []
    return waiting(app)


def calls(server, path):
    return sum(each.path == path for each in server.calls)


def test_direct_messages_come_first_then_the_newest_and_each_is_fetched_once(app, server, ago):
    direct = server.mention(visibility="direct", **ago(hours=5))
    older, newer = server.mention(**ago(hours=3)), server.mention(**ago(hours=2))
    server.timelines["home"].append(server.statuses[newer])
    server.publish(3)
    server.write()

    assert [app.syncer.sync().fetched for _ in range(2)] == [6, 0]
    assert len(app.feed.page("all", 50).items) == 6
    assert (waiting(app), app.unanswered.note()) == ([direct, newer, older], "")


def test_the_briefing_has_a_mention_once_and_keeps_it_after_it_is_read(app, server):
    asked = server.mention()
    server.publish()
    app.syncer.sync()
    briefing = app.briefer.briefing()
    assert ([each.post.status_id for each in briefing.needs_answer], len(briefing.rest.post_ids)) == ([asked], 1)

    app.feed.place.mark_read(app.feed.place.unread(None, None))
    briefing = app.briefer.briefing()
    assert ([each.post.status_id for each in briefing.needs_answer], briefing.unread) == ([asked], 0)


def test_a_mention_that_is_not_judged_yet_is_not_in_the_rest_too_and_no_value_folds_it(app, server):
    app.values.save(Value("", "No football", Reading("fold", "football")))
    asked = server.mention("football")
    app.syncer.sync()
    assert app.briefer.briefing().rest.post_ids == []

    settle(app)
    assert [(each.post.status_id, each.verdict.action) for each in app.unanswered.waiting()] == [(asked, "show")]


@pytest.mark.parametrize("visibility", ["public", "direct"])
def test_a_reply_that_is_not_in_home_clears_one_and_is_not_stored(app, server, visibility):
    answered, other = server.mention(visibility=visibility), server.mention()
    assert set(synced(app)) == {answered, other}

    server.write(answered, visibility=visibility)
    for _ in range(90):
        server.write()
    assert (synced(app), len(app.store.posts.newest(200))) == ([other], 2)


def test_a_reply_in_home_clears_one_and_someone_elses_does_not(app, server):
    server.answers[OWN] = Answer(404)
    answered, other = server.mention(), server.mention()
    server.publish(account={"id": "1", "acct": "user1"}, in_reply_to_id=answered)
    server.publish(in_reply_to_id=other)

    assert synced(app) == [other]
    assert "will not list your posts" in app.unanswered.note()


def test_a_reply_to_the_last_message_in_a_row_clears_that_persons_earlier_ones(app, server):
    bobs = server.mention(by="bob")
    first = server.mention(in_reply_to_id=bobs)
    second = server.mention(in_reply_to_id=first)
    later = server.mention(in_reply_to_id=second)
    server.write(second)

    assert set(synced(app)) == {bobs, later}


def test_an_old_mention_that_turns_up_late_is_checked_against_old_replies(app, server, ago):
    server.write("old", **ago(days=9))
    for _ in range(50):
        server.write(**ago(days=5))
    recent = server.mention(**ago(hours=1))
    assert (synced(app), calls(server, OWN)) == ([recent], 1)

    server.mention(id="old", **ago(days=10))
    assert synced(app) == [recent]


def test_a_quiet_sync_costs_one_call_and_two_while_something_waits(app, server):
    for _ in range(50):
        server.write(server.mention())
    assert synced(app) == []
    server.calls.clear()
    app.syncer.sync()
    assert (calls(server, NOTIFICATIONS), calls(server, OWN)) == (1, 0)

    server.mention()
    server.calls.clear()
    app.syncer.sync()
    assert (calls(server, NOTIFICATIONS), calls(server, OWN)) == (1, 1)


def test_a_tap_clears_one_until_it_is_undone_but_a_reply_stands(app, server):
    asked = server.mention()
    app.syncer.sync()
    [post] = app.unanswered.waiting()

    app.unanswered.dismiss(post.id)
    server.edit(asked, "Hello? Anyone?")
    assert synced(app) == []
    app.unanswered.bring_back(post.id)
    assert waiting(app) == [asked]

    app.unanswered.dismiss(post.id)
    server.publish(account={"id": "1", "acct": "user1"}, in_reply_to_id=asked)
    app.syncer.sync()
    app.unanswered.bring_back(post.id)
    assert waiting(app) == []
    with pytest.raises(NotFoundError, match="No post has that id"):
        app.unanswered.dismiss("999")


def test_an_expired_mention_is_not_fetched_again_and_does_not_wait_if_it_is_boosted(app, server, now):
    asked = server.mention()
    for _ in range(46):
        app.syncer.sync()
        settle(app)
        now.advance(days=2)
    app.syncer.sync()
    settle(app)
    assert (app.syncer.sync().fetched, app.store.posts.newest(10)) == (0, [])

    server.publish(reblog=server.statuses[asked])
    assert (app.syncer.sync().fetched, waiting(app)) == (1, [])


def test_a_mention_that_its_author_deletes_goes(app, server, now):
    asked = server.mention()
    app.syncer.sync()
    server.delete(asked)
    now.advance(minutes=5)
    assert (app.syncer.sync().deleted, waiting(app)) == (1, [])


def test_mutes_hold_and_undoing_one_brings_the_mention_back(app, server):
    server.mutes = ["pest"]
    pests, other = server.mention(by="pest", visibility="direct"), server.mention()
    assert synced(app) == [other]
    server.mutes = []
    assert synced(app) == [pests, other]


@pytest.mark.parametrize(("context", "shown"), [("notifications", False), ("home", False), ("public", True)])
def test_a_filter_that_hides_holds_unless_it_is_only_for_public_timelines(app, server, context, shown):
    asked = server.mention(filtered=[{"filter": {"title": "Slurs", "context": [context], "filter_action": "hide"}}])
    assert synced(app) == [asked] * shown


def test_the_first_sync_goes_back_two_weeks_and_a_long_absence_loses_nothing(app, server, now, ago):
    for _ in range(100):
        server.mention(**ago(days=15))
    recent = server.mention(**ago(days=13))
    assert (synced(app), calls(server, NOTIFICATIONS), app.unanswered.note()) == ([recent], 1, "")

    now.advance(days=30)
    missed = server.mention(**ago(days=25))
    assert synced(app) == [missed, recent]


def test_a_flood_is_cut_short_and_the_note_says_so_for_two_days(app, server, now):
    flood = [server.mention() for _ in range(230)]
    app.syncer.sync()
    assert set(synced(app)) == set(flood[-200:])
    assert "More mentions came" in app.unanswered.note()
    now.advance(days=2)
    assert app.unanswered.note() == ""


def test_other_and_broken_notifications_are_passed_over(app, server):
    asked = server.mention(mentions=[])
    liked = {"id": "n-like", "type": "favourite", "status": status("liked")}
    odd = [{"id": "n-odd", "type": "mention", "status": each} for each in (None, "text", {}, [])]
    server.answers[NOTIFICATIONS] = Answer(200, [None, 7, liked, *odd, *server.notifications])
    assert (synced(app), len(app.store.posts.newest(10)), app.unanswered.note()) == ([asked], 1, "")


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (Answer(403), "does not let Guardian read notifications"),
        (Answer(401), "Sign in again"),
        (Answer(404), "offers no notifications"),
        (Answer(501), "offers no notifications"),
        (Answer(500), "New mentions may be missing"),
        (Answer(200, b"<html>"), "something other than Mastodon data"),
        (Answer(429, {}, {"Retry-After": "60"}), "New mentions may be missing"),
        (HANG_UP, "could not be reached"),
    ],
)
def test_without_notifications_the_sync_is_whole_and_the_briefing_says_why(app, server, now, answer, said):
    [at_home], strangers = server.publish(**TO_ME), server.mention()
    server.answers[NOTIFICATIONS] = answer

    assert (synced(app), app.status().problems) == ([at_home], [])
    assert said in app.briefer.briefing().note

    server.answers.clear()
    app.store.db.set_moment("wait_until", None)
    assert (set(synced(app)), app.briefer.briefing().note) == ({at_home, strangers}, "")


def test_a_walk_that_fails_on_its_second_page_is_made_again(app, server, monkeypatch):
    asked, answer = [server.mention() for _ in range(60)], server.answer
    with monkeypatch.context() as patch:
        patch.setattr(server, "answer", lambda call: Answer(500) if "max_id" in call.params else answer(call))
        assert len(synced(app)) == 40
    assert set(synced(app)) == set(asked)


def test_another_account_starts_with_nothing_waiting(app, server):
    server.mention()
    app.syncer.sync()
    server.me, server.notifications = "2", []
    app.accounts.connect(server.url, TOKEN)
    asked = server.mention()
    assert synced(app) == [asked]


def test_only_the_latest_ids_of_posts_that_are_not_stored_are_kept(app, server):
    stored = server.mention()
    for each in (stored, "a", "b", "c"):
        server.write(each)
    app.syncer.sync()
    Answered(app.store.db).drop_old(1)
    assert (waiting(app), app.store.db.scalar("SELECT count(*) FROM answered")) == ([], 2)
