import json
import re
from urllib.parse import quote

import pytest

from guardian.limits import MAX_MESSAGE_LENGTH, MAX_REQUEST_BYTES
from tests.support.posts import receive

JSON = {"Content-Type": "application/json"}
ODD_TEXTS = ["", " ", "\ud800", "a\x00b", "9" * 30, "-1", "²", "'\"*(%_", "x" * 5000, "0001-01-01", "9999-12-31"]
ODD_TEXTS += [
    "0001-01-01T00:00:00+23:59",
    "9999-12-31T23:59:59-23:59",
    "2026-02-30",
    "2026-03-02_9_x",
    "8999-12-31_0_1",
]
ODD_TEXTS += ["00010101T000000.000000Z_1", "99991231T235959.999999Z_" + "9" * 30, "1970-01-01_0_1", "2026-W53-7_0_1"]
ODD_VALUES = [*ODD_TEXTS, None, True, 10**400, 1e308, float("nan"), [], [None], ["\ud800"], {"\ud800": 1}]
ODD_VALUES += [{"start": "25:00", "end": 1}, {"start": "10:00+01:00", "end": "11:00"}]
# The routes that take a server are left out: they would look up whatever name they were given.
BODIES = {
    "POST values": {"statement": "No football"},
    "PATCH values/1": dict.fromkeys(["statement", "subject", "exceptions", "people", "hours", "until", "strict"], ...),
    "POST feed/1/corrections": {"action": "fold", "value_id": "1", "because": "Dull"},
    "POST values/preview": {"statement": "No tennis", "value_id": "1"},
    "POST chat": {"message": "Hello"},
    "POST onboarding/draft": {"about": "I teach", "more": "birds"},
    "POST onboarding": {"values": ["More birds"], "biography": "I teach."},
    "PUT persona": {"text": "Be brief."},
    "PUT beliefs/biography": {"text": "I teach."},
    "PATCH plan/today": {"intentions": "Rest", "blocks": [], "quiet_hours": []},
    "POST commitments": {"title": "Choir", "day": "2026-03-03", "start": "19:00", "rule": "weekly", "lead": 5}
    | {"end": "20:00", "days": 1, "zone": "UTC", "until": "2026-04-01"},
    "POST facts": {"attribute": "detail", "value": "green", "about": "my mum", "thing": "favourite colour"},
    "POST reminders/dismissals": {"ids": ["1"]},
    "POST sources": {"kind": "hashtag", "name": "birds"},
    "POST account/sign-ins/x": {"code": "x"},
}


@pytest.fixture
def in_use(app, api):
    api.post("values", json={"statement": "No football"})
    receive(app, "Soup for lunch")


def check(answer):
    assert answer.status_code < 500, (answer.request.url, answer.request.content[:200])
    assert not answer.is_error or isinstance(answer.json()["detail"], str)


def in_url(text):
    return quote(text, safe="", errors="surrogatepass")


def test_an_odd_id_date_cursor_or_search_is_never_a_server_error(api, routes, in_use):
    for method, path, route in routes:
        url = f"http://127.0.0.1{path}"
        for odd in map(in_url, ODD_TEXTS):
            if "{" in path:
                check(api.request(method, re.sub(r"{\w+}", odd, url)))
            for name in [each["name"] for each in route.get("parameters", []) if each["in"] == "query"]:
                check(api.request(method, re.sub(r"{\w+}", "1", url) + f"?{name}={odd}"))


def test_an_odd_cursor_or_search_never_breaks_a_page(browser, in_use):
    starts = ["/feed?cursor=", "/feed?show=all&cursor=", "/feed?show=", "/memory?q=", "/memory?cursor=", "/log?q="]
    starts += ["/enter?code=", "/signed-in?code=x&state=", "/preview?statement=", "/static/", "/"]
    urls = [start + in_url(odd) for start in starts for odd in ODD_TEXTS]
    assert [url for url in urls if browser.get(url).status_code >= 500] == []


@pytest.mark.parametrize("route", BODIES)
def test_an_odd_field_is_never_a_server_error(api, browser, in_use, route):
    usual = {name: value for name, value in BODIES[route].items() if value is not ...}
    for name in [*BODIES[route], "\ud800"]:
        for odd in ODD_VALUES:
            check(api.request(*route.split(), content=json.dumps(usual | {name: odd}), headers=JSON))
    assert {browser.get(page).status_code for page in ("/", "/feed", "/values", "/chat", "/memory")} == {200}


def test_an_odd_memory_is_never_a_server_error(api, browser):
    for name in ("text", "at", "speaker", "conversation", "ref"):
        for odd in ODD_VALUES:
            check(api.post("memories", content=json.dumps({"memories": [{"text": "Hi"} | {name: odd}]}), headers=JSON))
    assert browser.get("/memory?limit=200").status_code == 200


@pytest.mark.parametrize(
    "body",
    [b"", b"statement=x", b"\xff\xfe", b"[]", b"null", b"[" * 100_000, b'{"a":' * 900 + b"1" + b"}" * 900, b"9" * 5000],
    ids=lambda body: repr(body[:12]),
)
def test_a_body_that_is_no_json_object_is_refused_with_a_reason(api, routes, body):
    for method, path, route in routes:
        takes = route.get("requestBody", {"content": {}})
        if "application/json" not in takes["content"] or (body in (b"", b"null") and not takes.get("required")):
            continue
        for headers in (JSON, {"Content-Type": "text/plain"}):
            url = "http://127.0.0.1" + re.sub(
                r"{\w+}", "1", path.replace("{date}", "today").replace("{stance}", "mute")
            )
            answer = api.request(method, url, content=body, headers=headers)
            assert answer.status_code in (400, 422), path
            assert "JSON" in answer.json()["detail"] or body.startswith(b"{"), path


def test_what_is_over_a_limit_is_refused_and_nothing_of_it_is_kept(api):
    assert [api.get("memories", params={"limit": limit}).status_code for limit in (0, 200, 201)] == [422, 200, 422]
    assert api.post("memories", json={"memories": [{"text": "Hi"}] * 1001}).status_code == 422
    assert api.post("memories", json={"memories": [{"text": "Hi"}, {"text": " "}]}).status_code == 422
    assert api.post("chat", json={"message": "x" * (MAX_MESSAGE_LENGTH + 1)}).status_code == 422
    assert api.post("chat", content=b" " * (MAX_REQUEST_BYTES + 1)).status_code == 413
    assert api.post("chat", content=iter([b"{}"])).status_code == 411
    assert api.get("memories").json()["items"] == []
    assert len(api.post("memories", json={"memories": [{"text": "Hi"}] * 1000}).json()["items"]) == 1000


@pytest.mark.parametrize(
    "body",
    [{"access_token": "s3cret"}, {"server": "", "access_token": "s3cret"}, {"server": "", "access_token": ["s3cret"]}],
)
def test_an_error_never_repeats_a_token(api, body):
    answer = api.put("account", json=body)
    assert answer.status_code == 422
    assert "s3cret" not in answer.text


def test_a_bug_is_a_plain_500_that_gives_nothing_away(app, stranger, token, monkeypatch):
    monkeypatch.setattr(app, "status", lambda: {}["s3cret"])
    answer = stranger.get("/api/v1/status", headers={"Authorization": f"Bearer {token}"})
    assert answer.status_code == 500
    assert "s3cret" not in answer.json()["detail"]
