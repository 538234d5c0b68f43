import pytest

from tests.support.posts import make_post, receive


def test_saved_posts_are_a_list_and_a_post_says_whether_it_is_saved(app, api):
    first, second = receive(app, "one", "two")
    assert [api.put(f"saved/{each}").json()["saved"] for each in (second, first, first)] == [True] * 3

    page = api.get("saved?limit=1").json()
    rest = api.get("saved", params={"cursor": page["next"]}).json()
    assert ([each["id"] for each in page["items"] + rest["items"]], rest["next"]) == ([first, second], None)

    assert [api.delete(f"saved/{first}").status_code for _ in range(2)] == [204, 204]
    assert {each["id"]: each["saved"] for each in api.get("feed").json()["items"]} == {first: False, second: True}


def test_a_message_is_marked_as_answered_and_brought_back(app, api):
    message, other = receive(app, make_post("Lunch?", visibility="direct"), "Rain again")
    assert (api.post(f"feed/{message}/answered").json(), app.unanswered.waiting()) == ({"waiting": False}, [])
    assert [api.delete(f"feed/{each}/answered").json()["waiting"] for each in (message, other)] == [True, False]


@pytest.mark.parametrize("post_id", ["7", "x", "9" * 30])
@pytest.mark.parametrize(
    "route", ["PUT saved/{}", "DELETE saved/{}", "POST feed/{}/answered", "DELETE feed/{}/answered"]
)
def test_an_unknown_post_is_named_as_the_fault(api, route, post_id):
    answer = api.request(*route.format(post_id).split())
    assert (answer.status_code, "No post has that id" in answer.json()["detail"]) == (404, True)
