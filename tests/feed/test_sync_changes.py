import pytest

from policies.values import Reading
from tests.support.mastodon_stub import TOKEN, Answer, MastodonStub, status

LOOKUP = "/api/v1/statuses"


@pytest.fixture
def server(app, now):
    """With posts 1 to 120, which Guardian has already."""
    with MastodonStub() as stub:
        app.accounts.connect(stub.url, TOKEN)
        stub.publish(120)
        app.syncer.sync()
        now.advance(minutes=5)
        yield stub


def find(app, server, status_id):
    return next(iter(app.store.posts.by_status_ids(server.url, [status_id])), None)


@pytest.mark.parametrize("status_id", ["120", "1"])
def test_an_edited_post_is_judged_again(app, server, now, status_id):
    app.store.values.save("No football", Reading("fold", "football"), now())
    app.syncer.sync()
    assert app.store.work.waiting("score", 9) == []
    now.advance(minutes=5)

    server.edit(status_id, "Football tonight")

    assert app.syncer.sync().edited == 1
    assert find(app, server, status_id).post.body == "Football tonight"
    assert len(app.store.work.waiting("score", 9)) == 1


@pytest.mark.parametrize("status_id", ["120", "1"])
def test_a_deleted_post_is_removed(app, server, status_id):
    server.delete(status_id)

    assert app.syncer.sync().deleted == 1
    assert find(app, server, status_id) is None


@pytest.mark.parametrize("doubt", [Answer(200, status("120")), Answer(500), Answer(403), Answer(429), Answer(200, {})])
def test_a_missing_post_is_kept_until_the_server_says_that_it_is_gone(app, server, doubt):
    server.delete("120")
    server.answers[f"{LOOKUP}/120"] = doubt

    assert app.syncer.sync().deleted == 0
    assert find(app, server, "120")


def test_a_post_that_the_server_chokes_on_hides_no_other_deletion(app, server):
    server.delete("120")
    server.delete("119")
    server.answers |= {LOOKUP: Answer(500), f"{LOOKUP}/120": Answer(500)}

    assert app.syncer.sync().deleted == 1


@pytest.mark.parametrize("no_batch", [Answer(404), Answer(200, [])])
def test_a_server_with_no_batch_lookup_has_its_newest_200_posts_checked_in_few_calls(app, server, now, no_batch):
    server.publish(180)
    app.syncer.sync()
    now.advance(minutes=5)
    server.answers[LOOKUP] = no_batch
    server.delete("110")
    server.edit("105", "Mended")
    server.calls.clear()
    result = app.syncer.sync()

    assert (result.deleted, result.edited, len(server.calls) < 50) == (1, 1, True)


@pytest.mark.parametrize("batch", [True, False])
def test_every_kept_post_is_checked_in_turn_however_old(app, server, now, batch):
    server.publish(240)
    app.syncer.sync()
    server.answers |= {} if batch else {LOOKUP: Answer(404)}
    now.advance(days=30)
    server.delete("1")
    for _ in range(12):
        now.advance(minutes=5)
        app.syncer.sync()

    assert find(app, server, "1") is None


def test_many_boosts_of_one_post_are_one_item(app, server):
    original = status("original", "Owls")
    for name in ("bo", "cy", "bo"):
        server.publish(reblog=original, content="", account={"id": name, "acct": name})

    assert app.syncer.sync().fetched == 1
    assert find(app, server, "original").boosted_by == ("bo", "cy")


def test_a_post_dated_in_the_future_does_not_stay_on_top(app, server, now):
    server.publish(created_at="2099-01-01T00:00:00Z")
    app.syncer.sync()
    now.advance(minutes=5)
    [newer] = server.publish(created_at=now().isoformat())
    app.syncer.sync()

    assert app.store.posts.newest(1)[0].post.status_id == newer
