"""The JSON of Day One, ChatGPT and Mastodon. Of each, only the user's own words are read."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field, ValidationError

from connectors.html import clean_html, html_to_text
from connectors.text import printable
from guardian.memory.diary.dating import Dater
from guardian.memory.diary.entry import DiaryEntry
from guardian.memory.diary.markup import plain_document

Shape = TypeVar("Shape", bound=BaseModel)
ExportReader = Callable[[object, Dater], Iterator[DiaryEntry]]


class _DayOneEntry(BaseModel):
    written: str = Field(alias="creationDate")
    zone: str | None = Field(None, alias="timeZone")
    text: str | None = None


class _Message(BaseModel):
    author: dict[str, Any]
    content: dict[str, Any]
    create_time: float | None = None
    metadata: dict[str, Any] | None = None


class _Node(BaseModel):
    message: _Message | None = None
    parent: str | None = None


class _Conversation(BaseModel):
    create_time: float
    mapping: dict[str, _Node]
    current_node: str | None = None


class _Attachment(BaseModel):
    name: str | None = None


class _Status(BaseModel):
    id: str
    published: str
    summary: str | None = None
    content: str | None = None
    attachment: list[_Attachment] = []


class _Activity(BaseModel):
    type: str
    object: Any = None


def reader_of_export(first: object) -> ExportReader | None:
    """By the first item of the file's list."""
    keys = first.keys() if isinstance(first, dict) else set()
    if {"type", "actor", "object"} <= keys:
        return _mastodon
    return _chatgpt if "mapping" in keys else _day_one if "creationDate" in keys else None


def _day_one(item: object, dater: Dater) -> Iterator[DiaryEntry]:
    """It keeps the time on the clock where it was written, and so the day that Day One shows."""
    entry = _read(_DayOneEntry, item)
    at = dater.of_field(entry.written)
    with suppress(KeyError, ValueError, OSError):  # A zone that is not known.
        there: datetime = at.astimezone(ZoneInfo(entry.zone or ""))
        at = dater.of_field(there.replace(tzinfo=None).isoformat())
    if text := plain_document(printable(entry.text or "")).strip():
        yield DiaryEntry(text, at, (entry.written,), conversation=f"Day One {entry.written}")


def _chatgpt(item: object, dater: Dater) -> Iterator[DiaryEntry]:
    """The branch that the conversation ended on. The replies are a model's, and Guardian could not mark them so."""
    talk = _read(_Conversation, item)
    branch: list[_Node] = [] if talk.current_node else [*reversed(talk.mapping.values())]
    unseen, key = dict(talk.mapping), talk.current_node
    while node := unseen.pop(key or "", None):
        branch.append(node)
        key = node.parent
    for message in (node.message for node in reversed(branch) if node.message):
        is_hidden = (message.metadata or {}).get("is_visually_hidden_from_conversation")
        parts = message.content.get("parts") if message.author.get("role") == "user" and not is_hidden else None
        said = (
            [part.get("text") if isinstance(part, dict) else part for part in parts] if isinstance(parts, list) else []
        )
        if text := printable("\n".join(each for each in said if isinstance(each, str))).strip():
            written = str(int(message.create_time or talk.create_time))
            conversation = f"ChatGPT {int(talk.create_time)}"
            yield DiaryEntry(text, dater.of_field(written), (written,), conversation=conversation)


def _mastodon(item: object, dater: Dater) -> Iterator[DiaryEntry]:
    """A boost is someone else's post."""
    activity = _read(_Activity, item)
    if activity.type == "Create":
        status = _read(_Status, activity.object)
        body = html_to_text(clean_html(status.content or ""))
        pieces = [status.summary, body, *(each.name for each in status.attachment)]
        if text := printable("\n".join(filter(None, pieces))).strip():
            yield DiaryEntry(text, dater.of_field(status.published), (status.id,), ref=printable(status.id))


def _read(shape: type[Shape], item: object) -> Shape:
    try:
        return shape.model_validate(item)
    except ValidationError as error:
        fault = error.errors()[0]
        field = ".".join(map(str, fault["loc"])) or "the entry"
        raise ValueError(f"{field} is not as its app writes it ({fault['msg']}). Export it again") from None
