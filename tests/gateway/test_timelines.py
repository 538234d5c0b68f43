import pytest
from starlette.responses import JSONResponse, Response

from guardian.gateway.raised import LIST_ID
from tests.support.gateways import HOME, OWNER
from tests.support.mastodon_stub import status
from tests.support.posts import settle

MATCH, SOUP = "Football", "Soup for lunch"
RAISED = f"/api/v1/timelines/list/{LIST_ID}"


def ids(answer):
    return [each["id"] for each in answer.json()]


def titles(shown):
    return [each["filter"]["title"] for each in shown.get("filtered", [])]


@pytest.mark.parametrize("path", [HOME, HOME + "/", "/api/v1/timelines/list/7"])
def test_a_post_seen_first_here_is_judged_and_marked_and_nothing_else_changes(open_gateway, server, publish, path):
    publish(SOUP, MATCH, novelty={"deep": [1.5, None, 2**70, "é"]})
    answer = open_gateway().get(path)
    folded, kept = answer.json()

    assert folded.pop("filtered") == [
        {
            "filter": {
                "id": "900000001",
                "title": "Guardian (AI): “No football”",
                "context": ["home"],
                "expires_at": None,
                "filter_action": "warn",
            },
            "keyword_matches": None,
            "status_matches": ["2"],
        }
    ]
    assert [folded, kept] == [server.statuses["2"], server.statuses["1"]]


def test_both_layers_of_a_boost_are_marked_and_the_users_own_results_stay(open_gateway, server):
    elsewhere = {"filter": {"title": "Mine", "context": ["public"], "filter_action": "warn"}}
    hidden = {"filter": {"title": "Never", "context": ["home"], "filter_action": "hide"}}
    server.statuses["9"] = status("9", "", by="bo", reblog=status("3", MATCH, filtered=[elsewhere]))
    server.statuses["8"] = status("8", MATCH, filtered=[hidden])
    boost, other = open_gateway().get(HOME).json()

    assert (titles(boost), titles(boost["reblog"])[1:]) == (["Guardian (AI): “No football”"], ["Mine"])
    assert (titles(boost["reblog"])[0], titles(other)) == (titles(boost)[0], ["Never"])


def test_an_edit_and_a_correction_change_the_verdict_though_the_server_sees_no_change(open_gateway, server, publish):
    publish(SOUP, MATCH)
    gateway = open_gateway(folded="omit")
    first = gateway.get(HOME)
    server.statuses["1"] = status("1", MATCH + "!", edited_at="2026-03-02T09:00:00Z")
    assert gateway.get(HOME).json() == []
    app = gateway.running.app
    app.corrections.correct(app.store.posts.by_status_ids(server.url, ["2"])[0].id, "show", None, None)

    assert (ids(first), "etag" in first.headers) == (["1"], False)
    assert "2" in ids(gateway.get(HOME, headers={"If-None-Match": '"same"'}))
    assert "if-none-match" not in server.asked(HOME)[-1].headers


def test_a_link_card_or_a_filter_of_the_users_that_comes_later_counts(open_gateway, server, publish):
    publish("", SOUP)
    gateway = open_gateway(folded="omit")
    assert ids(gateway.get(HOME)) == ["2", "1"]
    server.statuses["1"]["card"] = {"title": MATCH}
    server.statuses["2"]["filtered"] = [{"filter": {"title": "Lunch", "context": ["home"]}}]
    assert ids(gateway.get(HOME)) == []
    server.statuses["2"]["filtered"] = []
    assert ids(gateway.get(HOME)) == ["2"]


def test_a_post_not_judged_in_time_is_shown_and_is_judged_later(open_gateway, publish):
    publish(MATCH)
    gateway = open_gateway(judging=False, folded="omit")
    gateway.running.app.values.state(None, {"subject": "football games"}, "1")  # Its own words would fold at once.
    assert list(map(titles, gateway.get(HOME).json())) == [[]]
    settle(gateway.running.app)
    assert gateway.get(HOME).json() == []


def test_a_strict_value_collapses_a_post_that_waits_and_never_leaves_it_out(open_gateway, publish):
    publish(SOUP)
    gateway = open_gateway(judging=False, folded="omit")
    gateway.running.app.values.state(None, {"strict": True}, "1")

    assert list(map(titles, gateway.get(HOME).json())) == [["Guardian (AI): “No football”, not judged yet"]]


def test_only_the_owners_token_gets_verdicts_and_it_is_confirmed_once(open_gateway, server, publish):
    publish(MATCH)
    gateway = open_gateway()
    del gateway.headers["Authorization"]
    guest = {"access_token": "guest_token"}
    assert (gateway.get(HOME).status_code, gateway.get(HOME, params=guest).json()) == (401, [server.statuses["1"]])
    assert ids(gateway.get("/api/v1/lists", params=guest)) == ["7"]
    assert gateway.get(f"/api/v1/lists/{LIST_ID}", params=guest).status_code == 404
    assert gateway.running.app.store.posts.last_id() == 0

    server.requests.clear()
    assert all(titles(gateway.get(HOME, params={"access_token": OWNER}).json()[0]) for _ in range(3))
    assert len(server.asked("/api/v1/accounts/verify_credentials")) == 1


@pytest.mark.parametrize("mode", ["mark", "omit"])
def test_links_name_the_public_address_with_next_first(open_gateway, publish, mode):
    publish(SOUP, SOUP)
    base = f"https://toots.example{HOME}"

    link = open_gateway(folded=mode, public_url="toots.example").get(HOME).headers["link"]
    assert link == f'<{base}?max_id=1>; rel="next", <{base}?min_id=2>; rel="prev"'


def test_a_refill_that_fails_loses_no_post_and_never_looks_like_the_end(open_gateway, server, publish):
    publish(SOUP, *[MATCH] * 79, SOUP)
    gateway = open_gateway(folded="omit")
    slow_down = JSONResponse({"error": "Too many requests"}, 429, {"X-RateLimit-Reset": "soon"})
    server.answers[HOME] = lambda asked: (
        slow_down if asked.query_params.get("max_id") in ("42", "41") else server.page(asked)
    )
    first = gateway.get(HOME)
    assert (ids(first), first.links["next"]["url"]) == (["81"], f"{gateway.url}{HOME}?max_id=42")

    all_folded = gateway.get(HOME, params={"max_id": "81"})
    assert (all_folded.status_code, all_folded.headers["x-ratelimit-reset"]) == (429, "soon")
    del server.answers[HOME]
    assert ids(gateway.get(first.links["next"]["url"])) == ["1"]


def test_refills_leave_the_end_of_the_rate_limit_to_the_app(open_gateway, server, publish):
    publish(*[SOUP, MATCH] * 40)

    def nearly_spent(asked):
        page = server.page(asked)
        page.headers.update({"X-RateLimit-Limit": "300", "X-RateLimit-Remaining": "12"})
        return page

    server.answers[HOME] = nearly_spent
    assert (len(open_gateway(folded="omit").get(HOME, params={"limit": 40}).json()), len(server.asked(HOME))) == (20, 1)


@pytest.mark.parametrize("mode", ["mark", "omit"])
def test_an_answer_that_is_no_page_reaches_the_app_as_it_is(open_gateway, server, mode):
    gateway = open_gateway(folded=mode)
    for code, body in [(206, b""), (206, b"[]"), (200, b"<html>"), (200, b"[1]"), (200, b"{}"), (500, b"[]")]:
        server.answers[HOME] = lambda _, code=code, body=body: Response(body, code)
        answer = gateway.get(HOME)
        assert (answer.status_code, answer.content) == (code, body)


def test_raised_posts_are_a_list_that_pages_both_ways_and_cannot_be_changed(open_gateway, server, publish):
    publish(*["Gardening", SOUP] * 6)
    gateway = open_gateway(judging=False)
    gateway.running.app.values.state("More gardening, please")
    gateway.get(HOME)
    settle(gateway.running.app)
    del server.statuses["7"]
    first = gateway.get(RAISED, params={"limit": 3})
    second = gateway.get(first.links["next"]["url"])

    assert ids(gateway.get("/api/v1/lists")) == ["7", LIST_ID]
    assert gateway.get(f"/api/v1/lists/{LIST_ID}").json()["title"] == "Raised by Guardian (AI)"
    assert (ids(first), ids(second)) == (["11", "9", "5"], ["3", "1"])
    assert gateway.get(second.links["next"]["url"]).json() == []
    assert ids(gateway.get(RAISED, params={"limit": 2, "min_id": "1"})) == ["5", "3"]
    assert gateway.delete(f"/api/v1/lists/{LIST_ID}").status_code == 403
    assert gateway.post(f"/api/v1/lists/{LIST_ID}/accounts").status_code == 403


def test_what_the_users_filter_hides_is_left_out_and_a_filtered_quote_collapses_its_post(open_gateway, publish):
    mine = {"title": "Mine", "context": ["home"]}
    publish(SOUP, filtered=[{"filter": mine | {"filter_action": "hide"}}])
    publish(SOUP, quote=status("q", filtered=[{"filter": mine}]))
    gateway = open_gateway()

    assert [[title[:8] for title in titles(each)] for each in gateway.get(HOME).json()] == [["Guardian"], ["Mine"]]
    assert open_gateway(folded="omit").get(HOME).json() == []
