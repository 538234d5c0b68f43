import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, time

import pytest

from connectors.errors import GuardianError, UnavailableError
from guardian.home import Home
from guardian.outlets.desktop import show_on_desktop
from guardian.schedule import Schedule
from guardian.settings import ReminderSettings, load_settings
from guardian.upkeep.archive import export_to
from guardian.upkeep.restore import restore_from
from tests.support.calendars import MONDAY, calendar, commit, push_service
from tests.support.processes import wait_for

ODD = '--icon=x <b>&"; $(touch no) \\n Zoë'


@pytest.fixture
def service():
    with push_service() as server:
        yield server


@pytest.fixture
def reopen(open_app, service):
    return lambda **more: open_app(reminders={"push_url": service.url}, **more)


@pytest.fixture
def app(reopen):
    return reopen()


@pytest.fixture
def desktop(tmp_path, monkeypatch):
    """Stands in for each system's program, and gives what they were started with."""
    log = tmp_path / "shown"
    log.touch()
    for name in ("notify-send", "osascript", "powershell"):
        (tmp_path / name).write_text(
            f"#!{sys.executable}\nimport json, os, sys\n"
            f"print(json.dumps([*sys.argv[1:], os.environ.get('NOTICE_TEXT')]), file=open({str(log)!r}, 'a'))"
        )
        (tmp_path / name).chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    return lambda: [json.loads(line) for line in log.read_text().splitlines()]


def live(app, now, service, minutes, step=5):
    """Gives when each push came."""
    came = []
    for _ in range(minutes // step):
        now.advance(minutes=step)
        before = len(service.got)
        app.notifier.push()
        came += [f"{app.clock.local():%d %H:%M} {text.partition(' (')[0]}" for _, text in service.got[before:]]
    return came


def test_each_kind_rings_once_at_its_own_time(app, now, service):
    commit(app, "Dentist", "10:00")
    commit(app, "Call mum", "11:00", is_reminder=True)
    commit(app, "Train", "14:00", lead=120)
    commit(app, "Bins", day=date(2026, 3, 3))
    commit(app, "Birthday", day=date(2026, 3, 6), lead=2 * 1440)
    alarm = "BEGIN:VALARM\nTRIGGER:-PT5M\nEND:VALARM"
    app.calendar_imports.take(
        calendar("SUMMARY:Quiet\nDTSTART:20260302T150000", f"SUMMARY:Loud\nDTSTART:20260302T160000\n{alarm}")
    )

    assert live(app, now, service, 2 * 1440) == [
        *("02 09:45 Dentist", "02 11:00 Call mum", "02 12:00 Train", "02 15:55 Loud"),
        *("03 08:00 Bins", "04 08:00 Birthday"),
    ]


def test_a_series_keeps_its_hour_when_the_clocks_change(reopen, now, service):
    now.moment = datetime(2026, 3, 27, 12, tzinfo=UTC)
    app = reopen(zone="Europe/Berlin")
    commit(app, "Pill", "09:00", rule="daily", is_reminder=True)
    assert live(app, now, service, 3 * 1440, 30) == ["28 09:00 Pill", "29 09:00 Pill", "30 09:00 Pill"]


def test_a_move_rings_again_and_a_new_title_or_a_restart_does_not(app, reopen, now, service):
    made = commit(app, "Dentist", "10:00")
    assert live(app, now, service, 50) == ["02 09:45 Dentist"]
    made = app.commitments.change(replace(made, title="Dr Lee"))
    assert live(reopen(zone="Asia/Tokyo"), now, service, 5) == []

    app.commitments.change(replace(made, timing=replace(made.timing, start=time(12))))
    assert app.reminders.due() == []
    assert live(app, now, service, 300) == ["02 11:45 Dr Lee"]


def test_after_a_long_sleep_one_notice_tells_all_that_was_missed(app, reopen, now, service):
    commit(app, "Pill", "12:00", rule="daily")
    for day in range(3, 9):
        commit(app, f"Thing {day}", "12:00", date(2026, 3, day))
    commit(app, "Over before it was known", "07:00")
    now.advance(days=40)

    live(app := reopen(), now, service, 30)
    [(heading, text)] = service.got
    assert (heading, text.count("Missed: "), text.splitlines()[-1]) == ("7 reminders", 4, "and 3 more in Guardian")
    assert [each.missed for each in app.reminders.due()] == [True] * 7


def test_one_that_is_dismissed_stays_so_until_its_next_time(app, api, now):
    commit(app, "Pill", "09:05", rule="daily")
    [due] = api.get("reminders").json()["items"]
    assert api.post("reminders/dismissals", json={"ids": [due["id"], "gone"]}).status_code == 204
    now.advance(hours=20)
    assert app.reminders.due() == []

    now.advance(hours=4)
    api.post("reminders/dismissals", json={"ids": [due["id"]]})
    assert [each.when for each in app.reminders.due()] == ["Tue 3 Mar, 09:05"]
    assert "Pill" not in str([tuple(row) for row in app.store.db.rows("SELECT * FROM tellings")])


def test_of_several_processes_one_tells(app, service):
    commit(app, "Dentist", "09:05")
    script = """
import sys
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo
from guardian.clock import Clock
from guardian.companion.commitments.reminders import Reminders
from guardian.outlets.notifier import Notifier
from guardian.settings import ReminderSettings
from guardian.store import Store
store, settings = Store(Path(sys.argv[1])), ReminderSettings(push_url=sys.argv[2])
reminders = Reminders(store, settings, Clock(ZoneInfo("UTC"), lambda: datetime(2026, 3, 2, 9, tzinfo=UTC)))
print(flush=True), input()
Notifier(store.db, reminders, settings).push()
"""
    command = [sys.executable, "-c", script, app.home.data, service.url]
    others = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) for _ in range(3)]
    with app.store.db.transaction():  # So that each sees it untold before any can write.
        for each in others:
            each.stdout.readline()
        for each in others:
            each.stdin.write(b"\n")
        threading.Event().wait(0.3)
    assert [(each.communicate(), each.returncode)[1] for each in others] == [0, 0, 0]
    assert len(service.got) == 1


@pytest.mark.parametrize("status", [500, 302])
@pytest.mark.usefixtures("desktop")
def test_a_failing_push_is_tried_four_times_and_shown_until_one_gets_through(app, api, open_app, now, service, status):
    commit(app, ODD, "09:05")
    service.status = status
    for _ in range(90):
        now.advance(minutes=1)
        with suppress(UnavailableError):
            app.notifier.push()
    [problem] = app.status().problems
    assert (len(service.got), f"127.0.0.1 answered {status}" in problem, "secret" in problem) == (4, True, False)
    assert service.got[0] == ("Reminder", f"{ODD} (Mon 2 Mar, 09:05)")
    assert open_app().status().problems == []

    service.status = 200
    assert "The push service took it." in api.post("reminders/tests").json()["results"]
    assert app.status().problems == []


def test_naming_a_push_service_brings_no_old_reminders(open_app, reopen, now, service):
    commit(app := open_app(), "Dentist", "09:05")
    assert live(app, now, service, 5) + live(reopen(), now, service, 5) == []


def test_the_schedule_rings_while_the_model_is_busy(app, service, desktop, monkeypatch):
    commit(app, "Dentist", "09:05")
    schedule, done = Schedule(app), threading.Event()
    monkeypatch.setattr(schedule, "think_if_due", done.wait)
    schedule.start()
    try:
        wait_for(lambda: service.got and desktop())
    finally:
        schedule.stop()
        done.set()


def test_with_the_schedule_off_only_the_page_tells(reopen, service, desktop, browser):
    commit(app := reopen(schedule={"enabled": False}), ODD, "09:05")
    Schedule(app).start()
    assert "--icon=x &lt;b&gt;" in browser.get("/values").text
    assert (service.got, desktop()) == ([], [])


def test_a_setting_turns_the_desktop_off(open_app, desktop):
    commit(app := open_app(reminders={"desktop": False}), "Dentist", "09:05", MONDAY)
    app.notifier.notify_desktop()
    assert desktop() == []


def test_a_title_reaches_each_desktop_as_data(desktop):
    for platform in ("linux", "darwin", "win32"):
        show_on_desktop("Reminder", ODD, platform)
    linux, mac, windows = desktop()
    assert linux[-4:-1] == ["--", "Reminder", '--icon=x &lt;b&gt;&amp;"; $(touch no) \\\\n Zoë']
    assert mac[-4:-1] == ["--", "Reminder", ODD]
    assert (windows[-1], "touch" in "".join(windows[:-1] + mac[:-2])) == (ODD, False)


def test_no_restore_turns_a_push_on(app, tmp_path):
    app.home.config.write_text('[reminders]\nlead_minutes = 5\npush_url = "https://ntfy.example.net/topic"')
    commit(app, "Dentist", "15:00")
    export_to(app.home, tmp_path / "out.zip")
    restored = restore_from(elsewhere := Home(tmp_path / "elsewhere"), tmp_path / "out.zip")

    assert load_settings(elsewhere).reminders == ReminderSettings(lead_minutes=5)
    assert any("push service" in note for note in restored.notes)
    with pytest.raises(GuardianError, match="commitments"):
        restore_from(elsewhere, tmp_path / "out.zip")
