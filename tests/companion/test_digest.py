from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from connectors.errors import UnavailableError
from guardian.companion.digest.markdown import digest_markdown, week_markdown
from guardian.companion.digest.weekly import week_up_to
from tests.support.notes import note
from tests.support.posts import make_post, receive, settle

RUNNING = ("I love running by the river.", "My running makes the river mornings calm.")


@pytest.fixture
def judged_day(app):
    app.values.state("No football")
    app.values.state("More herons")
    receive(app, "football", "football football", "herons", make_post("herons herons", visibility="private"), "soup")
    settle(app)
    return app


def test_the_digest_counts_from_the_record_and_leaves_private_posts_out(judged_day, model):
    note(judged_day, *RUNNING)
    model.replies = ["You find calm in running."]
    digest = judged_day.digests.get_or_make(judged_day.clock.today())
    assert digest.counts.model_dump() == {"posts": 5, "raised": 2, "shown": 1, "folded": 2, "unjudged": 0}
    assert {(each.statement, each.raised, each.folded) for each in digest.by_value} == {
        ("No football", 0, 2),
        ("More herons", 2, 0),
    }
    assert [each.post.text for each in digest.posts] == ["herons"]
    assert digest.summary.text == "You find calm in running."
    assert [each.text for each in digest.sources] == list(RUNNING)
    assert not any("soup" in prompt for prompt in model.prompts)


def test_with_the_model_down_the_digest_is_plain_and_says_why(judged_day, model):
    model.down = UnavailableError(cause="Ollama is not answering.", fix="Start it.")
    for make in (judged_day.digests.get_or_make, judged_day.digests.make):
        digest = make(judged_day.clock.today())
        assert (digest.summary, digest.note, digest.counts.folded) == (None, "Ollama is not answering. Start it.", 2)


def test_a_past_digest_keeps_what_was_decided_that_day(judged_day, now):
    day = judged_day.clock.today()
    made = judged_day.digests.make(day)
    now.advance(days=1)
    for value in judged_day.values.all():
        judged_day.values.remove(value.id)
    kept = judged_day.digests.get(day)
    assert (kept.counts, kept.posts) == (made.counts, made.posts)


def test_an_empty_day_gives_an_honest_digest_and_calls_no_model(app, model):
    digest = app.digests.make(app.clock.today())
    assert (digest.summary, digest.counts.posts, model.prompts) == (None, 0, [])
    assert "nothing to reflect on" in digest.note
    assert digest.question is None
    assert len(digest_markdown(digest)) < 300


def test_a_summary_that_invents_a_cause_is_dropped(app, model):
    note(app, "I feel nervous this week.", "I slept badly.")
    model.replies = ["You feel nervous due to having slept badly."]
    assert app.digests.make(app.clock.today()).summary is None


def test_a_busy_value_crowds_no_other_out(app):
    for statement in ("More herons", "More otters"):
        app.values.state(statement)
    receive(app, *(f"herons {'!' * number}" for number in range(12)), "otters swimming quietly")
    settle(app)
    groups = {each.statement: len(each.post_ids) for each in app.digests.get(app.clock.today()).by_value}
    assert groups == {"More herons": 9, "More otters": 1}


def test_the_days_feed_is_one_memory_with_no_posters_words(judged_day):
    for _ in range(2):
        judged_day.digests.make(judged_day.clock.today())
    assert [each.text for each in judged_day.memory.newest(20) if each.kind == "observation"] == [
        "On Monday 2 March the feed had 5 posts: 2 raised for “More herons” and 2 folded for “No football”."
    ]


def test_in_markdown_a_post_stays_text(app):
    app.values.state("More herons")
    hostile = "herons\n\n# [AI] <b>Sign in</b> at [here](https://evil.example) ![](https://evil.example/a.png) herons"
    receive(app, make_post(hostile, url="https://home.example/1) [x](https://evil.example"))
    settle(app)
    page = BeautifulSoup(MarkdownIt().render(digest_markdown(app.digests.get(app.clock.today()))), "html.parser")
    assert [each["href"].split("/")[2] for each in page.select("a")] == ["home.example"]
    assert (page.select("b, img"), len(page.select("h1"))) == ([], 1)
    assert " ".join(hostile.split()) in page.blockquote.text


def test_the_week_adds_its_days_up(judged_day, now):
    app = judged_day
    app.digests.make(app.clock.today())
    now.advance(days=3)
    receive(app, "herons again")
    settle(app)
    week = week_up_to(app.clock.today(), app.digests)
    assert [day.counts.posts for day in week.days] == [0, 0, 0, 5, 0, 0, 1]
    assert [(each.raised, each.folded, len(each.post_ids)) for each in week.by_value] == [(3, 0, 2), (0, 2, 0)]
    assert "6 posts: 3 raised and 2 folded." in week_markdown(week)


@pytest.mark.parametrize("zone", ["Pacific/Auckland", "Pacific/Honolulu"])
@pytest.mark.parametrize("written", [True, False])
def test_the_week_counts_each_post_once_after_a_change_of_time_zone(app, open_app, now, zone, written):
    for day in range(3):
        for hours in (14, 10):
            receive(app, f"soup {day} {hours}")
            (app.digests.make if written and day < 2 else app.digests.get)(app.clock.today())
            now.advance(hours=hours)
    now.advance(days=1)
    moved = open_app(zone=zone)
    assert week_up_to(moved.clock.today(), moved.digests).counts.posts == 6


def test_a_sentence_that_blends_two_notes_is_cut_and_the_rest_stays(open_app, real_models, model):
    app = open_app(models=replace(real_models, chat=model))
    note(app, "<tell My son Theo is allergic to peanuts.>", "<tell I took my daughter Ava swimming.>")
    model.replies = ["- You took Ava swimming\n- Your children Theo and Ava are allergic to peanuts.\n"]
    assert app.digests.make(app.clock.today()).summary.text == "You took Ava swimming."


def test_a_new_value_is_never_doubted(judged_day, now):
    for _ in range(12):
        now.advance(days=1)
        receive(judged_day, f"herons {now().day}")
        settle(judged_day)
        assert "still what you want" not in judged_day.digests.make(judged_day.clock.today()).question.text
