import io
import zipfile
from dataclasses import replace

import pytest

from connectors.errors import InputError
from guardian.limits import MAX_CALENDAR_BYTES
from tests.support.calendars import SAMPLES, agenda, calendar, commit
from tests.support.notes import files_with

GOOGLE = (SAMPLES / "google.ics").read_bytes()
IN_GOOGLE = [
    "03-03 19:00-20:30 Choir, with Zoë",
    "03-04 15:00-15:30 Dentist",
    "03-06 to 03-08 Trip to Kraków",
    "03-18 18:00-19:30 Choir in the church",
    "03-31 19:00-20:30 Choir, with Zoë",
]
FINE = "UID:fine\nSUMMARY:Fine\nDTSTART:20260303T100000"


@pytest.fixture
def app(open_app):
    return open_app(zone="Europe/Berlin")


def zipped(content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("ana@example.net.ics", content)
    return file.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        GOOGLE,
        b"\xef\xbb\xbf" + GOOGLE.replace(b"\n", b"\r\n"),
        GOOGLE.decode().encode("utf-16"),
        GOOGLE.decode().encode("cp1252"),
        GOOGLE.replace(b"\xc3\xab", b"\xc3\r\n \xab"),
        zipped(GOOGLE),
    ],
    ids=["plain", "notepad", "utf-16", "cp1252", "folded-in-a-letter", "zip"],
)
def test_googles_export_however_it_was_saved(app, api, saved):
    assert api.post("calendar-imports", content=saved).json()["summary"] == "Added: 4."
    assert agenda(app) == IN_GOOGLE
    assert {(each.source, each.lead) for each in app.commitments.all()} == {("import", 30), ("import", None)}


def test_titles_in_several_scripts_stay_as_they_are(app):
    app.calendar_imports.take(GOOGLE.replace(b"Dentist", "驹堪洞肠".encode()))
    assert agenda(app)[:2] == [IN_GOOGLE[0], "03-04 15:00-15:30 驹堪洞肠"]


def test_exchanges_spaces_in_a_rule_and_a_zone_whose_rules_no_place_has(app):
    file = (SAMPLES / "outlook.ics").read_bytes().replace(b"BYDAY=TH;", b"BYDAY=TH, FR;")
    app.calendar_imports.take(file.replace(b"2SU;BYMONTH=3", b"2SU;BYMONTH=5"))
    assert agenda(app)[:2] == ["03-05 15:00-15:30 Call with Boston", "03-06 15:00-15:30 Call with Boston"]


def test_apples_export(app):
    assert app.calendar_imports.take((SAMPLES / "apple.ics").read_bytes()).skipped == {"tasks, not events": 1}
    assert agenda(app) == [
        *("03-02 07:30-08:15 Yoga", "03-04 07:30-08:15 Yoga", "03-05 to 03-05 Mum’s birthday"),
        *("03-06 07:30-08:15 Yoga", "03-12 02:00-09:00 Flight home", "03-20 08:00-08:45 Yoga"),
    ]
    assert {each.title: each.lead for each in app.commitments.all() if each.lead is not None} == {
        "Mum’s birthday": 1440
    }


def test_outlooks_export_and_then_another_that_gives_a_zone_the_same_name(app):
    file = (SAMPLES / "outlook.ics").read_bytes()
    app.calendar_imports.take(file)
    assert agenda(app) == [
        *("03-05 15:00-15:30 Call with Boston", "03-10 10:00-11:00 Budget review"),
        *("03-12 14:00-14:30 Call with Boston", "03-13 to 03-13 Day off", "04-14 10:00-11:00 Budget review"),
    ]
    app.calendar_imports.take(file.replace(b"-0400", b"-0700").replace(b"-0500", b"-0800"))
    assert agenda(app)[0] == "03-05 18:00-18:30 Call with Boston"


def test_importing_again_follows_the_calendar_and_keeps_your_own_edits(app):
    app.calendar_imports.take(GOOGLE)
    trip = next(each for each in app.commitments.all() if "Trip" in each.title)
    app.commitments.change(replace(trip, title="Holiday"))
    assert app.calendar_imports.take(GOOGLE).summary == "Added: 0. Already there: 4."

    later = GOOGLE.replace(b"SUMMARY:Dentist", b"STATUS:CANCELLED").replace(
        b"ID;TZID=Europe/Berlin:20260317", b"ID:20260331"
    )
    done = app.calendar_imports.take(later)
    assert (done.added, done.updated, done.removed) == (1, 1, 2)
    assert agenda(app) == [IN_GOOGLE[0], "03-06 to 03-08 Holiday", "03-17 19:00-20:30 Choir, with Zoë", IN_GOOGLE[3]]


def test_an_invitation_moves_one_time_of_a_series_from_an_earlier_file(app):
    app.calendar_imports.take(GOOGLE)
    moved = "UID:choir@google.com\nRECURRENCE-ID:20260331T170000Z\nDTSTART:20260401T170000Z\nSUMMARY:Choir"
    app.calendar_imports.take(calendar(moved))
    assert agenda(app) == [*IN_GOOGLE[:-1], "04-01 19:00-20:00 Choir"]


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("DTSTART:20260303T100000\nRRULE:FREQ=SECONDLY", "more than daily"),
        ("DTSTART:20260303T100000\nRRULE:FREQ=DAILY;BYHOUR=1,2,3", "more than daily"),
        ("DTSTART:20260303T100000\nRRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30", "never"),
        ("DTSTART:20260303T100000\nRRULE:FREQ=DAILY;INTERVAL=7;BYDAY=FR", "never"),
        ("DTSTART:20260303T100000\nRRULE:FREQ=DAILY;INTERVAL=0", "cannot follow"),
        ("DTSTART:20260303T100000\nRRULE:FREQ=MONTHLY;BYDAY=53MO", "never"),
        ("DTSTART:20260303T100000\nRRULE:whenever", "cannot follow"),
        ("DTSTART;TZID=Middle Earth:20260303T100000", "time zone"),
        ("DTSTART:soon", "no time"),
        ("SUMMARY:No start", "no time"),
        ("DTSTART:99991231T230000Z\nDURATION:P9999D", "no time"),
        ("DTSTART;VALUE=DATE:20260303\nDTEND;VALUE=DATE:20300303", "longer than a year"),
    ],
)
def test_an_event_that_cannot_be_followed_is_counted_and_costs_no_other(app, lines, reason):
    [(why, count)] = app.calendar_imports.take(calendar(lines, FINE)).skipped.items()
    assert (reason in why, count, agenda(app)) == (True, 1, ["03-03 10:00-11:00 Fine"])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"", "not an iCalendar file"),
        (lambda: b"%PDF-1.7\n\0\xff", "not an iCalendar file"),
        (lambda: GOOGLE[:-100], "breaks off"),
        (lambda: zipped(GOOGLE)[:-30], "zip is damaged"),
        (lambda: b" " * (MAX_CALENDAR_BYTES + 1), "limit of 15 MiB"),
        (lambda: zipped(b" " * (MAX_CALENDAR_BYTES + 1)), "limit of 15 MiB"),
        (lambda: calendar(*[FINE] * 20_001), "20,001 events"),
        (lambda: calendar(*[f"{FINE}\nRRULE:FREQ=DAILY"] * 2_001), "2,001 series"),
    ],
)
def test_a_file_that_is_refused_leaves_nothing(app, api, make, message):
    answer = api.post("calendar-imports", content=make())
    assert (answer.status_code, message in answer.text, app.commitments.all()) == (422, True, [])


def test_a_fault_while_storing_leaves_nothing(app, monkeypatch):
    def fail(_):
        raise InputError(cause="The disk is full.", fix="Free it.")

    monkeypatch.setattr(app.commitments, "remove_all", fail)
    with pytest.raises(InputError):
        app.calendar_imports.take(GOOGLE)
    assert app.commitments.all() == []


def test_removing_the_imported_ones_asks_first_and_leaves_only_your_own(app, api):
    commit(app, "Mine", "12:00")
    app.calendar_imports.take(GOOGLE)
    app.home.backups.mkdir()
    app.store.db.rows("VACUUM INTO ?", str(app.home.backups / "guardian-format-4.db"))
    asked = api.delete("calendar-imports", headers={"X-Guardian-Yes": ""})
    assert (asked.json(), len(agenda(app))) == ({"question": "Remove 4 imported events?"}, 6)

    api.delete("calendar-imports")
    assert (agenda(app), files_with(app, "church")) == (["03-02 12:00-13:00 Mine"], [])
