"""CSV and JSON, in which each row or object is an entry."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from connectors.errors import InputError
from connectors.text import printable
from guardian.limits import MAX_IMPORT_BYTES
from guardian.memory.diary.dating import Dater, whole_stamp
from guardian.memory.diary.entry import DiaryEntry, NoDiaryError, fault_at
from guardian.memory.diary.exports import reader_of_export

_TEXTS = (
    "title",
    "notetitle",
    "subject",
    "text",
    "entry",
    "body",
    "content",
    "note",
    "notes",
    "message",
    "description",
)
_DATES = ("at", "fulldate", "date", "createdat", "created", "timestamp", "datetime", "creationdate", "day")
_LONGEST_LABEL = 500
_MOST_TITLE_ROWS = 20
_EXAMPLE = 'Each entry is an object, such as {"text": "I moved house", "at": "2026-03-01"}'

csv.field_size_limit(MAX_IMPORT_BYTES)


def json_entries(name: str, text: str, dater: Dater) -> Iterator[DiaryEntry]:
    """An array, an object that holds one, or an object on each line."""
    places: list[tuple[str, Any]] = []
    if re.match(r"\s*\{.*\}[ \t]*\n\s*\S", text):
        for number, line in enumerate(text.split("\n"), start=1):
            places += [(f"line {number}", _parsed(name, line, number))] if line.strip() else []
    else:
        whole = _parsed(name, text, 1)
        if isinstance(whole, dict) and not _words(_fields(whole)):
            whole = next((whole[key] for key in ("entries", "orderedItems", "memories") if key in whole), [whole])
        items = whole if isinstance(whole, list) else [whole]
        places = [(f"entry {number}", item) for number, item in enumerate(items, start=1)]
    export = reader_of_export(places[0][1]) if places else None
    if not (export or any(_fields_of(item).keys() & set(_TEXTS) for _, item in places)):
        raise NoDiaryError(cause=f"{name} holds no entries that Guardian knows.", fix=f"{_EXAMPLE}.")
    for place, item in places:
        with fault_at(name, place):
            yield from export(item, dater) if export else _of_object(item, dater)


def _parsed(name: str, text: str, first_line: int) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        line, fault = getattr(error, "lineno", 1), getattr(error, "msg", "it is too deep or too long")
        raise InputError(
            cause=f"{name}, line {first_line + line - 1}: it is not JSON ({fault}). {_EXAMPLE}.",
            fix="Nothing was imported.",
        ) from None


def _of_object(item: object, dater: Dater) -> Iterator[DiaryEntry]:
    fields = _fields_of(item)
    if not fields.keys() & set(_TEXTS):
        raise ValueError(f"it has no text. {_EXAMPLE}")
    return _entry(fields, dater)


def _fields_of(item: object) -> dict[str, str]:
    return _fields(item if isinstance(item, dict) else {"text": item} if isinstance(item, str) else {})


def _fields(item: Mapping[str, object]) -> dict[str, str]:
    """By their names, however those are spelt. What is null counts as empty."""
    simple = {name: "" if value is None else value for name, value in item.items()}
    return {
        _key(name): printable(str(value)).strip()
        for name, value in simple.items()
        if not isinstance(value, list | dict)
    }


def _key(name: str) -> str:
    return re.sub(r"\(.*\)|[\W_]", "", name.lower())


def _words(fields: Mapping[str, str]) -> str:
    return "\n".join(filter(None, map(fields.get, _TEXTS)))


def _entry(fields: Mapping[str, str], dater: Dater) -> Iterator[DiaryEntry]:
    written, time = next(filter(None, map(fields.get, _DATES)), ""), fields.get("time", "")
    is_apart = not written or (":" in time and ":" not in written and whole_stamp(f"{written} {time}"))
    at = f"{written} {time}".strip() if is_apart else written
    labels = [fields.get(name) or None for name in ("speaker", "conversation", "ref")]
    if any(len(label or "") > _LONGEST_LABEL for label in labels):
        raise ValueError(f"its speaker, conversation or ref is over {_LONGEST_LABEL} characters. Shorten it")
    if text := _words(fields):
        yield DiaryEntry(text, dater.of_field(at) if at else None, (written or at or None, *labels), *labels)


def table_entries(name: str, text: str, dater: Dater) -> Iterator[DiaryEntry]:
    layouts = [(layout, mark) for mark in ",;\t|" if (layout := _layout(text, mark))]
    if not layouts:
        raise NoDiaryError(
            cause=f"{name} has no column of dates or of text that Guardian can find.",
            fix="Give it a first row such as Date,Entry.",
        )
    (start, header), mark = max(layouts, key=lambda each: len(each[0][1]))
    rows, line = csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True, strict=True), 0
    for index in range(len(text)):
        with fault_at(name, f"line {line + 1}"):
            try:
                row = next(rows, None)
            except csv.Error:
                raise ValueError("a quotation mark is not closed or not doubled. Save it again as CSV") from None
            if row is None:
                return
            if index >= start and [cell.strip() for cell in row] != header:
                yield from _entry(_cells(header, row, mark), dater)
        line = rows.line_num


def _layout(text: str, mark: str) -> tuple[int, list[str]] | None:
    """The first row of entries, and the columns' names. With no names that are known, the dates show their column."""
    rows = csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True)
    above: list[str] = []
    headed = None
    for index, row in zip(range(_MOST_TITLE_ROWS), rows, strict=False):
        cells = [cell.strip() for cell in row]
        keys = set(map(_key, cells))
        if keys & set(_DATES) and len(cells) > 1 and not any(map(whole_stamp, cells)):
            return index + 1, cells
        column = next((place for place, cell in enumerate(cells) if whole_stamp(cell)), None)
        if column is not None and sum(map(bool, cells)) > 1:
            names = above if len(above) == len(cells) else [""] * (2 if column == 0 else len(cells))
            return index, [*names[:column], "date", *names[column + 1 :]]
        headed = headed or ((index + 1, cells) if keys & set(_TEXTS) else None)
        above = cells if any(cells) else above
    return headed


def _cells(header: list[str], row: list[str], mark: str) -> dict[str, str]:
    """With no column that is named for the text, all the others are the text."""
    if any(row[len(header) :]):
        if header[-1] and len(header) > 2 and _key(header[-1]) not in _TEXTS:
            raise ValueError("it has more cells than there are columns. Put its text in quotation marks")
        row = [
            *row[: len(header) - 1],
            f"{mark} ".join(filter(None, row[len(header) - 1 :])),
        ]  # Typed with no quotation marks.
    cells = [(name, cell.strip()) for name, cell in zip(header, row, strict=False)]
    fields = _fields(dict(reversed(cells)))
    if not set(map(_key, header)) & set(_TEXTS[3:]):
        rest = [(name, cell) for name, cell in cells if cell and _key(name) not in (*_DATES, *_TEXTS, "time")]
        fields["text"] = "\n".join(f"{name}: {cell}" if name and len(header) > 2 else cell for name, cell in rest)
    return fields
