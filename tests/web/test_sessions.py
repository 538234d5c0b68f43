import io
import re
import zipfile

import httpx
import pytest
from fastapi.testclient import TestClient

from guardian.web.access import Access
from guardian.web.application import create_application
from tests.support.processes import Installation
from tests.web.test_access import PAGES

FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"
VISIT = {"Accept": "text/html", "Sec-Fetch-Site": "same-origin", "Sec-Fetch-Mode": "navigate"}


@pytest.fixture
def sign_in(application, api):
    """Does what a browser does with a link."""

    def follow(client=None):
        client = client or TestClient(application, "http://127.0.0.1", headers={"User-Agent": FIREFOX})
        client.answer = client.get(api.post("browser-links").json()["path"])
        client.headers["X-Guardian-Page"] = re.search('data-key="(.+?)"', client.answer.text)[1]
        return client

    return follow


def is_in(client):
    codes = {client.get(path).status_code for path in ("/settings", "/api/v1/status")}
    assert codes in ({200}, {401})
    return codes == {200}


@pytest.mark.parametrize("headers", [{}, VISIT, {"X-Guardian-Page": "1"}, VISIT | {"X-Guardian-Page": ""}])
def test_the_cookie_alone_opens_no_route_and_every_page_is_the_same_empty_one(sign_in, stranger, routes, headers):
    stranger.cookies = sign_in().cookies
    opened = [
        path
        for method, path, _ in routes
        if stranger.request(method, re.sub(r"{\w+}", "1", path), headers=headers).status_code != 401
    ]
    pages = [stranger.get(page, headers=headers) for page in PAGES]

    assert opened == ["/api/v1/health"]
    assert len({page.text for page in pages}) == 1
    assert "data-key" not in stranger.get("/enter?code=guessed", headers=headers).text
    assert {page.status_code for page in pages} == {200 if headers == VISIT else 401}


def test_a_key_opens_nothing_without_the_cookie_that_came_with_it(sign_in):
    one, other = sign_in(), sign_in()
    assert (is_in(one), is_in(other)) == (True, True)
    one.cookies = other.cookies
    assert not is_in(one)


def test_the_cookie_is_hidden_from_scripts_and_no_secret_is_stored_or_exported(app, api, sign_in):
    client = sign_in()
    [cookie], key, stored = client.cookies.values(), client.headers["X-Guardian-Page"], app.home.root / "browsers.json"
    archive = zipfile.ZipFile(io.BytesIO(api.get("export").content))
    [session] = api.get("browsers").json()["items"]

    assert re.search("HttpOnly.*SameSite=lax", client.answer.headers["set-cookie"])
    assert (cookie in stored.read_text(), key in stored.read_text(), stored.stat().st_mode & 0o077) == (False, False, 0)
    assert not [name for name in archive.namelist() if session["name"].encode() in archive.read(name)]


def test_a_link_lets_one_browser_in_once(stranger, api):
    link = api.post("browser-links").json()["path"]
    assert stranger.get(link).status_code == 200
    stranger.cookies.clear()
    again = stranger.get(link)
    assert (again.status_code, "guardian open" in again.text) == (401, True)


def test_a_new_link_replaces_the_browsers_own_session(sign_in, api):
    assert is_in(sign_in(sign_in()))
    assert [each["name"] for each in api.get("browsers").json()["items"]] == ["Firefox on Linux"]


def test_one_browser_is_signed_out_alone_or_all_with_the_links_not_yet_used(sign_in, api, stranger):
    lost, kept = sign_in(), sign_in()
    [other] = [each for each in kept.get("/api/v1/browsers").json()["items"] if not each["is_this_one"]]
    kept.delete(f"/api/v1/browsers/{other['id']}")
    assert (is_in(lost), is_in(kept)) == (False, True)
    assert api.delete(f"browsers/{other['id']}").status_code == 404

    link = api.post("browser-links").json()["path"]
    api.delete("browsers")
    assert (is_in(kept), stranger.get(link).status_code) == (False, 401)


def test_a_session_ends_after_a_month_unused_and_after_a_year_in_any_case(sign_in, now):
    idle, busy = sign_in(), sign_in()
    for _ in range(12):
        now.advance(days=29)
        assert is_in(busy)
    assert not is_in(idle)
    now.advance(days=18)
    assert not is_in(busy)


@pytest.mark.parametrize(("new_token", "stays"), [("the-api-token", True), ("another", False)])
def test_a_browser_stays_signed_in_over_a_restart_until_the_token_changes(app, sign_in, now, new_token, stays):
    before, access = sign_in(), Access(new_token, app.home, now)
    after = TestClient(create_application(app, access), "http://127.0.0.1", cookies=before.cookies)
    after.headers = before.headers
    assert (is_in(after), bool(access.sessions.all())) == (stays, stays)


def test_a_damaged_list_of_browsers_signs_them_out_and_a_link_mends_it(app, sign_in):
    client = sign_in()
    (app.home.root / "browsers.json").write_bytes(b"\xff[{")
    assert not is_in(client)
    assert is_in(sign_in(client))


def test_a_command_lists_the_browsers_and_signs_them_out(tmp_path):
    guardian = Installation(tmp_path / "served").without_models()
    with guardian.serving() as server, httpx.Client(base_url=server.url, trust_env=False) as client:
        entered = client.get(server.link, headers={"User-Agent": FIREFOX})
        client.headers["X-Guardian-Page"] = re.search('data-key="(.+?)"', entered.text)[1]
        browser_id, _, said = guardian.output("browsers", "list").partition("  ")
        assert (is_in(client), said.startswith("Firefox on Linux, signed in 2")) == (True, True)
        assert guardian.run("browsers", "sign-out").returncode == 2
        guardian.output("browsers", "sign-out", browser_id)
        assert not is_in(client)
