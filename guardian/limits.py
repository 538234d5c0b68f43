"""How much Guardian takes at once, and how it refuses what a user types."""

from collections.abc import Mapping
from typing import Any

from connectors.errors import InputError
from connectors.text import printable

MAX_REQUEST_BYTES = 16 * 2**20
MAX_MESSAGE_LENGTH = 4_000
MAX_MEMORY_LENGTH = 10_000
MAX_MEMORIES_AT_ONCE = 1_000
MAX_PAGE = 200
MAX_IMPORT_BYTES = 5 * 2**20
MAX_IMPORT_TOTAL_BYTES = 200 * 2**20
MAX_IMPORT_FILES = 20_000
MAX_IMPORT_ENTRIES = 200_000
MAX_IMPORT_LINES = 100_000
MAX_IMPORT_NESTING = 20
MAX_CALENDAR_BYTES = 15 * 2**20
MAX_CALENDAR_EVENTS = 20_000
MAX_CALENDAR_SERIES = 2_000
MAX_CALENDAR_SECONDS = 120
MAX_PICTURE_PIXELS = 16_000_000
MAX_PICTURE_WORDS_LENGTH = 2_000
MAX_VALUES_FILE_BYTES = 2**20
MAX_SOUND_SECONDS = 120
MAX_SOUND_BYTES = 48 * 2**20  # That long in stereo, with 32-bit samples at 48 kHz.
MAX_ARCHIVE_BYTES = 2 * 2**30
MAX_UNPACKED_BYTES = 8 * 2**30
MAX_ARCHIVE_LINE_BYTES = 16 * 2**20
# By how the type of pydantic's error begins.
_ADVICE = {
    "missing": "fill it in",
    "string_too_short": "fill it in",
    "string_too_long": "use at most {max_length} characters",
    "string_pattern": "leave out line breaks and other special characters",
    "string_": "write it as text",
    "too_short": "give at least {min_length}",
    "too_long": "give at most {max_length}, not {actual_length}",
    "greater_than_equal": "enter a number of {ge} or more",
    "greater_than": "enter a number above {gt}",
    "less_than_equal": "enter a number of {le} or less",
    "less_than": "enter a smaller number",
    "int_": "enter a whole number",
    "float_": "enter a number",
    "bool_": "write true or false",
    "time_": "write a time of day in 24 hours, such as 18:00",
    "datetime_": "write a date, or a date and time, such as 2026-03-08T18:00",
    "date_": "write a date, such as 2026-03-08",
    "literal_error": "choose {expected}",
    "enum": "choose {expected}",
    "list_type": "write a list, in square brackets",
    "tuple_type": "write a list, in square brackets",
    "model_": "give its parts by name",
    "dict_type": "give its parts by name",
    "extra_forbidden": "nothing has that name, so check its spelling",
}


class FieldError(InputError):
    """A form shows the advice beside the field of this name."""

    def __init__(self, field: str, advice: str) -> None:
        super().__init__(cause=f"`{field}` is wrong: {advice}.", fix="Nothing was changed. Correct it and try again.")
        self.field, self.advice = field, advice


def checked_text(text: str, *, what: str, limit: int, example: str) -> str:
    """The text without control characters or space at its ends."""
    if len(text) > limit:
        raise InputError(
            cause=f"The {what} has {len(text):,} characters, and the limit is {limit:,}.",
            fix="Shorten it, or send it in parts.",
        )
    cleaned = printable(text).strip()
    if not cleaned.strip("\u200b\u200c\u200d\u2060\ufeff"):
        raise InputError(cause=f"The {what} is empty.", fix=f"Write something, such as “{example}”.")
    return cleaned


def what_is_wrong(fault: Mapping[str, Any]) -> str:
    """One of pydantic's errors, as advice to the person who typed it."""
    kind, facts = fault["type"], fault.get("ctx", {})
    if kind == "value_error":
        return str(facts["error"])
    advice = next((words for start, words in _ADVICE.items() if kind.startswith(start)), "write it in another form")
    return advice.format_map({name: _in_figures(fact) for name, fact in facts.items()})


def _in_figures(fact: object) -> object:
    return f"{fact:,.12g}" if isinstance(fact, int | float) else fact


def refuse_long_values_file(size: int) -> None:
    if size > MAX_VALUES_FILE_BYTES:
        raise InputError(
            cause=f"The file is over the limit of {MAX_VALUES_FILE_BYTES // 2**20} MiB.",
            fix="Check that it is a values file.",
        )


def refuse_long_calendar(size: int) -> None:
    if size > MAX_CALENDAR_BYTES:
        raise InputError(
            cause=f"The calendar is over the limit of {MAX_CALENDAR_BYTES // 2**20} MiB.",
            fix="Export one calendar at a time, or a shorter span of years.",
        )
