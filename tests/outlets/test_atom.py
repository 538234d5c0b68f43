import re
from dataclasses import replace

import feedparser
import pytest
from bs4 import BeautifulSoup

from connectors.html import clean_html
from connectors.post import Card, Media
from policies.values import Reading, Value
from tests.support.posts import make_post, receive, settle

FEEDS = ["digest.atom", "raised.atom"]
ANN = "ann@far.example"
HOSTILE = (
    "]]></content><script>alert(1)</script><img src=x onerror=alert(2)> &amp; &#0; \ufffe\uffff "
    "![x](https://tracker.example/x.png) [y](javascript:alert(3)) שלום 🌱"
)


@pytest.fixture(autouse=True)
def value(app):
    return app.values.save(Value("", "More from Ann <b>please</b>", Reading("raise", people=(ANN,))))


def publish(app, *posts):
    receive(app, *posts)
    settle(app)
    app.digests.make(app.clock.today())


def read(client, address):
    answer = client.get(address)
    parsed = feedparser.parse(answer.content, response_headers=dict(answer.headers), sanitize_html=False)
    assert (answer.status_code, parsed.version, parsed.get("bozo_exception")) == (200, "atom10", None)
    assert all(
        each.id and each.title and each.updated_parsed and each.author for each in [parsed.feed, *parsed.entries]
    )
    return parsed.entries


def content(entry):
    return BeautifulSoup(entry.content[0].value, "html.parser")


@pytest.mark.parametrize("feed", FEEDS)
def test_an_empty_feed_is_a_feed(api, feed):
    assert read(api, feed) == []


@pytest.mark.parametrize("feed", FEEDS)
def test_each_entry_says_that_it_comes_from_an_ai_and_keeps_its_id(app, api, now, model, feed):
    publish(app, make_post("First frost", author=ANN))
    [first] = read(api, feed)
    now.advance(days=1)
    publish(app, make_post("Crocuses", author=ANN), make_post("Not raised"))
    prompts = len(model.prompts)
    entries = read(api, feed)

    assert [each.id == first.id for each in entries] == [False, True]
    assert all(re.search(r"Guardian, (an|your) AI", content(each).text) for each in entries)
    assert "Crocuses" in content(entries[0]).text
    assert len(model.prompts) == prompts


@pytest.mark.parametrize("feed", FEEDS)
def test_only_public_posts_go_out(app, api, feed):
    others = [make_post("Secret", author=ANN, visibility=each) for each in ("unlisted", "private", "direct", "local")]
    quoting = make_post("Look", author=ANN, quote=others[0])
    publish(app, *others, quoting, make_post("For everyone", author=ANN))

    assert "For everyone" in api.get(feed).text
    assert "Secret" not in api.get(feed).text


@pytest.mark.parametrize("feed", FEEDS)
def test_hostile_text_stays_text(app, api, feed):
    everywhere = {"author_name": HOSTILE, "poll": (HOSTILE,), "media": (Media("image", HOSTILE),)}
    post = make_post(HOSTILE, author=ANN, card=Card("", HOSTILE, HOSTILE), url='https://far.example/"><x', **everywhere)
    publish(app, post, replace(post, status_id="2", warning=HOSTILE, html=clean_html(HOSTILE), quote=post))

    for entry in read(api, feed):
        shown = content(entry)
        assert "<script>alert(1)</script>" in shown.text
        assert shown.select("script, img, b, x, [onerror], a:not([href^=http])") == []


def test_a_title_shows_a_warning_and_not_what_it_covers(app, api):
    publish(app, make_post("The butler did it", author=ANN, warning="Spoiler"))

    assert [each.title for each in read(api, "raised.atom")] == [f"{ANN}: Content warning: Spoiler"]


def test_a_quoted_posts_warning_covers_it_in_a_title_and_in_the_digest(app, api):
    publish(app, make_post("Look", author=ANN, quote=make_post("The butler did it", warning="Spoiler")))
    api.post("digest/today")

    assert [each.title for each in read(api, "raised.atom")] == [f"{ANN}: Content warning: Spoiler"]
    assert re.findall("Spoiler|butler", api.get("digest.atom").text) == ["Spoiler"]


def test_the_key_is_off_until_made_opens_the_feeds_alone_and_can_be_replaced_and_revoked(api, stranger, token):
    def opens(key):
        return [stranger.get(f"/api/v1/{feed}", params={"key": key}).status_code for feed in FEEDS] == [200, 200]

    def new_key():
        return api.post("atom-key").json()["digest_url"].partition("?key=")[2]

    assert (api.get("atom-key").json()["enabled"], opens("")) == (False, False)
    first = new_key()
    assert [opens(each) for each in (first, "", "é", token)] == [True, False, False, False]
    as_token = {"Authorization": f"Bearer {first}"}
    assert stranger.get("/api/v1/digest/today", params={"key": first}, headers=as_token).status_code == 401

    second = new_key()
    assert (opens(first), opens(second)) == (False, True)
    assert second not in stranger.get("/api/v1/digest.atom", params={"key": second}).text
    api.delete("atom-key")
    assert not opens(second)
