import random
from dataclasses import replace
from datetime import time, timedelta

import pytest

from connectors.errors import InputError
from connectors.post import Card, Media
from guardian.feed.judge.assessment import judged_as
from guardian.store.scores import StoredScore
from policies.values import Hours
from policies.verdicts import decide
from tests.support.posts import actions, make_post, receive, settle


def found(app, query):
    return [each.id for each in app.search.with_words(query)]


def test_search_finds_folded_posts_by_any_part_that_a_reader_reads(app):
    app.values.state("No football")
    post = make_post(
        "The football was dull. 今日は東京へ",
        author_name="Zoë",
        poll=("Penalties",),
        media=(Media("image", "A muddy goalkeeper", "https://files.example/secret.png"),),
        card=Card("https://news.example/a", "Match report", ""),
        quote=make_post("Rovers forever"),
    )
    ids = receive(app, post, "soup")[:1]
    settle(app)
    assert actions(app, ids) == ["fold"]
    for query in (
        "FOOTBALL dull",
        "foot",
        "zoe",
        "penalties",
        "goalkeeper",
        "report",
        "rovers",
        "東京",
        '"dull" (',
        post.author,
    ):
        assert found(app, query) == ids, query
    for query in ("football soup", "secret", "", '" * -', "dull OR soup", "東京 soup"):
        assert found(app, query) == [], query


@pytest.mark.parametrize("written", ["𝗦𝗲𝗻𝗮𝘁𝗲", "ＳＥＮＡＴＥ", "ꜱᴇɴᴀᴛᴇ", "Ⓢⓔⓝⓐⓣⓔ"])
def test_search_reads_fancy_letters_as_plain_ones_in_posts_of_an_earlier_format_too(app, written):
    ids = receive(app, f"The {written} voted")
    assert found(app, "senate") == found(app, "𝘴𝘦𝘯𝘢𝘵𝘦") == ids
    app.store.db.rows("UPDATE posts SET words = ?", written)
    app.store.db.set_state("words_outdated", "yes")
    assert found(app, "senate") == ids


def test_a_match_that_arrives_between_two_pages_of_a_search_repeats_none(app):
    oldest, *_ = receive(app, "soup one", "soup two", "soup three")
    cursor = app.search_feed("soup", 2).next
    receive(app, "soup four")
    assert [each.id for each in app.search_feed("soup", 2, cursor).items] == [oldest]


def test_search_follows_edits_and_deletions(app):
    post = make_post("herons")
    ids = receive(app, post)
    receive(app, replace(post, body="egrets"))
    assert (found(app, "herons"), found(app, "egrets")) == ([], ids)
    app.store.posts.delete(ids[0])
    assert app.store.db.rows("SELECT rowid FROM post_words('egrets OR herons')") == []


def test_a_snoozed_value_rests_through_an_edit_and_wakes_by_itself(app, now):
    value = app.values.state("No football")
    ids = receive(app, "football")
    settle(app)
    app.values.snooze(value.id, now() + timedelta(hours=2))
    assert app.values.state(None, {"strength": "absolute"}, value.id).snoozed_until(now())
    assert actions(app, ids) == ["show"]
    now.advance(hours=2)
    assert actions(app, ids) == ["fold"]
    app.values.snooze(value.id, now() + timedelta(days=1))
    app.values.snooze(value.id, None)
    assert actions(app, ids) == ["fold"]
    with pytest.raises(InputError, match="has passed"):
        app.values.snooze(value.id, now())


def test_a_values_effect_counts_by_day_and_follows_corrections_and_snoozes(app, now):
    value = app.values.state("No football")
    first, *_ = receive(app, "football", "football results tonight", "soup")
    now.advance(days=1)
    app.values.snooze(value.id, now() + timedelta(hours=1))
    receive(app, "football gossip")
    now.advance(days=1)
    receive(app, "football again")
    settle(app)
    assert [day.posts for day in app.feed.effects.by_value()[value.id].days[-3:]] == [2, 0, 1]
    app.corrections.correct(first, "show")
    settle(app)
    effect = app.feed.effects.by_value()[value.id]
    assert (effect.days[-3].posts < 2, effect.overruled, effect.taught) == (True, 1, 0)


def test_an_old_days_count_follows_the_undoing_of_any_correction(app, now, monkeypatch):
    monkeypatch.setattr("guardian.feed.effects.RECENT_AT_LEAST", 1)
    value = app.values.state("No football")
    [old] = receive(app, "football")
    now.advance(days=3)
    [new] = receive(app, "soup")
    settle(app)
    earlier, _ = app.corrections.correct(old, "show"), app.corrections.correct(new, "show")
    assert app.feed.effects.by_value()[value.id].days[-4].posts == 0
    app.undo_correction(earlier.id)
    assert app.feed.effects.by_value()[value.id].days[-4].posts == 1


def test_a_remembered_verdict_follows_its_parent_its_scores_and_its_value(app):
    value, parent = app.values.state("No football"), make_post("football")
    first, reply = receive(app, parent, make_post("What a finish", reply_to=parent.status_id))
    settle(app)
    assert actions(app, [reply]) == ["fold"]
    low = StoredScore(judged_as(value.reading), 0.6, "entailment", 0, None, None)
    app.store.scores.save(value.id, {app.store.posts.get(first).text_hash: low})
    assert app.feed.post(reply).verdict.reasons[0].score == 0.6
    app.values.state(None, {"strength": "mild"}, value.id)
    assert actions(app, [reply]) == ["show"]


def test_a_page_read_twice_follows_the_hour_and_every_change(app, now):
    app.values.state("No football", {"hours": Hours(time(10), time(11))})
    [post_id] = receive(app, "football")
    settle(app)

    def kept():
        return [each.id for each in app.feed.page("kept", 50).items]

    assert kept() == [post_id]
    now.advance(hours=1)
    assert kept() == []
    app.corrections.correct(post_id, "show")
    assert kept() == [post_id]


def test_the_feeds_quick_verdicts_are_those_of_the_exact_scores(app):
    chance, readings = random.Random(0), [{}, {"strict": True}, {"strength": "mild"}, {"action": "raise"}]
    values = [app.values.state(f"No football {number}", changes) for number, changes in enumerate(readings)]
    posts = [make_post(f"Post {number}") for number in range(300)]
    ids = receive(
        app, *(replace(post, reply_to=chance.choice([None, chance.choice(posts).status_id])) for post in posts)
    )
    stored = app.store.posts.by_ids(ids)
    for value in values:
        asked = [judged_as(value.reading)] * 9 + ["outdated"]
        scores = {
            post.text_hash: StoredScore(
                chance.choice(asked), round(chance.random() ** 3, 2), "entailment", 0, None, None
            )
            for post in chance.sample(stored, 280)
        }
        app.store.scores.save(value.id, scores)
    exact = [decide(case, values, app.clock.local()) for case in app.verdicts.cases(stored)]
    assert [each.verdict.without_words() for each in app.verdicts.of(stored)] == [
        each.without_words() for each in exact
    ]
    assert {each.action for each in exact} == {"raise", "show", "fold", "unjudged"}
