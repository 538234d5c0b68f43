import pytest

from connectors.errors import InputError, NotFoundError
from tests.support.mastodon_stub import TOKEN, Answer, MastodonStub


@pytest.fixture
def server(app):
    with MastodonStub() as stub:
        stub.lists = {"7": "Close friends"}
        app.accounts.connect(stub.url, TOKEN)
        yield stub


def test_lists_and_hashtags_are_read_beside_home_and_a_post_in_both_is_one_item(app, server):
    server.publish(2)
    server.publish(50, to="list/7")
    server.publish(3, to="tag/vögel")
    server.timelines["list/7"] += server.timelines["home"]
    app.sources.add_list(" close FRIENDS")
    app.sources.add_hashtag("#Vögel")

    assert app.syncer.sync().fetched == 55


def test_a_source_added_twice_is_one_source(app, server):
    assert app.sources.add_hashtag("#Birds") == app.sources.add_hashtag(" birds")
    assert app.sources.add_list("7") == app.sources.add_list("Close friends")


@pytest.mark.parametrize("typed", ["", "#", "two words", "../home", "a?b", "x" * 101, "\ud83d"])
def test_what_is_no_hashtag_is_refused(app, server, typed):
    with pytest.raises(InputError, match="not a hashtag"):
        app.sources.add_hashtag(typed)


def test_an_unknown_list_is_answered_with_the_lists_there_are(app, server):
    with pytest.raises(InputError, match="Close friends"):
        app.sources.add_list("Family")


@pytest.mark.parametrize("code", [403, 404, 422, 500])
def test_a_source_that_fails_is_named_and_the_others_are_still_read(app, server, code):
    app.sources.add_list("7")
    app.sources.add_hashtag("birds")
    server.answers["/api/v1/timelines/list/7"] = Answer(code)
    server.publish(3, to="tag/birds")

    assert app.syncer.sync().fetched == 3
    assert "Close friends was skipped" in app.status().problems[0]


def test_a_removed_source_is_no_longer_read(app, server):
    server.publish(3, to="tag/birds")
    birds = app.sources.add_hashtag("birds")
    app.sources.remove(birds.id)

    assert app.syncer.sync().fetched == 0
    with pytest.raises(NotFoundError):
        app.sources.remove(birds.id)


def test_home_cannot_be_removed(app, server):
    with pytest.raises(InputError, match="always read"):
        app.sources.remove(app.sources.all()[0].id)


@pytest.mark.parametrize(("me", "kinds"), [("1", ["home", "list", "hashtag"]), ("2", ["home", "hashtag"])])
def test_only_signing_in_as_someone_else_drops_the_lists(app, server, me, kinds):
    app.sources.add_list("7")
    app.sources.add_hashtag("birds")
    server.me = me
    app.accounts.connect(server.url, TOKEN)

    assert [source.kind for source in app.sources.all()] == kinds


def test_an_exclusive_list_is_read_unasked_until_the_user_removes_it(app, server):
    server.exclusive = {"7"}
    server.publish(3, to="list/7")
    assert app.syncer.sync().fetched == 3

    app.sources.remove(app.sources.all()[1].id)
    server.publish(to="list/7")
    assert app.syncer.sync().fetched == 0


def test_an_exclusive_list_that_is_deleted_goes_with_no_complaint(app, server):
    server.exclusive = {"7"}
    server.publish(to="list/7")
    app.syncer.sync()
    server.lists.clear()
    del server.timelines["list/7"]

    assert (app.syncer.sync().notes, len(app.sources.all())) == ([], 1)
