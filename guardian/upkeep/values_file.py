"""Values alone, as TOML that people can edit and share."""

import tomllib
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, TypeVar

import tomlkit
from pydantic import BaseModel, ValidationError

from connectors.errors import InputError
from guardian.app import Guardian
from guardian.feed.values import MAX_VALUES
from guardian.limits import refuse_long_values_file, what_is_wrong
from policies.values import Reading, Value

Entry = TypeVar("Entry", bound=BaseModel)
_HEADER = """# Values for Guardian. Bring them in with `guardian values import FILE`.
# A value needs only its statement. The other lines say how to read it, so if you reword one, delete them.
"""
_FORM = 'Write each value as a line [[value]], and under it a line such as statement = "No politics".'
_UNSAID = {name: usual for name, usual in asdict(Reading("none")).items() if name not in ("question", "choices")}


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
    drafts = [(_draft(app, *entry, number), bool(entry[1])) for number, entry in enumerate(entries, start=1)]
    added = updated = 0
    with app.store.db.transaction():
        in_file = {(_key(draft), draft.reading) for draft, _ in drafts}
        for draft, says_how in drafts:
            held = [value for value in app.values.all() if _key(value) == _key(draft)]
            if held and (not says_how or any(value.reading == draft.reading for value in held)):
                continue
            outdated = next((value for value in held if (_key(value), value.reading) not in in_file), None)
            app.values.save(replace(draft, id=outdated.id) if outdated else draft)
            added, updated = added + (outdated is None), updated + (outdated is not None)
    return ImportedValues(added, updated, unchanged=len(drafts) - added - updated)


def _draft(app: Guardian, statement: str, parts: Mapping[str, Any], number: int) -> Value:
    """An entry with a whole reading means just what it says. Otherwise the sentence fills in the rest."""
    is_whole = "action" in parts and (parts["action"] == "none" or "subject" in parts or "people" in parts)
    try:
        return app.values.draft(statement, {**_UNSAID, **parts} if is_whole else parts)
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
    parts = {name: getattr(reading, name) for name, usual in _UNSAID.items() if getattr(reading, name) != usual}
    if reading.hours:
        parts["hours"] = tomlkit.inline_table()
        parts["hours"].update(asdict(reading.hours))
    return {"statement": value.statement} | ({} if reading.question else {"action": reading.action} | parts)


def _key(value: Value) -> str:
    return " ".join(unicodedata.normalize("NFC", value.statement).casefold().split())
