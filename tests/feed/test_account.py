from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

import pytest

from connectors.errors import InputError, NotReadyError, UnavailableError
from connectors.mastodon.signin import PASTED_CODE, finish_sign_in
from tests.support.mastodon_stub import TOKEN, Answer, MastodonStub, closed_port

INSTANCE, WEBFINGER = "/api/v1/instance", "/.well-known/webfinger"


@pytest.fixture
def server():
    with MastodonStub() as stub:
        yield stub


@pytest.fixture
def website():
    with MastodonStub() as stub:
        stub.answers[INSTANCE] = Answer(404, b"<html>Not here")
        yield stub


def handle_at(stub):
    return f"@me@{urlsplit(stub.url).netloc}"


@pytest.mark.parametrize("pkce", [True, False])
def test_signing_in_uses_pkce_where_the_server_has_it_and_lasts_over_a_restart(app, open_app, server, pkce):
    server.pkce = pkce
    sign_in = app.accounts.begin_sign_in(server.url, PASTED_CODE)
    asked = parse_qs(urlsplit(sign_in.url).query)
    app.accounts.finish_sign_in(asked["state"][0], f" {server.consent(sign_in.url)}\n")

    assert asked.get("code_challenge_method") == (["S256"] if pkce else None)
    assert open_app().accounts.identity().acct == "user1"


def test_signing_in_asks_to_read_and_nothing_else(app, server):
    sign_in = app.accounts.begin_sign_in(server.url, PASTED_CODE)

    assert parse_qs(urlsplit(sign_in.url).query)["scope"] == ["read"]
    assert [call.params["scopes"] for call in server.calls if call.path == "/api/v1/apps"] == [["read"]]


def test_a_code_is_useless_without_its_own_verifier(app, server):
    mine, other = (app.accounts.begin_sign_in(server.url, PASTED_CODE) for _ in range(2))

    assert mine.verifier not in mine.url
    with pytest.raises(InputError, match="did not accept the sign-in code"):
        finish_sign_in(replace(mine, verifier=other.verifier), server.consent(mine.url))


def test_only_a_sign_in_that_guardian_started_can_finish_and_only_once(app, server):
    sign_in = app.accounts.begin_sign_in(server.url, PASTED_CODE)
    with pytest.raises(InputError, match="did not start"):
        app.accounts.finish_sign_in("another state", server.consent(sign_in.url))

    app.accounts.finish_sign_in(sign_in.state, server.consent(sign_in.url))
    with pytest.raises(InputError, match="did not start"):
        app.accounts.finish_sign_in(sign_in.state, server.consent(sign_in.url))


@pytest.mark.parametrize("pasted", [f" {TOKEN}\r\n", f'"{TOKEN}"', f"Bearer {TOKEN}"])
def test_a_token_may_be_pasted_with_what_surrounded_it(app, server, pasted):
    assert app.accounts.connect(server.url, pasted).acct == "user1"


@pytest.mark.parametrize("token", ["wrong", "", "two words", "tökén"])
def test_a_wrong_token_is_explained_and_the_earlier_sign_in_stays(app, server, token):
    app.accounts.connect(server.url, TOKEN)

    with pytest.raises(InputError, match="access token"):
        app.accounts.connect(server.url, token)
    assert app.accounts.required().access_token == TOKEN


def test_a_revoked_token_asks_for_a_new_sign_in(app, server):
    app.accounts.connect(server.url, TOKEN)
    server.answers["/api/v1/timelines/home"] = Answer(401)

    with pytest.raises(InputError, match="guardian login"):
        app.syncer.sync()


def test_an_unreachable_server_is_named(app):
    address = closed_port()

    with pytest.raises(UnavailableError, match=f"{address} could not be reached"):
        app.accounts.connect(address, TOKEN)


@pytest.mark.parametrize("answer", [Answer(404), Answer(403), Answer(200, b"<html>Shop"), Answer(200, {"ok": True})])
def test_an_address_that_is_no_mastodon_server_is_told_so_and_never_sees_the_token(app, website, answer):
    website.answers[INSTANCE] = answer

    with pytest.raises(InputError, match="not a Mastodon server"):
        app.accounts.connect(website.url, TOKEN)
    assert not any(call.token for call in website.calls)


@pytest.mark.parametrize("typed", ["{}", "<{}>"])
def test_a_handle_leads_to_its_server_by_webfinger(app, server, website, typed):
    website.answers[WEBFINGER] = Answer(200, {"links": [{"rel": "self", "href": f"{server.url}/users/me"}]})

    assert app.accounts.connect(typed.format(handle_at(website)), TOKEN).server == server.url
    assert not any(call.token for call in website.calls)


@pytest.mark.parametrize("links", [7, [None], [{"rel": "self", "href": "http://["}], [{"rel": "self"}]])
def test_a_handle_that_leads_nowhere_is_told_so(app, website, links):
    website.answers[WEBFINGER] = Answer(200, {"links": links})

    with pytest.raises(InputError, match="not a Mastodon server"):
        app.accounts.connect(handle_at(website), TOKEN)


def test_an_address_that_redirects_to_a_server_stands_for_that_server(app, server, website):
    website.answers[INSTANCE] = Answer(301, headers={"Location": server.url + INSTANCE})

    assert app.accounts.connect(website.url, TOKEN).server == server.url


def test_the_users_secrets_and_record_are_readable_by_the_user_alone(open_app, server, tmp_path):
    (tmp_path / "home").mkdir(mode=0o755)
    app = open_app()
    app.accounts.connect(server.url, TOKEN)
    app.home.api_token()

    modes = {path.name: path.stat().st_mode & 0o777 for path in app.home.root.iterdir() if path.is_file()}
    assert {"account.json", "api-token", "guardian.db"} <= modes.keys()
    assert set(modes.values()) == {0o600}


@pytest.mark.parametrize("damage", [b"", b"{}", b"\xff\xfe\x00"])
def test_a_damaged_account_file_asks_for_a_new_sign_in(app, damage):
    (app.home.data / "account.json").write_bytes(damage)

    with pytest.raises(NotReadyError, match="guardian login"):
        app.syncer.sync()


def test_the_demo_needs_no_account_grows_by_the_clock_and_stays_apart(app, open_app, now, server):
    demo = open_app(demo=True)

    assert demo.syncer.sync().fetched > 10
    now.advance(minutes=2)
    assert demo.syncer.sync().fetched == 2
    assert (app.accounts.identity(), app.store.posts.last_id()) == (None, 0)
    with pytest.raises(NotReadyError, match="Leave the demo"):
        demo.accounts.connect(server.url, TOKEN)


def test_signing_in_again_and_again_registers_once_until_the_server_may_have_dropped_that(open_app, server, now):
    def registrations_after(*permissions):
        open_app().accounts.begin_sign_in(server.url, PASTED_CODE, permissions)
        return sum(call.path == "/api/v1/apps" for call in server.calls)

    assert [registrations_after() for _ in range(6)] == [1] * 6
    assert [registrations_after("filters"), registrations_after()] == [2, 2]
    now.advance(hours=2)
    assert registrations_after() == 3


def test_whom_the_user_follows_is_known_from_the_sign_in_and_read_again_by_a_later_sync(app, server, now):
    server.following = [f"friend{number}" for number in range(200)]
    app.accounts.connect(server.url, TOKEN)
    assert len(app.store.sources.followed()) == 200

    server.following = ["bo"]
    now.advance(hours=2)
    app.syncer.sync()
    assert [each.acct for each in app.store.sources.followed()] == ["bo@far.example"]
