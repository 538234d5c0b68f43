import pytest

from connectors.errors import InputError, NotFoundError
from tests.support.posts import actions, receive, settle


def test_a_value_is_kept_word_for_word_with_its_history(app):
    value = app.values.state("NO  more <b>football</b>, ta’ 🙏")
    app.values.state("No tennis", value_id=value.id)
    app.values.remove(value.id)
    assert [each.statement for each in app.values.history(value.id)] == [
        "NO  more <b>football</b>, ta’ 🙏",
        "No tennis",
    ]
    with pytest.raises(NotFoundError):
        app.values.get(value.id)


@pytest.mark.parametrize(("statement", "fault"), [("", "empty"), (" \t\n", "empty"), ("x" * 501, "limit is 500")])
def test_a_value_that_is_empty_or_too_long_is_refused(app, statement, fault):
    with pytest.raises(InputError, match=fault):
        app.values.state(statement)
    assert app.values.all() == []


def test_saying_a_value_twice_keeps_one(app):
    assert app.values.state("No football") == app.values.state("No football ")
    assert len(app.values.all()) == 1


def test_after_any_change_recent_posts_are_judged_again(app):
    posts = receive(app, "football", "tennis")
    value = app.values.state("No football")
    assert actions(app, posts) == ["fold", "unjudged"]
    settle(app)
    assert actions(app, posts) == ["fold", "show"]
    app.values.state(None, {"subject": "tennis", "action": "raise"}, value.id)
    settle(app)
    assert actions(app, posts) == ["show", "raise"]
    app.values.remove(value.id)
    assert actions(app, posts) == ["show", "show"]


def test_a_reading_that_could_match_nothing_is_refused(app):
    value = app.values.state("No football")
    with pytest.raises(InputError, match="needs a subject"):
        app.values.state(None, {"subject": ""}, value.id)


def test_a_preview_shows_what_would_flip_and_changes_nothing(app):
    football, tennis, _ = receive(app, "football", "tennis", "soup")
    value = app.values.state("No football")
    settle(app)
    preview = app.preview(app.values.draft("No tennis", {}, value.id))
    assert {(post.id, was, post.verdict.action) for was, post in preview.flips} == {
        (football, "fold", "show"),
        (tennis, "show", "fold"),
    }
    assert preview.settled
    assert (app.values.all(), actions(app, [football, tennis])) == ([value], ["fold", "show"])


def test_a_value_for_the_evening_is_previewed_as_in_the_evening(app):
    [post] = receive(app, "football")
    assert [each.id for _, each in app.preview(app.values.draft("No football after 6 pm", {})).flips] == [post]
