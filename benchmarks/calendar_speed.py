"""How long a large calendar takes to import, and what it then costs each page and tick.

python benchmarks/calendar_speed.py [EVENTS] [SERIES]
"""

import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from guardian.app import Guardian
from guardian.clock import Clock
from guardian.home import Home
from guardian.models.kit import ModelKit
from guardian.settings import Settings

RULES = ("FREQ=WEEKLY", "FREQ=YEARLY", "FREQ=MONTHLY;BYDAY=2TU", "FREQ=DAILY;COUNT=30")


def calendar(events: int, series: int, today: date) -> bytes:
    """Ten years back and one ahead, each with an alarm and a description."""
    lines = ["BEGIN:VCALENDAR"]
    for number in range(events):
        day = today + timedelta(365 - number * 7919 % 4015)
        lines += ["BEGIN:VEVENT", f"UID:{number}", f"SUMMARY:Event {number}", f"DESCRIPTION:{'Words. ' * 60}"]
        lines += [f"DTSTART;TZID=Europe/Berlin:{day:%Y%m%d}T100000", "DURATION:PT1H"]
        lines += [f"RRULE:{RULES[number % len(RULES)]}"] * (number < series)
        lines += ["BEGIN:VALARM", "TRIGGER:-PT10M", "END:VALARM", "END:VEVENT"]
    return "\r\n".join([*lines, "END:VCALENDAR"]).encode()


def main(events: int = 5000, series: int = 200) -> None:
    with tempfile.TemporaryDirectory() as folder:
        settings, clock = Settings(timezone="Europe/Berlin"), Clock(ZoneInfo("Europe/Berlin"))
        app = Guardian(Home(Path(folder)), settings, ModelKit.standard(), clock)
        file = calendar(events, series, clock.today())
        print(f"{events:,} events, {series:,} of them series, {len(file) / 2**20:.1f} MiB")
        steps = {
            "import": lambda: app.calendar_imports.take(file),
            "import again": lambda: app.calendar_imports.take(file),
            "what is due, first time in a day": app.reminders.due,
            "what is due": app.reminders.due,
            "what is coming": app.commitments.coming,
            "the feed": app.calendar.feed,
            "remove all": app.calendar_imports.remove_all,
        }
        for name, step in steps.items():
            began = time.process_time()
            step()
            print(f"{name}: {time.process_time() - began:.3f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
