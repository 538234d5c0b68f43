"""Reads the files of one import, each by its format, with one order of day and month where they show it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from connectors.errors import InputError
from guardian.clock import Clock
from guardian.limits import MAX_IMPORT_ENTRIES
from guardian.memory.diary.dating import Dater
from guardian.memory.diary.entry import DiaryEntry, NoDiaryError
from guardian.memory.diary.files import TABLES, TextFile, is_json
from guardian.memory.diary.notes import Notes
from guardian.memory.diary.records import json_entries, table_entries
from guardian.understanding.time import DateOrder
from policies.words import listed

_NAMED_AT_MOST = 5


@dataclass
class Diary:
    entries: dict[TextFile, list[DiaryEntry]] = field(default_factory=dict)
    ambiguous: tuple[str, str] | None = None
    """A file and a date in it that can be read in two ways."""
    remarks: list[str] = field(default_factory=list)
    """What was passed over or assumed."""


def read_diary(files: list[TextFile], order: DateOrder | None, clock: Clock, give_way: Callable[[], None]) -> Diary:
    diary, daters, total = Diary(), dict[TextFile, Dater](), 0
    refused: dict[str, NoDiaryError] = {}
    guessed: list[str] = []

    def read(file: TextFile, order: DateOrder | None) -> None:
        nonlocal total
        text, is_a_guess = file.decoded()
        total -= len(diary.entries.get(file, ()))
        daters[file], diary.entries[file] = Dater(order, clock), []
        for entry in _entries(file, text, daters[file]) if text.strip() else ():
            give_way()
            diary.entries[file].append(entry)
            if (total := total + 1) > MAX_IMPORT_ENTRIES:
                raise InputError(
                    cause=f"That is over the limit of {MAX_IMPORT_ENTRIES:,} entries.", fix="Import it in parts."
                )
        guessed.extend([file.name] if is_a_guess else [])

    for file in files:
        try:
            read(file, order)
        except NoDiaryError as error:
            refused[file.name] = error
    shown_by_all = {each for dater in daters.values() for each in dater.orders_shown}
    for file, dater in list(daters.items()):
        shown = dater.orders_shown or shown_by_all
        if dater.ambiguous and len(shown) != 1:
            diary.ambiguous = diary.ambiguous or (file.name, dater.ambiguous)
        elif dater.ambiguous and shown == {"month-first"}:
            read(file, "month-first")
    if not total:
        nothing = f"{files[0].name} has no text" if len(files) == 1 else "There is no text, Markdown, CSV or JSON"
        raise next(iter(refused.values()), InputError(cause=f"{nothing} to import.", fix="Check what you chose."))
    if refused:
        diary.remarks.append(f"Passed over, as no diary: {_some(list(refused))}.")
    if guessed:
        diary.remarks.append(
            f"Not UTF-8, and read as Western European: {_some(guessed)}. If that is wrong, save as UTF-8."
        )
    if yearless := next(filter(None, (dater.yearless for dater in daters.values())), None):
        diary.remarks.append(
            f"Nothing shows the year of “{yearless}”, so it is the latest. A heading or a name can show it."
        )
    return diary


def _entries(file: TextFile, text: str, dater: Dater) -> Iterator[DiaryEntry]:
    if is_json(file.name) or re.match(r'\s*(?:\[\s*)?\{\s*"', text):
        return json_entries(file.name, text, dater)
    if file.name.lower().endswith(TABLES) or re.match(r'(?i)"?date"?\t"?\w+"?(?:\t.*)?\n', text):  # Excel's .txt too.
        return table_entries(file.name, text, dater)
    return Notes(file.path, text, dater).entries()


def _some(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    more = len(names) - _NAMED_AT_MOST
    return listed(names[:_NAMED_AT_MOST] + [f"{more:,} more"] * (more > 0))
