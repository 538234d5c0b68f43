"""How much work the judge does, on stand-in models."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guardian.feed.judge.passages import passages_of
from guardian.models.kit import ModelKit
from tests.support.fakes import WordEmbedder, WordEntailer
from tests.support.posts import actions, receive, settle

FILLER = [f"{first}{second}xx{third} report" for first in "abcdef" for second in "ghijklmn" for third in "opqrstuv"]


@pytest.fixture
def kit():
    return ModelKit(WordEmbedder("first"), WordEmbedder("second"), WordEntailer())


def test_each_post_is_embedded_once_whatever_changes_and_across_restarts(open_app, kit):
    app = open_app(models=kit)
    [post, _] = receive(app, "football", "soup tonight")
    for statement in ("No tennis", "More herons"):
        app.values.state(statement)
        app.corrections.correct(post, "fold")
        settle(app)
        app = open_app(models=kit)
    assert (Counter(kit.posts.embedded)["soup tonight"], Counter(kit.memories.embedded)["query: soup tonight"]) == (
        1,
        1,
    )


def test_first_verdicts_come_before_any_entailment_which_then_reads_about_a_third(open_app, kit):
    app = open_app(models=kit)
    posts = receive(app, "footballer", *FILLER)
    app.values.state("No football")
    while actions(app, posts[:1]) == ["unjudged"]:
        app.worker.step()
    assert (actions(app, posts[:2]), kit.entailer.asked) == (["fold", "show"], [])
    settle(app)
    assert len(posts) / 4 < len(kit.entailer.asked) == len(set(kit.entailer.asked)) < len(posts) / 2
    assert app.feed.post(posts[0]).verdict.reasons[0].decided_by == "entailment"


def test_a_lone_newcomer_that_looks_like_a_match_is_read_closely(open_app, kit):
    app = open_app(models=kit)
    receive(app, *FILLER)
    app.values.state("No football")
    settle(app)
    [post] = receive(app, "footballer")
    settle(app)
    assert app.feed.post(post).verdict.reasons[0].decided_by == "entailment"


def test_a_feed_with_no_words_at_all_is_shown(app):
    posts = receive(app, "", "🎉🎉", "https://a.example/footballer")
    app.values.state("No football", {"strict": True})
    settle(app)
    assert actions(app, posts) == ["show"] * 3


@given(st.text("ab .\n。語", max_size=40), st.integers(1, 3000))
def test_any_text_becomes_a_bounded_number_of_short_passages_that_keep_its_end(piece, repeats):
    passages = passages_of(piece * repeats + "\nThe end.")
    assert len(passages) <= 32
    assert max(map(len, passages)) <= 380
    assert passages[-1].endswith("The end.")
