"""An entry of a diary, and the faults of a file that should hold some."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from connectors.errors import GuardianError, InputError


@dataclass(frozen=True)
class DiaryEntry:
    text: str
    at: datetime | None
    identity: tuple[str | None, ...]
    """With the text, what tells it from every other entry, in any version of the file."""
    speaker: str | None = None
    conversation: str | None = None
    ref: str | None = None
    marked_up: str | None = None
    """The text as the file has it, if that is Markdown."""


class NoDiaryError(InputError):
    """Among other files, such a one is passed over."""


@contextmanager
def fault_at(name: str, place: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, GuardianError) as error:
        raise InputError(cause=f"{name}, {place}: {str(error).rstrip('.')}.", fix="Nothing was imported.") from None
