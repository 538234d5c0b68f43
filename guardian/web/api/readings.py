"""The parts of a reading, as people type them."""

import re
from datetime import datetime
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, Tag, model_validator

from guardian.web.api.shapes import Body, ShortText
from policies.languages import language_code
from policies.shorthand import parts_in
from policies.values import (
    MAX_EXCEPTIONS,
    MAX_LISTED,
    WEEKDAYS,
    Description,
    Form,
    Hours,
    Strength,
    ValueAction,
    ValueKind,
    Weekday,
)


def _handle(typed: str) -> str:
    handle = typed.lstrip("@").lower()
    if not re.fullmatch(r"(?:[\w.-]+|\*(?=@))(?:@[\w.:-]+)?", handle):
        raise ValueError("write a handle, such as @ana@example.social, or a server, such as example.social")
    return f"*@{handle}" if "." in handle and "@" not in handle else handle


def _site(typed: str) -> str:
    if found := re.fullmatch(r"(?:https?://)?(?:www\.)?([\w.-]+)(?:/\S*)?", typed.lower()):
        return found[1]
    raise ValueError("write a site's address, such as example.com")


def _language(typed: str) -> str:
    if code := language_code(typed):
        return code
    raise ValueError("write a language's name in English, or its code, such as German or de")


def _hours(typed: object) -> object:
    """As two fields, or as one text."""
    if not isinstance(typed, str):
        return typed
    ends = [each.strip().zfill(len("09:00")) for each in re.split("[-–]| to ", typed)]
    if typed.strip() and len(ends) != len(("start", "end")):
        raise ValueError("write a start and an end, such as 18:00-06:00")
    return {"start": ends[0], "end": ends[1]} if typed.strip() else None


def _weekday(typed: object) -> object:
    return typed.strip()[:3].lower() if isinstance(typed, str) else typed


_Words = Annotated[ShortText, AfterValidator(str.strip)]
_Entry = Annotated[_Words, Field(min_length=1)]
_FEW = Field(max_length=MAX_LISTED)
_Handles = Annotated[tuple[Annotated[_Entry, AfterValidator(_handle)], ...], _FEW]


class _Posts(Body):
    subject: _Words = ""
    kind: ValueKind = "subject"
    words: Annotated[tuple[_Entry, ...], _FEW] = ()
    forms: Annotated[tuple[Form, ...], _FEW] = ()
    all_forms: bool = False
    sites: Annotated[tuple[Annotated[_Entry, AfterValidator(_site)], ...], _FEW] = ()
    languages: Annotated[tuple[Annotated[_Entry, AfterValidator(_language)], ...], _FEW] = ()
    people: _Handles = ()
    boosters: _Handles = ()


class _Excepted(_Posts):
    @model_validator(mode="after")
    def _names_some(self) -> "_Excepted":
        if Description(**dict(self)).is_of_every_post:
            raise ValueError("say which posts the exception is for")
        return self


_Exception = Annotated[
    Annotated[_Entry, Tag("text")] | Annotated[_Excepted, Tag("parts")],
    Discriminator(lambda typed: "parts" if isinstance(typed, dict | _Excepted) else "text"),
    BeforeValidator(lambda typed: (parts_in(typed) if isinstance(typed, str) else None) or typed),
]


class ValueChange(_Posts):
    """A new sentence is read afresh. The other fields then overrule the reading, each only if it is given."""

    statement: str | None = None
    action: ValueAction = "none"
    every_post: bool = False
    """It covers every post, but for its exceptions."""
    strength: Strength = "normal"
    exceptions: Annotated[tuple[_Exception, ...], Field(max_length=MAX_EXCEPTIONS)] = ()
    share: Annotated[float, Field(gt=0, le=1)] = 1.0
    weekdays: Annotated[
        tuple[Annotated[Weekday, BeforeValidator(_weekday)], ...],
        AfterValidator(lambda days: tuple(day for day in WEEKDAYS if day in days)),
    ] = ()
    hours: Annotated[Hours | None, BeforeValidator(_hours)] = None
    outside: bool = False
    since: datetime | None = None
    until: datetime | None = None
    """With no offset, these are in the user's time zone."""
    strict: bool = False
    examples: tuple[str, ...] = ()
    """Ignored, so that a reading can be sent back as it came. Following or muting a story sets them."""

    @property
    def of_reading(self) -> dict[str, Any]:
        parts = {name: getattr(self, name) for name in self.model_fields_set - {"statement", "value_id", "examples"}}
        exceptions = tuple(each if isinstance(each, str) else Description(**dict(each)) for each in self.exceptions)
        return parts | ({"exceptions": exceptions} if "exceptions" in parts else {})
