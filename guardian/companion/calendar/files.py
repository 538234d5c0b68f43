"""Finds the events and the zones in an iCalendar file, or in a zip of them such as Google exports."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from connectors.errors import InputError
from connectors.text import printable
from guardian.limits import MAX_CALENDAR_EVENTS, MAX_CALENDAR_SERIES, refuse_long_calendar

_OTHER_ENCODINGS = ["utf_16", "cp1252"]
_EXPORT_IT = "Export the calendar again, as an .ics file."
# Parsing is slow, and most of a real file is descriptions, guests and attachments, which Guardian does not keep.
_NEEDED = re.compile(
    r"^[ \t]*((BEGIN|END|UID|SEQUENCE|STATUS|SUMMARY|DTSTART|DTEND|DURATION|RRULE|RDATE|EXDATE|RECURRENCE-ID"
    r"|TRIGGER|ACTION|TZID|TZOFFSETFROM|TZOFFSETTO|METHOD|X-WR-TIMEZONE|X-MICROSOFT-CDO-ALLDAYEVENT)[ \t]*[;:].*)",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass
class CalendarText:
    """Each component is parsed by itself, so that a broken one costs no other."""

    events: list[bytes] = field(default_factory=list)
    zones: list[bytes] = field(default_factory=list)
    tasks: int = 0
    zone: str = ""
    """Of times that name none."""
    is_a_cancellation: bool = False


def calendars_in(content: bytes) -> list[CalendarText]:
    refuse_long_calendar(len(content))
    found = [each for file in _files_in(content) for each in _calendars(_decoded(file))]
    if not found:
        raise InputError(cause="That is not an iCalendar file.", fix=_EXPORT_IT)
    events = [event for each in found for event in each.events]
    series = sum(b"\nRRULE" in event.upper() for event in events)
    for count, limit, what in ((len(events), MAX_CALENDAR_EVENTS, "events"), (series, MAX_CALENDAR_SERIES, "series")):
        if count > limit:
            raise InputError(
                cause=f"The file has {count:,} {what}, and the limit is {limit:,}.",
                fix="Export one calendar at a time, or a shorter span of years.",
            )
    return found


def _files_in(content: bytes) -> list[bytes]:
    if not content.startswith(b"PK\x03\x04"):
        return [content]
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = [each for each in archive.infolist() if each.filename.lower().endswith(".ics")]
            refuse_long_calendar(sum(each.file_size for each in members))
            return [archive.open(each).read(each.file_size) for each in members if "__MACOSX/" not in each.filename]
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError):
        raise InputError(
            cause="The zip is damaged, or has a password.", fix="Unpack it, and import its .ics files."
        ) from None


def _decoded(content: bytes) -> str:
    from charset_normalizer import from_bytes

    unfolded = re.sub(rb"\r*\n[ \t]", b"", content)  # Some apps fold a line in the middle of a character.
    try:
        text = unfolded.decode()  # The format's own encoding. Asked first, a detector can take it for another.
    except UnicodeDecodeError:
        text = str(from_bytes(unfolded, cp_isolation=_OTHER_ENCODINGS, threshold=1).best() or "")
    lines = re.sub(r"\r+\n?", "\n", text)
    return printable(re.sub(r"\n[ \t]", "", lines)).replace("\ufeff", "")


def _calendars(text: str) -> Iterator[CalendarText]:
    calendar: CalendarText | None = None
    lines: list[str] = []
    for found in _NEEDED.finditer(text):
        line, name = found[1].rstrip(), found[2].upper()
        mark = "".join(line.upper().split()) if name in ("BEGIN", "END", "METHOD") else ""
        if mark == "BEGIN:VCALENDAR" and not calendar:
            calendar = CalendarText()
        elif not calendar:
            continue
        elif mark == "END:VCALENDAR":
            yield calendar
            calendar = None
        elif mark in ("BEGIN:VEVENT", "BEGIN:VTIMEZONE"):
            if lines[:1] == ["BEGIN:VEVENT"]:  # It never ended, and will be counted as unreadable.
                calendar.events.append(b"")
            lines = [mark]
        elif lines and mark == lines[0].replace("BEGIN", "END"):
            (calendar.events if mark == "END:VEVENT" else calendar.zones).append("\n".join([*lines, mark]).encode())
            lines = []
        elif lines:
            lines.append(line.replace(" ", "") if name == "RRULE" else line)  # Exchange writes "MO, TU".
        elif name == "X-WR-TIMEZONE":
            calendar.zone = line.rpartition(":")[2].strip()
        else:
            calendar.tasks += mark == "BEGIN:VTODO"
            calendar.is_a_cancellation |= mark == "METHOD:CANCEL"
    if calendar:
        raise InputError(cause="The calendar breaks off before its end, so nothing was imported.", fix=_EXPORT_IT)
