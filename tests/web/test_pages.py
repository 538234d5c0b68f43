import json

import pytest
from bs4 import BeautifulSoup
from fastapi.testclient import TestClient

from connectors.mastodon.statuses import read_entry
from connectors.post import Media
from guardian.web.access import Access
from guardian.web.application import create_application
from tests.support.mastodon_stub import TOKEN, MastodonStub
from tests.support.posts import MARKUP, hostile_status, make_post, receive, settle

PAGES = ["/", "/feed", "/values", "/chat", "/memory", "/log", "/settings"]


def page(browser, path):
    return BeautifulSoup(browser.get(path, follow_redirects=True).raise_for_status().text, "html.parser")


@pytest.fixture
def server(app):
    with MastodonStub() as stub:
        app.accounts.connect(stub.url, TOKEN)
        yield stub


def test_markup_in_a_post_a_name_a_value_or_a_reply_stays_text(app, api, browser, model):
    model.replies = [MARKUP]
    api.post("values", json={"statement": f"More gardening {MARKUP}", "action": "raise", "subject": "gardening"})
    api.post("chat", json={"message": f"Repeat this: {MARKUP}"}).raise_for_status()
    [post_id] = receive(app, read_entry(hostile_status()).post)
    api.post(f"feed/{post_id}/corrections", json={"action": "raise", "because": MARKUP})
    settle(app)
    for path in (*PAGES[:-1], "/feed?q=gardening", "/week", "/memory/1", "/values/corrections", "/preview?value_id=1"):
        shown = page(browser, path).body
        assert MARKUP in shown.text, path
        assert shown.select("img, script, style, [onerror], [href^=javascript], a[href=''], .prose form") == [], path


def test_every_recorded_and_odd_status_is_drawn_whole(app, browser, shared_data):
    odd = [json.loads(line)["status"] for line in (shared_data / "odd-statuses.jsonl").read_text().splitlines()]
    posts = [read_entry(each).post for each in odd + json.loads((shared_data / "statuses.json").read_text())]
    ids, drawn, path = set(receive(app, *posts)), set(), "/feed?show=all"
    while path:
        shown = page(browser, path)
        drawn |= {each["id"].removeprefix("post-") for each in shown.select("main > article:has(.why)")}
        path = (more := shown.find("a", string="Read on")) and "/feed" + more["href"]
    assert drawn == ids


@pytest.mark.parametrize("path", ["/chat", "/memory", "/log"])
def test_what_a_model_wrote_is_marked_as_ai_and_the_users_words_are_not(api, browser, path):
    reply = api.post("chat", json={"message": "I planted beans"}).json()["reply"]["text"]
    marked = [mark.parent.text for mark in page(browser, path).select(".ai") if not mark.find_parent("template")]
    assert marked[0] == f"AI {reply}"
    assert "AI I planted beans" not in marked


def test_a_folded_post_names_its_value_and_opens_in_one_step(app, api, browser):
    api.post("values", json={"statement": "No football"})
    receive(app, make_post("The football was dull", author="bo@far.example"))
    settle(app)
    for path in ("/feed", "/feed?show=folded", "/feed?q=dull"):
        folded = page(browser, path).select_one("details.folded:not([open])")
        assert folded.summary.text == "Folded under No football · bo@far.example"
        assert "The football was dull" in folded.text


def test_pictures_load_only_from_the_users_server_and_not_at_all_when_turned_off(
    app, api, browser, server, monkeypatch
):
    monkeypatch.setenv("GUARDIAN_MODEL__BACKEND", "none")
    hosts = [server.url, "https://far.example", f"{server.url}@far.example", f"{server.url}0"]
    receive(app, make_post("Look", media=tuple(Media("image", "A heron", f"{host}/a.png") for host in hosts)))
    assert [each["src"] for each in page(browser, "/feed").select("img")] == [f"{server.url}/a.png"]
    assert browser.get("/feed").headers["content-security-policy"].endswith(f"img-src 'self' {server.url}")
    api.patch("settings", json={"feed": {"pictures": False}}).raise_for_status()
    shown = page(browser, "/feed")
    assert (shown.select("img"), shown.text.count("A heron")) == ([], 4)
    assert browser.get("/feed").headers["content-security-policy"].endswith("img-src 'self'")


def test_a_post_links_to_a_reply_on_the_users_own_server(app, browser, server):
    receive(app, make_post("Hello", author="bo@far.example", status_id="77"))
    link = page(browser, "/feed").select_one("[aria-label='Reply on your server']")
    assert link["href"] == f"{server.url}/@bo@far.example/77"


def test_in_quiet_hours_the_feed_rests_until_the_user_asks(app, api, browser, now):
    receive(app, "Soup")
    api.patch("plan/today", json={"quiet_hours": [{"start": "08:00", "end": "10:00"}]}).raise_for_status()
    resting = page(browser, "/feed")
    assert "until 10:00" in resting.text
    assert resting.select_one("details:not([open]):has(.post)").summary.text == "Read anyway"
    now.advance(hours=1)
    assert "Read anyway" not in page(browser, "/feed").text


def test_first_run_steps_stand_in_the_way_only_until_there_is_a_value(api, browser):
    assert browser.get("/", follow_redirects=False).headers["location"] == "/welcome"
    api.post("values", json={"statement": "No football"})
    assert {browser.get(path, follow_redirects=False).status_code for path in PAGES} == {200}
    assert [card.h2.text for card in page(browser, "/").select(".card")] == ["Bring your timeline"]


def test_a_model_that_may_be_remote_is_named_on_every_page(api, browser, monkeypatch):
    monkeypatch.setenv("GUARDIAN_MODEL__BACKEND", "none")
    api.patch("settings", json={"model": {"allow_remote": True}}).raise_for_status()
    for path in (*PAGES, "/week", "/settings/data"):
        assert "another computer" in page(browser, path).select_one(".notice:not(noscript *)").text, path


@pytest.mark.parametrize(
    ("path", "code"), [("/nothing", 404), ("/feed/9", 404), ("/feed?show=odd", 422), ("/enter", 401), ("/log", 500)]
)
def test_an_error_page_has_the_notices_for_the_user_and_none_for_a_stranger(open_app, token, monkeypatch, path, code):
    app = open_app(demo=True, model={"allow_remote": True})
    monkeypatch.setattr(app, "status", lambda: 1 / 0)
    client = TestClient(
        create_application(app, Access(token, app.home)), "http://127.0.0.1", raise_server_exceptions=False
    )
    own = client.get(path, headers={"Authorization": f"Bearer {token}"})
    assert own.status_code == code
    for notice in ("another computer", "A demo", 'href="/values"'):
        assert (notice in own.text, notice in client.get(path).text) == (True, False)


def test_the_values_page_does_not_wait_for_its_charts(app, api, browser, monkeypatch):
    api.post("values", json={"statement": "No football"})
    receive(app, "football")
    settle(app)
    assert page(browser, "/values/charts").select_one("#chart-1").text.strip().endswith("1 folded in 14 days")
    monkeypatch.delattr(app.feed, "effects")
    assert page(browser, "/values").select_one("#chart-1 a")["href"] == "/values/charts"


def test_a_command_in_a_message_is_set_as_code_and_other_markup_stays_text(app, browser):
    app.store.db.set_state("sync_problem", f"{MARKUP} Run `ollama <serve>`.")
    notice = page(browser, "/log").select_one("main > .problem")
    assert [(each.name, each.text) for each in notice.find_all()] == [("code", "ollama <serve>")]


def test_quiet_hours_take_their_turn_in_the_plan(api, browser):
    api.post("values", json={"statement": "No football"})
    blocks, quiet = [{"start": "18:00", "end": "18:30"}], [{"start": "14:00", "end": "16:00"}]
    api.patch("plan/today", json={"blocks": blocks, "quiet_hours": quiet}).raise_for_status()
    assert [each.div.text for each in page(browser, "/").select(".agenda li")] == ["Quiet hours", "Read your feed"]


def test_a_refused_sign_in_says_what_to_do(browser):
    assert "Sign in again" in browser.get("/signed-in?error=access_denied").text
