from tests.support.mastodon_stub import TOKEN, Answer, MastodonStub
from tests.support.posts import receive, settle


def test_search_snooze_and_effect(app, api):
    value = api.post("values", json={"statement": "No football"}).json()["id"]
    receive(app, "football", "soup")
    settle(app)

    def verdicts():
        return [each["verdict"]["action"] for each in api.get("feed/search?q=foot").json()["items"]]

    assert verdicts() == ["fold"]
    assert api.get(f"values/{value}/effect").json()["days"][-1] == {"date": "2026-03-02", "posts": 1}
    snoozed = api.put(f"values/{value}/snooze", json={"until": "2026-03-02T18:00"}).json()
    assert (snoozed["snoozed_until"], verdicts()) == ("2026-03-02T18:00:00Z", ["show"])
    assert (api.delete(f"values/{value}/snooze").json()["snoozed_until"], verdicts()) == (None, ["fold"])


def test_catching_up_can_start_where_another_app_left_off(app, api):
    with MastodonStub() as server:
        app.accounts.connect(server.url, TOKEN)
        ids = [server.publish(created_at=f"2026-03-02T0{hour}:00:00Z")[0] for hour in (6, 7, 8)]
        api.post("sync")
        server.answers["/api/v1/markers"] = Answer(200, {})
        assert "has saved a place" in api.post("feed/place/from-marker").json()["detail"]
        server.answers["/api/v1/markers"] = Answer(200, {"home": {"last_read_id": ids[1]}})
        api.post("feed/place/from-marker").raise_for_status()
    assert [each["status_id"] for each in api.get("feed?show=unread").json()["items"]] == ids[2:]
    api.delete("feed/place")
    assert len(api.get("feed?show=unread").json()["items"]) == 3


def test_a_program_marks_what_it_was_offered_or_all_up_to_an_id_and_can_take_that_back(app, api):
    first, second, third = receive(app, "one", "two", "three")

    def unread():
        return [each["id"] for each in api.get("feed?show=unread").json()["items"]]

    page = api.get("feed?show=unread&limit=1").json()
    assert page["pending"] is False
    api.post("feed/place/read", json={"offered": page["offered"]}).raise_for_status()
    assert unread() == [second, first]
    api.post("feed/place/read", json={"last_id": int(first)}).raise_for_status()
    assert unread() == [second]
    api.delete("feed/place/read").raise_for_status()
    assert unread() == [second, first]
    assert api.post("feed/place/read", json={"offered": "nonsense"}).is_client_error
    api.post("feed/place/read").raise_for_status()
    assert unread() == []
    api.delete("feed/place")
    assert unread() == [third, second, first]
