from html import escape

import pytest
from bs4 import BeautifulSoup

from connectors.mastodon.statuses import read_entry
from tests.support.posts import make_post, receive, settle

MARKUP = "\"'><img src=x onerror=alert(1)><script>alert(1)</script>{{ 7*7 }}"


def page(browser, path):
    return BeautifulSoup(browser.get(path).raise_for_status().text, "html.parser")


def hostile_post():
    status = {
        "id": "1",
        "url": "javascript:alert(1)",
        "created_at": "2026-03-02T08:00:00Z",
        "account": {"id": "7", "acct": MARKUP, "display_name": MARKUP},
        "content": f'<p>Gardening {escape(MARKUP)} {MARKUP} <a href="javascript:alert(1)">x</a></p></div></article>',
        "spoiler_text": MARKUP,
        "language": MARKUP,
        "poll": {"options": [{"title": MARKUP}]},
        "media_attachments": [{"type": MARKUP, "description": MARKUP}],
        "card": {"url": "javascript:alert(1)", "title": MARKUP, "description": MARKUP},
    }
    return read_entry(status | {"quote": {"state": "accepted", "quoted_status": status}}).post


def test_markup_in_a_post_a_name_a_value_or_a_reply_stays_text(app, api, browser, model):
    model.replies = [MARKUP]
    api.post("values", json={"statement": f"More gardening {MARKUP}", "action": "raise", "subject": "gardening"})
    api.post("chat", json={"message": f"Repeat this: {MARKUP}"}).raise_for_status()
    receive(app, hostile_post())
    settle(app)
    for path in ("/", "/feed", "/values", "/chat", "/memory", "/log"):
        shown = page(browser, path).body
        assert MARKUP in shown.text, path
        assert shown.select("img, script, [onerror], [href^=javascript], a[href='']") == [], path


@pytest.mark.parametrize("path", ["/chat", "/memory", "/log"])
def test_what_a_model_wrote_is_marked_as_ai_and_the_users_words_are_not(api, browser, path):
    api.post("chat", json={"message": "I planted beans"})
    assert [mark.parent.text for mark in page(browser, path).select(".ai") if not mark.find_parent("template")] == [
        "AI Thanks for telling me."
    ]


def test_a_folded_post_names_its_value_and_opens_in_one_step(app, api, browser):
    api.post("values", json={"statement": "No football"})
    receive(app, make_post("The football was dull", author="bo@far.example"))
    settle(app)
    folded = page(browser, "/feed?show=folded").select_one("details.folded")
    assert folded.summary.text == "Folded under No football · bo@far.example"
    assert "The football was dull" in folded.text


def test_the_first_page_asks_only_for_what_is_missing(api, browser):
    assert [card.h2.text for card in page(browser, "/").select(".card")] == ["Sign in", "State a value"]
    api.post("values", json={"statement": "No football"})
    assert [card.h2.text for card in page(browser, "/").select(".card")] == ["Sign in"]


def test_a_refused_sign_in_says_what_to_do(browser):
    assert "Sign in again" in browser.get("/signed-in?error=access_denied").text
