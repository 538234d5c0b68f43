"""Commitments and calendar files for tests, and a push service on loopback."""

import threading
from contextlib import contextmanager
from datetime import date, time, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from guardian.companion.commitments.book import new_uid
from policies.commitments import Commitment, Timing

SAMPLES = Path(__file__).parents[1] / "commitments" / "calendars"
MONDAY = date(2026, 3, 2)
"""The tests' clock starts on it, at 09:00 UTC."""


def commit(app, title, at=None, day=MONDAY, rule=None, **fields):
    timing = Timing(day, app.clock.zone.key, at and time.fromisoformat(at), rule=rule)
    return app.commitments.change(Commitment(new_uid(), title, timing, **{"source": "hand"} | fields))


def calendar(*events):
    parts = "".join(f"BEGIN:VEVENT\r\n{each}\r\nEND:VEVENT\r\n" for each in events)
    return f"BEGIN:VCALENDAR\r\n{parts}END:VCALENDAR\r\n".encode()


def agenda(app, days=60):
    def hours(each):
        return f"{each.start:%H:%M}-{each.end:%H:%M}" if each.start else f"to {each.last_day:%m-%d}"

    found = app.commitments.on(MONDAY, MONDAY + timedelta(days))
    return [f"{each.day:%m-%d} {hours(each)} {each.commitment.title}" for each in found]


@contextmanager
def push_service():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.got.append((self.headers["Title"], self.rfile.read(int(self.headers["Content-Length"])).decode()))
            self.send_response(server.status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.got, server.status, server.url = [], 200, f"http://127.0.0.1:{server.server_port}/secret-topic"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
