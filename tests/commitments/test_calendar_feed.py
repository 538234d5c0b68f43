from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta

import pytest
from dateutil.rrule import rrulestr
from icalendar import Calendar

from tests.support.calendars import SAMPLES, agenda, commit

ODD = "Choir; END:VEVENT, \\ <b>" + "ë" * 80


@pytest.fixture
def app(open_app):
    return open_app(zone="Europe/Berlin")


def events(content):
    return {str(each["summary"]): each for each in Calendar.from_ical(content).events}


def test_a_series_has_its_zone_its_end_its_gaps_and_its_alarm(app):
    made = commit(app, ODD, "19:00", rule="FREQ=WEEKLY;BYDAY=TU", lead=30)
    timing = replace(made.timing, until=date(2026, 3, 31), skipped=(date(2026, 3, 10),))
    app.commitments.change(replace(made, timing=timing))
    whole = Calendar.from_ical(app.calendar.feed())
    [event] = whole.events

    assert (event["summary"], whole.get_missing_tzids()) == (ODD, set())
    times = set(rrulestr(event["rrule"].to_ical().decode(), dtstart=event.start)) - {event["exdate"].dts[0].dt}
    assert sorted(times) == [each.start for each in app.commitments.on(date(2026, 3, 1), date(2026, 5, 1))]
    assert (len(times), event.alarms.times[0].trigger) == (4, datetime(2026, 3, 3, 17, 30, tzinfo=UTC))


def test_a_whole_day_leaves_you_free_and_rings_in_the_morning(app):
    commit(app, "Bins")
    event = events(app.calendar.feed())["Bins"]
    assert (event["transp"], event.end) == ("TRANSPARENT", date(2026, 3, 3))
    assert event.subcomponents[0]["trigger"].dt == timedelta(hours=8)


def test_the_uid_lasts_and_the_sequence_rises_even_when_a_change_is_undone(app):
    made, seen = commit(app, "Dentist", "15:00"), []
    seen.append(events(app.calendar.feed())["Dentist"])
    moved = app.commitments.change(replace(made, timing=replace(made.timing, start=time(16))))
    seen.append(events(app.calendar.of_plan(app.planner.get(app.clock.today())))["Dentist"])
    app.store.commitments.take_back(moved)
    seen.append(events(app.calendar.feed())["Dentist"])

    assert len({each["uid"] for each in seen}) == 1
    assert [(each["sequence"], each.start.hour) for each in seen] == [(0, 15), (1, 16), (2, 15)]


def test_a_block_keeps_its_uid_when_it_moves_and_another_comes_before_it(api, now):
    def paint(*blocks):
        now.advance(seconds=5)
        api.patch("plan/today", json={"blocks": [{"start": a, "end": b, "title": c} for a, b, c in blocks]})
        return events(api.get("plan/today/calendar").content)["Paint"]

    before, after = paint(("14:00", "15:00", "Paint")), paint(("11:00", "12:00", "Walk"), ("16:00", "17:00", "Paint"))
    assert (before["uid"], before["sequence"] < after["sequence"]) == (after["uid"], True)


def test_the_link_needs_no_header_opens_nothing_else_and_can_be_revoked(app, api, stranger):
    commit(app, "Dentist", "15:00")
    app.calendar_imports.take((SAMPLES / "outlook.ics").read_bytes())
    old, url = (api.post("calendar-key").json()["url"].removeprefix("http://127.0.0.1:8765") for _ in range(2))
    api.post("atom-key")

    assert len(events(stranger.get(url).content)) == 4
    assert list(events(stranger.get(f"{url}&imported=false").content)) == ["Dentist"]
    others = [old, *(url.replace("calendar.ics", path) for path in ("digest.atom", "commitments"))]
    assert {stranger.get(each).status_code for each in others} == {401}
    api.delete("calendar-key")
    assert stranger.get(url).status_code == 401


def test_its_own_files_add_nothing_here_and_the_same_days_elsewhere(app):
    commit(app, "Dentist", "15:00")
    for name in ("google", "apple", "outlook"):
        app.calendar_imports.take((SAMPLES / f"{name}.ics").read_bytes())
    before, feed = agenda(app), app.calendar.feed()
    for file in (feed, app.calendar.of_plan(app.planner.make(app.clock.today()))):
        assert app.calendar_imports.take(file).added == 0
    assert agenda(app) == before

    app.commitments.remove_all([each.uid for each in app.commitments.all()])
    app.calendar_imports.take(feed)
    assert sorted(agenda(app)) == sorted(before)
