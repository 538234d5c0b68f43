"""Values alone, as TOML that people can edit and share."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, TypeVar

import tomlkit
from pydantic import BaseModel, ValidationError

from connectors.errors import InputError
from guardian.app import Guardian
from guardian.feed.values import MAX_VALUES
from guardian.limits import refuse_long_values_file, what_is_wrong
from policies.revising import PARTS, says_the_same
from policies.values import SELECTING, Description, Reading, Value

Entry = TypeVar("Entry", bound=BaseModel)
_HEADER = """# Values for Guardian. Bring them in with `guardian values import FILE`.
# A value needs only its statement. The other lines say how to read it, so if you reword one, delete them.
"""
_FORM = 'Write each value as a line [[value]], and under it a line such as statement = "No politics".'
_UNSAID = {part: getattr(Reading("none"), part) for part in PARTS}


@dataclass(frozen=True)
class ImportedValues:
    added: int
    updated: int
    unchanged: int


def values_as_toml(values: Sequence[Value]) -> str:
    return _HEADER + "".join(f"\n[[value]]\n{tomlkit.dumps(_entry(value))}" for value in values)


def read_entries(text: str, shape: type[Entry]) -> list[Entry]:
    """`shape` is that of a new value in the API, so a file can say no more and no less."""
    refuse_long_values_file(len(text.encode(errors="replace")))
    if not text.strip():
        raise InputError(cause="The file is empty.", fix=_FORM)
    try:
        document = tomllib.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise InputError(cause=f"The file is not valid TOML: {error}.", fix=f"{_FORM} Use straight quotes.") from None
    entries = document.pop("value", [])
    if document or not (isinstance(entries, list) and all(isinstance(each, dict) for each in entries)):
        raise InputError(cause=f"The file has `{next(iter(document), 'value')}` where [[value]] belongs.", fix=_FORM)
    if len(entries) > MAX_VALUES:
        raise InputError(
            cause=f"The file has {len(entries)} values, and the limit is {MAX_VALUES}.", fix="Remove some."
        )
    return [_checked(each, shape, number) for number, each in enumerate(entries, start=1)]


def import_values(app: Guardian, entries: Sequence[tuple[str, Mapping[str, Any]]]) -> ImportedValues:
    """Takes statements with parts of their readings: all or none. A statement that is held is never added again."""
    drafts = [
        (draft, bool(parts))
        for number, (statement, parts) in enumerate(entries, start=1)
        for draft in _drafts(app, statement, parts, number)
    ]
    added = updated = 0
    with app.store.db.transaction():
        for draft, says_how in drafts:
            held = [value for value in app.values.all() if says_the_same(value.statement, draft.statement)]
            in_file = [each.reading for each, _ in drafts if says_the_same(each.statement, draft.statement)]
            if draft.id or any(value.reading == draft.reading for value in held):
                continue
            outdated = next((value for value in held if value.reading not in in_file), None)
            if says_how or not outdated:
                app.values.save(replace(draft, id=outdated.id) if outdated else draft)
                added, updated = added + (outdated is None), updated + (outdated is not None)
    return ImportedValues(added, updated, unchanged=len(drafts) - added - updated)


def _drafts(app: Guardian, statement: str, parts: Mapping[str, Any], number: int) -> list[Value]:
    """An entry with a whole reading means just what it says. Otherwise the sentence fills in the rest."""
    is_whole = "action" in parts and (parts["action"] == "none" or any(map(parts.get, (*SELECTING, "every_post"))))
    try:
        return app.values.drafts(statement, {**_UNSAID, **parts} if is_whole else parts)
    except InputError as error:
        raise InputError(cause=f"Nothing was imported, because of value {number}.", fix=str(error)) from None


def _checked(entry: dict[str, Any], shape: type[Entry], number: int) -> Entry:
    try:
        return shape.model_validate(entry)
    except ValidationError as error:
        fault = error.errors()[0]
        known = f" A value can have: {', '.join(shape.model_fields)}." if fault["type"] == "extra_forbidden" else ""
        raise InputError(
            cause=f"In value {number}, `{'.'.join(map(str, fault['loc']))}` is wrong: {what_is_wrong(fault)}.{known}",
            fix="Nothing was imported. Correct it and try again.",
        ) from None


def _entry(value: Value) -> dict[str, Any]:
    reading = value.reading
    parts: dict[str, Any] = {"action": reading.action} | _said(reading, Reading("none"), PARTS)
    if value.acts and reading.is_of_every_post:
        parts["every_post"] = True
    if reading.hours:
        parts["hours"] = _inline(asdict(reading.hours))
    if reading.exceptions:
        parts["exceptions"] = tomlkit.array()
        parts["exceptions"].extend(
            each if isinstance(each, str) else _inline(_said(each, Description(), asdict(each)))
            for each in reading.exceptions
        )
    return {"statement": value.statement} | ({} if reading.question else parts)


def _said(given: Description, usual: Description, parts: Iterable[str]) -> dict[str, Any]:
    return {part: getattr(given, part) for part in parts if getattr(given, part) != getattr(usual, part)}


def _inline(parts: Mapping[str, Any]) -> object:
    table = tomlkit.inline_table()
    table.update(parts)
    return table
