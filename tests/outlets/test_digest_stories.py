import json
from dataclasses import replace
from datetime import date

import feedparser
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from guardian.feed.briefing.parts import Story
from guardian.store.posts import text_hash
from guardian.store.summaries import SummaryRow, SummaryRows
from policies.values import Reading, Value
from tests.support.posts import MARKUP, make_post, receive, settle

DAY, SUMMARY = "2026-03-02", "Drivers are out. [x](https://evil.example)"
LEAD = "Zebra line strike <b>today</b> ![x](https://evil.example/x.png)"


@pytest.fixture(autouse=True)
def _posts_on_a_strike_are_a_story(monkeypatch):
    def stories_among(posts, *_):
        on_it = sorted((each for each in posts if "strike" in each.post.text), key=lambda each: int(each.id))
        return [Story(on_it[0].post.body, on_it)] if on_it else []

    monkeypatch.setattr("guardian.feed.briefing.briefer.stories_among", stories_among)


@pytest.fixture
def lead():
    return make_post(LEAD, author=MARKUP)


@pytest.fixture
def ids(app, lead):
    app.values.state("No football")
    ids = receive(app, lead, "The strike is on", "A strike again", make_post("Secret strike", visibility="private"))
    settle(app)
    written = app.model.say("summary", SUMMARY, [])
    SummaryRows(app.store.db).save(SummaryRow({ids[0]: text_hash(LEAD)}, 3, written.log_id))
    app.digests.make(app.clock.today())
    return ids


def forms(api, browser):
    """The HTML of the page's digest, of the Markdown and of the Atom entry."""
    page = BeautifulSoup(browser.get(f"/?day={DAY}").text, "html.parser").find(id="digest")
    markdown = MarkdownIt("js-default").render(api.get(f"digest/{DAY}?format=markdown").text)
    atom = feedparser.parse(api.get("digest.atom").content, sanitize_html=False).entries[0].content[0].value
    return [page, BeautifulSoup(markdown, "html.parser"), BeautifulSoup(atom, "html.parser")]


@pytest.mark.parametrize("days_later", [0, 1])
def test_every_form_has_the_story_as_text_and_no_private_post(app, api, browser, now, ids, model, days_later):
    now.advance(days=days_later)
    [story] = api.get(f"digest/{DAY}").json()["stories"]
    assert (story["title"], [each["id"] for each in story["posts"]]) == (LEAD, ids[:3])
    assert story["summary"]["text"] == SUMMARY
    for form in forms(api, browser):
        assert all(each in form.text for each in (LEAD, SUMMARY, "An AI summary of other people's words"))
        assert not form.select("img, b, script, a[href*=evil]")
    kept = [each.text for each in app.memory.newest(50)]
    assert not any("Zebra" in each or "Drivers" in each for each in (*kept, *model.prompts))
    assert "Zebra" not in app.store.days.get("digest", date.fromisoformat(DAY)).body


@pytest.mark.parametrize("change", ["deleted", "edited", "folded"])
def test_a_post_that_goes_takes_its_title_and_summary_from_a_past_digest(app, api, browser, now, ids, lead, change):
    now.advance(days=1)
    if change == "deleted":
        app.store.posts.delete(ids[0])
    elif change == "edited":
        receive(app, replace(lead, body="Never mind"))
    else:
        app.values.save(Value("", "Nothing on that line", Reading("fold", words=("zebra",))))
    [story] = api.get(f"digest/{DAY}").json()["stories"]
    assert (story["title"], len(story["posts"]), story["summary"]) == ("The strike is on", 2, None)
    assert not any("Zebra" in form.text or "Drivers" in form.text for form in forms(api, browser))
    app.store.posts.delete(ids[1])
    assert api.get(f"digest/{DAY}").json()["stories"] == []


@pytest.mark.parametrize("days_later", [0, 1])
def test_an_unlisted_post_gives_atom_no_title(app, api, now, days_later):
    receive(app, make_post("Quiet strike", visibility="unlisted"), "The strike is on", "A strike again")
    assert app.digests.make(app.clock.today()).stories[0].title == "Quiet strike"
    now.advance(days=days_later)
    atom = api.get("digest.atom").text
    assert "Quiet" not in atom
    assert "The strike is on" in atom


def test_a_digest_from_before_stories_still_opens(app, now, ids):
    day = app.clock.today()
    record = app.store.days.get("digest", day)
    body = {name: value for name, value in json.loads(record.body).items() if name != "stories"}
    app.store.days.save("digest", day, replace(record, body=json.dumps(body)))
    now.advance(days=1)
    assert [each.title for each in app.digests.get(day).stories] == [LEAD]
