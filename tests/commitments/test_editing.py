from datetime import date, datetime, time, timedelta

import pytest
from dateutil.rrule import rrulestr

from policies.commitments import Timing
from tests.support.calendars import SAMPLES, agenda, commit
from tests.support.processes import Installation

CHOIR = {"title": "Choir", "day": "2026-03-03", "start": "19:00", "end": "20:30", "rule": "FREQ=WEEKLY;BYDAY=TU"}


def test_a_series_is_added_skipped_once_moved_and_removed(app, api):
    path = f"commitments/{api.post('commitments', json=CHOIR | {'until': '2026-03-12'}).json()['uid']}"
    assert api.put(f"{path}/skips/2026-03-03").json()["next"]["rings_at"] == "2026-03-10T18:45:00Z"
    assert api.put(f"{path}/skips/2026-03-04").status_code == 422
    api.delete(f"{path}/skips/2026-03-03")
    api.patch(path, json={"day": "2026-03-04", "start": "18:00"})
    assert agenda(app) == ["03-04 18:00-19:30 Choir", "03-11 18:00-19:30 Choir"]

    api.patch(path, json={"start": None, "rule": None})
    assert [each["when"] for each in api.get("commitments").json()["items"]] == ["Wed 4 Mar"]
    assert (api.delete(path).status_code, api.get(path).status_code) == (204, 404)


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"title": " "}, "title is empty"),
        ({"title": "x" * 201}, "limit is 200"),
        ({"day": "0001-01-01"}, "out of range"),
        ({"day": None}, "`day` is wrong"),
        ({"start": 7}, "time of day"),
        ({"start": None, "end": "10:00"}, "no start"),
        ({"zone": "Mars"}, "name a time zone"),
        ({"rule": "FREQ=MINUTELY"}, "once a day at most"),
        ({"rule": "FREQ=MONTHLY;BYMONTH=2;BYMONTHDAY=31"}, "never"),
        ({"rule": "sometimes"}, "Give daily"),
        ({"rule": None, "until": "2026-04-01"}, "how it repeats"),
        ({"until": "2026-01-01"}, "end before it starts"),
        ({"lead": -1}, "0 or more"),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(api, wrong, message):
    made = api.post("commitments", json=CHOIR).json()
    for answer in (api.post("commitments", json=CHOIR | wrong), api.patch(f"commitments/{made['uid']}", json=wrong)):
        assert (answer.status_code, message in answer.json()["detail"]) == (422, True), answer.text
    assert api.get("commitments?show=all").json()["items"] == [made]


@pytest.mark.parametrize("rule", ["FREQ=DAILY;INTERVAL=3", "FREQ=WEEKLY;INTERVAL=2;WKST=SU;BYDAY=SU,MO,SA"])
def test_an_old_series_falls_on_the_days_that_counting_from_its_start_gives(rule):
    counted = [each.date() for each in rrulestr(rule, dtstart=datetime.combine(date(2020, 1, 1), time()))[:900]]
    for since in (date(2024, 3, 1) + timedelta(days) for days in range(30)):
        found = Timing(date(2020, 1, 1), "UTC", rule=rule).first_days(since, date(2024, 6, 1))
        assert list(found) == [day for day in counted if since <= day <= date(2024, 6, 1)]


def test_an_edited_fact_keeps_the_old_as_history_which_stands_again_if_it_is_removed(api, browser, now):
    first = api.post("facts", json={"attribute": "likes", "value": "tea <b>", "about": "my mum"}).json()
    now.advance(days=3)
    second = api.patch(f"facts/{first['id']}", json={"value": "coffee"}).json()
    assert (second["text"], [each["value"] for each in second["history"]]) == ("likes (my mum): coffee", ["tea <b>"])
    assert (api.get("facts").json()["items"], second["since"][:10]) == ([second], "2026-03-05")
    assert "tea &lt;b&gt;" in browser.get("/memory/about-you").text
    assert api.patch(f"facts/{first['id']}", json={"value": "milk"}).status_code == 409
    assert api.patch(f"facts/{second['id']}", json={"value": ""}).status_code == 422

    api.delete(f"facts/{second['id']}")
    assert api.get("facts").json()["items"] == [first]


def test_a_fact_that_was_told_twice_is_shown_edited_and_removed_as_one(app, api, now):
    first = app.facts.state("likes", "tea")
    now.advance(days=1)
    app.facts.state("likes", "Tea")
    assert [each["id"] for each in api.get("facts").json()["items"]] == [first.id]

    edited = api.patch(f"facts/{first.id}", json={"value": "coffee"}).json()
    assert [each.value for each in app.facts.standing()] == ["coffee"]
    for fact_id in (edited["id"], first.id):
        api.delete(f"facts/{fact_id}")
    assert app.facts.standing() == []


def test_a_day_shows_what_has_no_time(app, browser):
    commit(app, "Bins")
    app.acquaintance.confirm([], "")
    assert "All day" in browser.get("/").text


def test_the_commands(tmp_path):
    guardian = Installation(tmp_path / "home").without_models()
    with guardian.serving() as server:
        uid = guardian.json("commitments", "add", "Choir \x1b[2J", "2999-01-01", "--repeat", "weekly")["uid"]
        assert guardian.json("commitments", "edit", uid, "--at", "9:30", "--lead", "60")["start"] == "09:30:00"
        assert guardian.json("commitments", "edit", uid, "--skip", "2999-01-08")["skipped"] == ["2999-01-08"]
        assert "09:30, and every week  Choir [2J" in guardian.output("commitments", "list", "--all")
        assert guardian.output("commitments", "remove", uid).strip() == "Removed."
        assert guardian.json("calendar", "import", str(SAMPLES / "google.ics"))["added"] == 4
        assert "cannot be read" in guardian.failure("calendar", "import", str(tmp_path))

        fact = server.api.post("facts", json={"attribute": "home", "value": "Leeds"}).json()
        assert "home: Leeds  (since " in guardian.output("facts", "list")
        assert guardian.output("facts", "remove", fact["id"]).strip() == "Removed."
