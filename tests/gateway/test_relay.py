import asyncio
import gzip
import http.client
from xml.etree.ElementTree import fromstring

import pytest
from starlette.responses import JSONResponse, RedirectResponse, Response, StreamingResponse

from tests.support.gateways import HOME, Server, gateway_to

MEDIA = "/api/v2/media"


def test_a_call_goes_through_unchanged_but_for_cookies_and_what_a_proxy_added(open_gateway, server):
    answered = {"Set-Cookie": "session=1", "X-New": "yes", "Content-Encoding": "gzip"}
    answered["Link"] = f'<{server.url}/api/v1/bookmarks?max_id=4>; rel="next"'
    server.answers["/api/v9/a b"] = lambda _: Response(gzip.compress(b"made"), 201, answered)
    sent = {"Cookie": "guardian_session=s", "X-Forwarded-For": "192.0.2.1", "Tailscale-User-Login": "me"}
    gateway = open_gateway()
    for _ in range(2):
        answer = gateway.put("/api/v9/a%20b?id[]=1&id[]=%2F", content=b"\xff", headers=sent | {"Idempotency-Key": "k"})
    got = server.requests[-1]

    assert (got.method, got.url.query, got.sent) == ("PUT", "id[]=1&id[]=%2F", b"\xff")
    assert (got.headers["idempotency-key"], [name for name in sent if name in got.headers]) == ("k", [])
    assert (answer.status_code, answer.content, answer.headers["x-new"]) == (201, b"made", "yes")
    assert answer.links["next"]["url"] == f"{gateway.url}/api/v1/bookmarks?max_id=4"
    assert "set-cookie" not in answer.headers


def test_an_upload_reaches_the_server_while_it_is_still_being_sent(open_gateway, server):
    def video():
        yield b"v" * 2**20
        assert server.body_began.wait(60)
        yield b"w" * 17 * 2**20

    server.answers[MEDIA] = lambda asked: JSONResponse({"size": len(asked.sent)})
    assert open_gateway().post(MEDIA, content=video()).json() == {"size": 18 * 2**20}


def test_the_server_describes_itself_with_the_gateways_addresses(open_gateway, server):
    gateway = open_gateway(public_url="https://toots.example:8443")
    documents = {
        "/api/v1/instance": lambda host, _, ws: {"uri": host, "urls": {"streaming_api": ws}, "new": 1},
        "/api/v2/instance": lambda host, _, ws: {"domain": host, "configuration": {"urls": {"streaming": ws}}},
        "/.well-known/oauth-authorization-server": lambda _, url, __: {"token_endpoint": f"{url}/oauth/token"},
    }
    for path, made in documents.items():
        server.answers[path] = lambda _, made=made: JSONResponse(made("far.example", server.url, "wss://far.example"))
        host = "toots.example:8443"
        assert gateway.get(path).json() == made(host, f"https://{host}", f"wss://{host}")


def test_the_sign_in_page_is_the_servers_own(open_gateway, server):
    gateway = open_gateway()
    server.requests.clear()

    assert gateway.get("/oauth/authorize/?state=a").headers["location"] == f"{server.url}/oauth/authorize/?state=a"
    assert gateway.post("/auth/sign_in", data={"password": "secret"}).status_code == 404
    assert server.requests == []


def test_it_talks_to_no_other_host_and_follows_no_redirect(open_gateway, server):
    gateway = open_gateway()
    with Server() as other:
        host = other.url.removeprefix("http://")
        for path in (HOME, MEDIA):
            server.answers[path] = lambda _: RedirectResponse(f"{other.url}/moved")
            assert gateway.get(path).status_code == 307
        for target in (f"{other.url}{HOME}", f"//{host}{HOME}", f"/@{host}/api", "/api/../auth", "/api/%2e%2e/auth"):
            connection = http.client.HTTPConnection(gateway.url.removeprefix("http://"))
            connection.request("GET", target, headers={"Host": host})
            answer = connection.getresponse()
            assert answer.status < 500
            assert answer.status != 302 or answer.headers["location"].startswith(f"{server.url}/")
            connection.close()
        assert (other.requests, server.asked("/auth")) == ([], [])
    assert gateway.get(HOME, headers={"Host": "other.example"}).status_code == 400


@pytest.mark.parametrize(("demo", "said"), [(False, "No Mastodon account"), (True, "demo")])
def test_with_no_server_an_app_is_told_why(open_app, demo, said):
    with gateway_to(open_app(demo=demo)) as gateway:
        answer = gateway.get("/api/v1/instance")
    assert (answer.status_code, said in answer.json()["error"]) == (503, True)


def test_a_server_that_is_away_is_named_and_the_token_is_not(open_gateway):
    with Server() as leaving:
        gateway = open_gateway(to=leaving)
    answer = gateway.get(HOME, params={"access_token": "s3cret"})

    assert answer.status_code == 502
    assert answer.json() == {"error": f"Guardian could not reach {leaving.url}. Try again later."}


def test_an_app_that_asks_where_the_server_lives_is_told_of_the_gateway(open_gateway):
    gateway = open_gateway(public_url="https://toots.example")
    answer, as_json = gateway.get("/.well-known/host-meta"), gateway.get("/.well-known/host-meta.json").json()
    links = [fromstring(answer.text).find("{*}Link[@rel='lrdd']").attrib, *as_json["links"]]

    assert [each["template"] for each in links] == ["https://toots.example/.well-known/webfinger?resource={uri}"] * 2
    assert answer.headers["access-control-allow-origin"] == "*"


@pytest.mark.parametrize(
    ("piece", "pause", "said"), [(b" ", 0.05, "took more than"), (b" " * 2**20, 0, "16 MB")], ids=["trickle", "flood"]
)
def test_a_timeline_without_end_is_given_up_and_the_app_is_told(open_gateway, server, monkeypatch, piece, pause, said):
    async def endless():
        while True:
            yield piece
            await asyncio.sleep(pause)

    gateway = open_gateway()
    server.answers[HOME] = lambda _: StreamingResponse(endless())
    monkeypatch.setattr("connectors.mastodon.transport.ANSWER_SECONDS", 0.5 if pause else 60)
    answer = gateway.get(HOME)

    assert (answer.status_code, said in answer.json()["error"]) == (503, True)
