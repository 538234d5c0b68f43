from dataclasses import replace

import pytest

from guardian.cli.feed import post_lines
from guardian.web.api.shapes import Post
from policies.values import Reading, Value
from tests.support.posts import make_post, receive, settle


def state(app, action, subject):
    return app.values.save(Value("", f"{action} {subject}", Reading(action, subject)))


def why(app, post_id):
    return app.feed.post(post_id).verdict.reasons[0]


@pytest.mark.parametrize(
    ("action", "parent", "quoted"),
    [
        ("raise", {}, True),
        ("raise", {"visibility": "private"}, False),
        ("raise", {"visibility": "direct"}, False),
        ("raise", {"warning": "Spoilers"}, False),
        ("fold", {}, False),
    ],
)
def test_a_reply_at_any_depth_quotes_only_what_its_reader_may_see_anyway(app, action, parent, quoted):
    state(app, action, "herons")
    first = make_post("Herons at Xqzmere", **parent)
    second = make_post("Lovely", reply_to=first.status_id)
    first_id, *replies = receive(app, first, second, make_post("Agreed", reply_to=second.status_id))
    settle(app)
    for reason in (why(app, each) for each in replies):
        assert (reason.decided_by, reason.post_id, "Xqzmere" in reason.evidence) == ("parent", first_id, quoted)


@pytest.mark.parametrize("in_a_quote", [False, True])
def test_no_reason_and_no_command_gives_away_what_a_warning_covers(app, in_a_quote):
    state(app, "fold", "finales")
    spoiler = make_post("Finale: Xqzmark dies", warning="Television")
    [post_id] = receive(app, make_post("Wow", quote=spoiler) if in_a_quote else spoiler)
    settle(app)
    post = Post.of(app.feed.post(post_id)).model_dump()
    assert why(app, post_id).evidence == "A passage of a post with the warning “Television”."
    assert ("Xqzmark" in post_lines(post), "Xqzmark" in post_lines(post, uncovered=True)) == (False, True)


def test_a_post_that_only_a_similar_correction_unfolded_names_that_correction(app):
    state(app, "fold", "football")
    corrected, similar, other = receive(app, "football robots league", "football robots league tonight", "soup")
    settle(app)
    correction = app.corrections.correct(corrected, "show")
    settle(app)
    reason = why(app, similar)
    assert (reason.wants, reason.decided_by, reason.correction_id) == ("show", "similar_correction", correction.id)
    assert "robots league" in reason.evidence
    assert app.feed.post(other).verdict.reasons == ()
    assert [each.id for each in app.corrections.aftermath(correction.id).similar] == [similar]


def test_a_stored_verdict_has_no_words_and_gets_those_that_its_sources_still_have(app):
    value, parent = state(app, "raise", "herons"), make_post("Herons at Xqzmere")
    ids = receive(app, parent, make_post("Lovely", reply_to=parent.status_id), "Soup")
    settle(app)
    correction = app.corrections.correct(ids[2], "raise", because="Xqzbroth heals")
    then = {each: app.feed.post(each).verdict for each in ids}
    stored = {post_id: verdict.without_words() for post_id, verdict in then.items()}
    assert not any(word in repr(stored) for word in ("Xqz", "herons"))
    assert {each.id: each.verdict for each in app.feed.as_decided(stored)} == then

    app.values.save(Value(value.id, "No trains", Reading("fold", "trains")))
    app.store.posts.delete(ids[0])
    app.corrections.undo(correction.id)
    reply, soup = (each.verdict.reasons[0] for each in app.feed.as_decided(stored))
    assert (reply.statement, reply.evidence) == ("raise herons", "It answers a post that is no longer kept.")
    assert soup.evidence == "You asked to raise this post."


def test_a_quote_follows_the_edit_and_the_deletion_of_the_post_that_it_quotes(app):
    quoted = make_post("Herons")
    quoted_id, quoting = receive(app, quoted, make_post("Look", quote=quoted))
    receive(app, replace(quoted, body="Egrets"))
    assert app.feed.post(quoting).post.text == "Look\nEgrets"
    app.store.posts.delete(quoted_id)
    post = app.feed.post(quoting).post
    assert (post.text, post.quote_withheld, app.search_feed("egrets", 5).items) == ("Look", True, [])
