"""The user's own mutes, blocks and filters."""

import tempfile
from datetime import timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guardian.clock import Clock
from guardian.feed.account import Accounts
from guardian.feed.sync import Syncer
from guardian.home import Home
from guardian.store import Store
from guardian.store.people import known_people
from tests.support.fakes import MovableTime
from tests.support.filters import by, post_id
from tests.support.mastodon_stub import TOKEN, Answer, MastodonStub, account, status
from tests.support.posts import actions, settle
from tests.web.conftest import api, application, stranger, token  # noqa: F401

BO, WORD = "bo@loud.example", "zebrafinch"
WAYS = {
    "mute": lambda server: server.mutes.append(BO),
    "block": lambda server: server.blocks.append(BO),
    "domain": lambda server: server.domain_blocks.append("Loud.example"),
    "filter": lambda server: server.add_filter("Birds", WORD.upper(), filter_action="hide"),
}


@pytest.fixture
def server(app):
    with MastodonStub() as stub:
        app.accounts.connect(stub.url, TOKEN)
        yield stub


@pytest.fixture
def sync(app, now):
    def sync_():
        now.advance(minutes=5)
        result = app.syncer.sync()
        settle(app)
        return result

    return sync_


def shown(app):
    return {each.post.status_id: each for each in app.store.posts.newest(1000)}


def undo_all(server):
    for each in (server.mutes, server.blocks, server.domain_blocks, server.filters):
        each.clear()


def marked(action, context="home", title="Mine"):
    return [{"filter": {"title": title, "context": [context], "filter_action": action}}]


@pytest.mark.parametrize("way", WAYS)
def test_it_takes_the_words_from_every_view_and_undoing_it_loses_nothing(app, api, server, sync, way):  # noqa: F811
    def views():
        paths = ["feed", "feed?show=all", "feed?show=folded", "digest/today", "raised.atom", "digest.atom"]
        paths += ["corrections", *(f"feed/{each}" for each in ids)]
        pages = [api.base_url.join(each) for each in ("/", "/feed", "/feed?show=all")]
        return [str(each) for each in [*paths, *pages] if WORD in api.get(each).text]

    [own] = server.publish(content=f"A {WORD}!", mentions=[{"id": "1"}], **by(BO))
    [quoting] = server.publish(quote=status("q", f"Two {WORD}es", by=BO))
    server.publish(reblog=status("boosted", f"My {WORD}", by=BO))
    sync()
    ids = [post_id(app, server, each) for each in (own, quoting, "boosted")]
    for each in ids:
        app.corrections.correct(each, "raise")
    settle(app)
    api.post("digest/today")
    before = views()
    assert {"feed", "digest/today", "raised.atom"} <= set(before)

    WAYS[way](server)
    sync()
    assert (views(), list(shown(app)), app.store.posts.search(WORD, 10)) == ([], [quoting], [])
    assert shown(app)[quoting].post.is_quote

    undo_all(server)
    sync()
    assert (views(), actions(app, ids)) == (before, ["raise"] * 3)


def test_a_muted_persons_boosts_go_and_the_post_stays_if_it_came_another_way_too(app, server, sync):
    [direct] = server.publish(created_at="2026-03-01T08:00:00Z")
    for inner, boosters in ((server.statuses[direct], [BO]), (status("one"), [BO]), (status("two"), [BO, "cy"])):
        for name in boosters:
            server.publish(reblog=inner, **by(name))
    sync()
    server.mutes.append(BO)
    for _ in range(2):
        sync()
        assert {key: each.boosted_by for key, each in shown(app).items()} == {direct: (), "two": ("cy@far.example",)}

    server.timelines["home"].clear()
    server.statuses |= {"one": status("one"), "two": status("two")}
    server.mutes.clear()
    sync()
    assert [BO in each.boosted_by for each in shown(app).values()] == [True] * 3


def test_talk_with_a_muted_person_goes_unless_the_user_writes_it_or_is_addressed(app, server, sync):
    server.mutes.append(BO)
    server.publish(mentions=[account(BO)])
    kept = server.publish(mentions=[account(BO), {"id": "1"}])
    kept += server.publish(mentions=[account(BO)], account={"id": "1", "acct": "me"})
    sync()

    assert set(shown(app)) == set(kept)


def test_hidden_posts_use_up_no_checks(server, sync):
    server.publish(50, **by(BO))
    sync()
    server.timelines["home"].clear()
    server.mutes.append(BO)
    server.calls.clear()
    sync()

    assert [call.path for call in server.calls if "/statuses" in call.path] == []


def test_a_post_that_the_server_marks_to_hide_is_hidden_until_that_filter_ends(app, server, sync, now):
    server.add_filter("Mine", "unseen", filter_action="hide", expires_at=(now() + timedelta(minutes=7)).isoformat())
    [hidden] = server.publish(filtered=marked("hide"), mentions=[{"id": "1"}])
    [quoting] = server.publish(quote=status("q", WORD, filtered=marked("hide")))
    sync()
    assert {key: each.post.text for key, each in shown(app).items()} == {quoting: f"Post {quoting}"}

    server.timelines["home"].clear()
    server.statuses[hidden]["filtered"] = server.statuses[quoting]["quote"]["filtered"] = []
    sync()
    assert (hidden in shown(app), WORD in shown(app)[quoting].post.text) == (True, True)


def test_a_filter_that_warns_of_a_quote_folds_the_post_and_one_that_blurs_covers_its_pictures(app, server, sync):
    [warned] = server.publish(quote=status("q", filtered=marked("warn")))
    [blurred] = server.publish(filtered=marked("blur"))
    sync()

    assert actions(app, [post_id(app, server, each) for each in (warned, blurred)]) == ["fold", "show"]
    assert shown(app)[blurred].post.sensitive


def test_a_filter_for_public_timelines_applies_to_what_only_a_hashtag_brought(app, server, sync):
    app.sources.add_hashtag("birds")
    server.publish(to="tag/birds", filtered=marked("hide", "public"))
    [warned] = server.publish(to="tag/birds", filtered=marked("warn", "public"))
    [both] = server.publish(filtered=marked("hide", "public") + marked("warn", "public"))
    server.timelines["tag/birds"].append(server.statuses[both])
    for _ in range(2):
        sync()
        assert {key: each.post.server_filters for key, each in shown(app).items()} == {warned: ("Mine",), both: ()}
        server.timelines["tag/birds"].clear()  # So that they are looked up.


@pytest.mark.parametrize(
    ("keyword", "whole", "hidden"),
    [("cat", True, False), ("cat", False, True), ("#cats", True, True), ("c.t", False, False)],
)
def test_keywords_match_stored_posts_as_on_the_server(app, server, sync, keyword, whole, hidden):
    server.publish(content="Two #Cats")
    sync()
    server.add_filter("Pets", filter_action="hide", keywords=[{"keyword": keyword, "whole_word": whole}])
    sync()

    assert (not shown(app)) == hidden


@pytest.mark.parametrize("fault", [Answer(500), Answer(404), Answer(200, b"<html>Sign in to this network")])
def test_a_list_of_mutes_that_cannot_be_read_unmutes_nobody(app, server, sync, fault):
    server.mutes.append(BO)
    server.publish(**by(BO))
    sync()
    server.answers["/api/v1/mutes"] = fault

    assert (bool(sync().notes), shown(app)) == (fault.code == 500, {})


def test_a_long_list_is_read_whole_once_an_hour_and_its_latest_entries_at_every_sync(app, server, sync, now):
    server.blocks += [*(f"troll{number}" for number in range(400)), BO]
    ids = [*server.publish(**by(BO)), *server.publish(**by("cy"))]
    sync()
    server.blocks.insert(0, "cy")
    server.blocks.remove(BO)
    server.calls.clear()
    sync()
    assert (shown(app), sum(call.path == "/api/v1/blocks" for call in server.calls)) == ({}, 2)

    now.advance(hours=1)
    sync()
    assert list(shown(app)) == ids[:1]


_NAMES = st.sampled_from(["ann", "bo", "cy"])
_POSTS = st.lists(st.tuples(_NAMES, st.none() | _NAMES, st.none() | _NAMES), max_size=3)


@settings(max_examples=15)
@given(st.lists(st.tuples(_POSTS, st.sets(_NAMES)), min_size=2, max_size=4))
def test_what_is_shown_depends_on_who_is_muted_now_and_not_on_how_that_came_about(rounds):
    with tempfile.TemporaryDirectory() as folder, MastodonStub() as server:
        home, now = Home(Path(folder)), MovableTime()
        store, clock, made = Store(home.data), Clock(ZoneInfo("UTC"), now), {}
        accounts = Accounts(home, store, clock)
        accounts.connect(server.url, TOKEN)
        for posts, muted in rounds:
            for author, booster, quoted in posts:
                quote = quoted and status(f"q{len(made)}", by=quoted)
                [status_id] = server.publish(to="elsewhere" if booster else "home", quote=quote, **by(author))
                if booster:
                    server.publish(reblog=server.statuses[status_id], **by(booster))
                made[status_id] = author, booster, quoted
            server.mutes = list(muted)
            now.advance(minutes=5)
            Syncer(home, store, accounts, clock).sync()

            assert {each.post.status_id: bool(each.post.quote) for each in store.posts.newest(100)} == {
                status_id: quoted not in {None, *muted}
                for status_id, (author, booster, quoted) in made.items()
                if not {author, booster} & muted
            }


def test_a_muted_person_is_neither_asked_about_nor_offered_for_a_wish(app, api, server, sync):  # noqa: F811
    value = app.values.state("No football")
    [status_id] = server.publish(content=f"A {WORD}!", **by(BO))
    sync()
    app.store.questions.add(app.clock.today(), post_id(app, server, status_id), value.id)

    def seen():
        return WORD in api.get("questions").raise_for_status().text, BO in str(known_people(app.store.db, []))

    assert seen() == (True, True)
    server.mutes.append(BO)
    sync()
    assert seen() == (False, False)
