import pytest
from typer.testing import CliRunner

from guardian.cli import cli
from guardian.web.server import serving_briefly
from tests.support.briefings import a_small_day, find_stories_by_hashtag


@pytest.fixture
def run(app, monkeypatch):
    find_stories_by_hashtag(monkeypatch)
    with serving_briefly(app) as url:
        monkeypatch.setattr("guardian.home.Home.running_server", lambda _: url)
        yield lambda *words: CliRunner().invoke(cli, words, catch_exceptions=False).output


def offered(said, lead):
    return said.partition(f"{lead}: guardian ")[2].splitlines()[0].split()


def test_the_commands_that_a_briefing_offers_do_what_they_say(app, run):
    day = a_small_day(app)
    said = run("briefing")
    assert f"{day['ferry'][0]}  4 posts by" in said
    assert run("briefing", "open", day["ferry"][0]).count("#ferry") == 5
    assert "Lentil soup" in run("briefing", "open", "rest")

    marked = run(*offered(said, "To dismiss it"))
    assert "Marked 5 posts" in marked
    assert "Marked 3 posts" in run("briefing", "read", day["comet"][0])
    run(*offered(marked, "To undo"))
    assert set(app.feed.place.unread()) == {*day["ferry"], *day["rest"], *day["answer"]}

    assert "Mute the story “ferry”" in run("briefing", "mute", day["ferry"][0], "--days", "2")
    assert "STORIES" not in run("briefing")
