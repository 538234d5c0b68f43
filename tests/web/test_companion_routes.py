from icalendar import Calendar

from tests.support.notes import note


def test_the_first_conversation_ends_in_values_and_a_biography(api):
    assert [each["id"] for each in api.get("onboarding").json()["questions"]] == ["about", "more", "less", "wish"]
    draft = api.post("onboarding/draft", json={"about": "I teach", "less": "politics"}).json()
    confirmed = {"values": [each["statement"] for each in draft["values"]], "biography": draft["biography"]}
    assert [each["action"] for each in api.post("onboarding", json=confirmed).json()["items"]] == ["fold"]
    assert api.get("beliefs").json()["biography"]["text"] == "I teach. What I want of my feed: Less politics."


def test_an_action_goes_from_a_reply_to_done_to_undone(api):
    action = api.post("chat", json={"message": "Mute football for a week"}).json()["action"]
    assert action["description"]["disclosure"]["ai_generated"]
    assert api.post(f"actions/{action['id']}/undo").status_code == 409
    for step, values in (("confirm", 1), ("undo", 0)):
        api.post(f"actions/{action['id']}/{step}").raise_for_status()
        assert len(api.get("values").json()["items"]) == values
    assert [each["state"] for each in api.get("actions").json()["items"]] == ["undone"]


def test_an_edited_plan_sets_quiet_hours_and_comes_as_a_calendar(api):
    edit = {
        "blocks": [{"start": "10:00", "end": "11:00", "title": "Paint"}],
        "quiet_hours": [{"start": "08:00", "end": "12:00"}],
    }
    assert api.patch("plan/today", json=edit).json()["blocks"][0]["kind"] == "own"
    assert api.get("attention").json()["quiet"]
    answer = api.get("plan/today/calendar")
    assert answer.headers["content-type"].startswith("text/calendar")
    assert Calendar.from_ical(answer.content).events[-1]["summary"] == "Paint"


def test_the_digest_and_the_week_come_as_markdown_with_the_ai_marked(app, api, model):
    note(app, "I love running by the river.")
    model.replies = ["You love running."]
    for path in ("digest/today", "digest/today/week"):
        assert "**[AI]** You love running." in api.get(path, params={"format": "markdown"}).text
    assert api.get("digest/today/week").json()["days"][-1]["summary"]["disclosure"]["model"] == "scripted"


def test_a_new_persona_is_in_the_log_at_once(api):
    version = api.put("persona", json={"text": "You are dry and brief."}).json()["version"]
    assert api.get("persona").json()["text"] == "You are dry and brief."
    assert version in api.get("outputs").json()["items"][0]["text"]


def test_a_time_that_cannot_be_read_is_refused_with_an_example(api):
    answer = api.patch("plan/today", json={"quiet_hours": [{"start": "6pm", "end": "12:00"}]})
    assert (answer.status_code, "such as 18:00" in answer.json()["detail"]) == (422, True)
