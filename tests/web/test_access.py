import re

import pytest
from fastapi.testclient import TestClient

from guardian.web.access import Access
from guardian.web.application import create_application

PAGES = ["/", "/feed", "/values", "/chat", "/memory", "/log", "/settings", "/openapi.json"]


@pytest.mark.parametrize("sent", [b"", b"Bearer wrong", b"Bearer", b"Basic the-api-token", b"Bearer the-api-tok\xe9n"])
def test_every_route_but_health_refuses_a_missing_or_wrong_token(stranger, routes, sent):
    headers = {"Authorization": sent} if sent else {}
    answers = {
        (method, path): stranger.request(method, re.sub(r"{\w+}", "1", path), headers=headers).status_code
        for method, path, _ in routes
    }
    assert {route: code for route, code in answers.items() if code != 401} == {("GET", "/api/v1/health"): 200}


def test_every_page_needs_the_token_or_a_session(stranger, browser):
    assert {stranger.get(page).status_code for page in [*PAGES, "/signed-in?code=x"]} == {401}
    assert {browser.get(page).status_code for page in PAGES} == {200}


def test_only_loopback_names_are_answered(api):
    own = ["127.0.0.1:8765", "localhost:8765", "[::1]:8765", "LOCALHOST"]
    foreign = ["other.example", "127.0.0.1.other.example", "localhost.other.example:8765", "192.0.2.1", "[", ""]
    assert [host for host in own + foreign if api.get("status", headers={"Host": host}).status_code != 400] == own


def test_bound_to_every_address_it_answers_to_addresses_and_not_to_other_names(app):
    client = TestClient(create_application(app, Access("t", app.home), bound_to="0.0.0.0"))
    assert client.get("/health", headers={"Host": "192.0.2.1:8765"}).status_code == 200
    assert client.get("/health", headers={"Host": "other.example:8765"}).status_code == 400


def test_no_answer_may_be_framed_cached_or_load_from_elsewhere(stranger, browser):
    for answer in (browser.get("/"), stranger.get("/"), stranger.get("/static/icon.svg"), browser.get("/nothing")):
        assert "default-src 'none'" in answer.headers["content-security-policy"]
        assert "frame-ancestors 'none'" in answer.headers["content-security-policy"]
        assert answer.headers["cache-control"] == ("no-cache" if "static" in answer.url.path else "no-store")


@pytest.mark.parametrize("body", [b"{", b"[" * 100, iter([b"{"])], ids=["malformed", "deep", "chunked"])
def test_a_stranger_is_refused_before_the_body_is_read(stranger, body):
    assert stranger.post("/api/v1/chat", content=body, headers={"Content-Type": "application/json"}).status_code == 401


def test_json_past_the_depth_limit_is_refused_and_brackets_in_text_do_not_count(api):
    def said(depth):
        body = '{"message": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}"
        return api.post("chat", content=body, headers={"Content-Type": "application/json"}).json()["detail"]

    assert ("limit of 32" in said(32), "limit of 32" in said(33)) == (False, True)
    assert api.post("memories", json={"memories": [{"text": '\\"' + "[{" * 99}]}).status_code == 200


def test_a_link_expires(app, now):
    access = Access("t", app.home, now)
    first, second = (access.new_link().partition("=")[2] for _ in range(2))
    now.advance(minutes=29)
    assert access.redeem(first)
    now.advance(minutes=2)
    assert not access.redeem(second)


def test_at_a_public_address_the_link_names_it_and_the_cookie_is_secure(open_app, token):
    app = open_app(web={"public_url": "Guardian.Example.net/", "allowed_hosts": ["Attic.example:8765"]})
    client = TestClient(create_application(app, Access(token, app.home)), "http://127.0.0.1", follow_redirects=False)

    def link():
        return client.post("/api/v1/browser-links", headers={"Authorization": f"Bearer {token}"}).json()

    assert link()["url"].startswith("https://guardian.example.net/enter?code=")
    assert "Secure" in client.get(link()["path"], headers={"Host": "guardian.example.net"}).headers["set-cookie"]
    assert "Secure" not in client.get(link()["path"], headers={"Host": "attic.example:8765"}).headers["set-cookie"]
    assert client.get("/health", headers={"Host": "other.example.net"}).status_code == 400
