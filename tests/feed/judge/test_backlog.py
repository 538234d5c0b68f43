"""Every post that waits gets its close reading, however many came at once."""

import pytest

from connectors.post import Entry
from guardian.feed.values import is_judging
from tests.support.posts import ME, actions, make_post, receive, settle


@pytest.fixture(autouse=True)
def _small_windows(monkeypatch):
    for name, size in (("survey.RECENT_AT_LEAST", 4), ("survey._RECENT_FROM_ELSEWHERE", 2), ("scoring.BATCH", 5)):
        monkeypatch.setattr(f"guardian.feed.judge.{name}", size)


def texts(name, count):
    return [f"{'goalkeeper' if number % 2 else 'lentil soup'} {name}{number}" for number in range(count)]


def from_a_hashtag(app, bodies):
    posts = list(map(make_post, bodies))
    app.store.posts.save([Entry(post.status_id, post) for post in posts], ME, app.clock.now(), at_home=False)
    app.store.judge_again()
    return [each.id for each in app.store.posts.by_status_ids(ME.server, [post.status_id for post in posts])]


def stages(app, value, posts):
    scores = [app.feed.case(post).scores.get(value.id) for post in posts]
    return {score and score.stage for score in scores}


def count(app, table):
    return app.store.db.scalar(f"SELECT count(*) FROM {table}")


def test_after_a_long_sleep_home_is_read_first_and_work_is_pending_until_all_is(app):
    value = app.values.state("No football")
    settle(app)
    home = receive(app, *(f"footballer home{number}" for number in range(14)))
    others = from_a_hashtag(app, [f"footballer other{number}" for number in range(20)])
    while stages(app, value, home + others) != {"entailment"}:
        assert app.status().pending
        assert is_judging(app.store)
        if sum(stages(app, value, [post]) != {None} for post in others) > 2:
            assert stages(app, value, home) == {"entailment"}
        assert app.worker.step()
    settle(app)
    assert (app.status().pending, count(app, "backlog")) == (0, 0)


def test_a_new_strict_value_leaves_no_post_waiting_even_across_restarts(open_app, now):
    app = open_app()
    read = receive(app, *texts("read", 6))
    app.store.db.rows("UPDATE posts SET marking = 1")
    unread = receive(app, *texts("unread", 20))
    now.advance(days=9)
    app.values.state("No glaciers", {"strict": True})
    for _ in range(4):
        app.worker.step()
    app = open_app()
    settle(app)
    assert set(actions(app, read + unread)) == {"show"}


def test_a_post_that_is_unread_again_or_no_longer_hidden_is_read_then(app, now):
    read, hidden, *_ = receive(app, "footballer early", "footballer muted", *texts("later", 6))
    app.store.db.rows("UPDATE posts SET marking = 1 WHERE id = ?", read)
    app.store.db.rows("INSERT INTO hidden_posts VALUES (?)", hidden)
    now.advance(days=2)
    value = app.values.state("No football")
    settle(app)
    assert count(app, "scores") == 6
    app.store.db.rows("UPDATE posts SET marking = 0")
    app.store.db.rows("DELETE FROM hidden_posts")
    settle(app)
    assert stages(app, value, [read, hidden]) == {"entailment"}


def test_a_correction_and_its_undoing_reach_posts_beyond_the_recent_ones(app, now):
    value = app.values.state("No football")
    old, *_, new = receive(
        app, "derby penalty keeper whistle", *texts("later", 9), "derby penalty keeper whistle crowd"
    )
    settle(app)
    correction = app.corrections.correct(new, "fold", value.id)
    settle(app)
    assert actions(app, [old]) == ["fold"]
    app.store.db.rows("UPDATE posts SET marking = 1")
    now.advance(days=2)
    app.undo_correction(correction.id)
    settle(app)
    assert actions(app, [old]) == ["show"]


def test_nothing_of_an_old_wording_or_a_removed_value_stays_with_the_judge(app):
    receive(app, "football robots", "tennis")
    value = app.values.state("No football", {"exceptions": ("robots",)})
    settle(app)
    assert app.store.db.scalar("SELECT max(exception) FROM scores") == 0
    questions = {row[0] for row in app.store.db.rows("SELECT question FROM entailments")}
    app.values.state("No tennis", {"exceptions": ()}, value.id)
    settle(app)
    assert questions.isdisjoint(row[0] for row in app.store.db.rows("SELECT question FROM entailments"))
    app.values.remove(value.id)
    assert [count(app, table) for table in ("scores", "entailments", "judged_values", "backlog")] == [0] * 4
