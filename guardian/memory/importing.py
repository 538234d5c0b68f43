"""Stores what is new in a diary. It does nothing else with the text."""

import hashlib
import io
import json
import re
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date

from connectors.errors import InputError, NotFoundError
from guardian.clock import Clock
from guardian.memory.diary import Diary, DiaryEntry, Upload, read_diary, text_files
from guardian.memory.diary.earlier import found_in_earlier
from guardian.store import Store
from guardian.store.imports import Import, Imports
from guardian.store.memories import NewMemory
from guardian.understanding.time import DateOrder
from policies.memories import IMPORTED

_BATCH = 200
_BETWEEN_BATCHES = 0.01  # SQLite keeps no queue of writers, so another gets its turn only in a gap.
_PIECE_LENGTH = 1_000
"""A longer entry is stored in pieces, since the models read only the start of a long text."""
_SENTENCE = re.compile(
    rf".{{1,{_PIECE_LENGTH}}}?(?:(?<=[.!?])(?=\s)|(?<=[。！？])|(?=\n)|\Z)|.{{1,{_PIECE_LENGTH}}}(?=\s)|.{{{_PIECE_LENGTH}}}",
    re.DOTALL,
)


@dataclass(frozen=True)
class Imported:
    added: int
    """Memories."""
    known: int
    """Entries that were there already, or were forgotten."""
    undated: int
    """Of those added, the ones that the file gives no date for. They have the time of the import."""
    first_day: date | None
    last_day: date | None
    remarks: list[str]
    ambiguous: str | None = None
    """In a preview, a date that needs `date_order`. Until that is given, the days are unknown."""
    id: str | None = None
    """By which all that it added can be removed."""


class Importer:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store, self._clock, self._imports = store, clock, Imports(store.db)

    def take(
        self,
        file_name: str,
        text: str,
        date_order: DateOrder | None = None,
        give_way: Callable[[], None] = lambda: None,
    ) -> Imported:
        upload = Upload(re.split(r"[/\\]", file_name)[-1], io.BytesIO(text.encode("utf-8-sig", errors="ignore")))
        return self.take_files([upload], date_order, give_way=give_way)

    def take_files(
        self,
        uploads: Iterable[Upload],
        date_order: DateOrder | None = None,
        *,
        preview: bool = False,
        give_way: Callable[[], None] = lambda: None,
    ) -> Imported:
        """Nothing is stored until all is read. `give_way` is called often, and may wait."""
        diary = read_diary(text_files(uploads), date_order, self._clock, give_way)
        if diary.ambiguous and not preview:
            raise InputError(
                cause="{}: “{}” can be read in two ways.".format(*diary.ambiguous),
                fix="Say whether the day, the month or the year comes first. "
                "`guardian memory import` takes --date-order day-first, month-first or year-first. "
                "Nothing was imported.",
            )
        new, known, undated = self._new_in(diary, give_way)
        days = [self._clock.local(each.at).date() for entries in diary.entries.values() for each in entries if each.at]
        first, last = (min(days), max(days)) if days and not diary.ambiguous else (None, None)
        found = Imported(len(new), known, undated, first, last, diary.remarks, diary.ambiguous and diary.ambiguous[1])
        return found if preview else replace(found, id=self._store_all(new, give_way))

    def all(self) -> list[Import]:
        return self._imports.all()

    def memories_of(self, import_id: str) -> list[str]:
        if found := self._imports.memories_of(import_id):
            return found
        raise NotFoundError(cause="No import has that id.", fix="Find the id with `guardian memory imports`.")

    def _new_in(self, diary: Diary, give_way: Callable[[], None]) -> tuple[list[NewMemory], int, int]:
        """With the number of entries that are known, and of new memories that have no date."""
        new, known, undated, now = list[NewMemory](), 0, 0, self._clock.now()
        seen, earlier = _Seen(self._store), self._imports.of_earlier_formats()
        for file, entries in diary.entries.items():
            fresh = []
            for entry in entries:
                give_way()
                fresh += [(entry, pieces)] if (pieces := list(seen.new_pieces(entry))) else []
            unmatched = [text for each, text in earlier.get(file.path.name, {}).items() if each not in seen.stored]
            misread = found_in_earlier([entry for entry, _ in fresh], unmatched)
            known += len(entries) - len(fresh) + len(misread)
            for entry, pieces in (each for place, each in enumerate(fresh) if place not in misread):
                labels, source = (entry.speaker, entry.conversation, entry.ref), IMPORTED + file.name
                new += [
                    NewMemory("note", text, entry.at or now, *labels, source=source, fingerprint=each)
                    for text, each in pieces
                ]
                undated += 0 if entry.at else len(pieces)
        return new, known, undated

    def _store_all(self, new: list[NewMemory], give_way: Callable[[], None]) -> str | None:
        """In short transactions, so that a chat message can be saved meanwhile. Gives the first memory's id."""
        memories, number, ids = self._store.memories, 0, list[str]()
        for start in range(0, len(new), _BATCH):
            time.sleep(_BETWEEN_BATCHES if start else 0)
            give_way()
            with self._store.db.transaction():
                batch, number = new[start : start + _BATCH], number or memories.last_id() + 1
                meanwhile = memories.known_fingerprints(each.fingerprint or "" for each in batch)
                ids += [
                    memories.add(replace(each, import_id=number)).id
                    for each in batch
                    if each.fingerprint not in meanwhile
                ]
        return ids[0] if ids else None


class _Seen:
    """A fingerprint covers an entry up to the end of a sentence, so of one that has grown, only the rest is new."""

    def __init__(self, store: Store) -> None:
        self._memories = store.memories
        self._whole: set[str] = set()
        self.stored: set[str] = set()
        """Those met so far that the record has."""

    def new_pieces(self, entry: DiaryEntry) -> Iterator[tuple[str, str]]:
        sentences = _SENTENCE.findall(entry.text)
        prints = _fingerprints(entry, sentences)
        # Format 2 took them with the marks of Markdown.
        of_marks = _fingerprints(entry, _SENTENCE.findall(entry.marked_up)) if entry.marked_up else prints
        stored = self._memories.known_fingerprints({*prints, *of_marks})
        self.stored |= stored
        is_known = prints[-1] in self._whole or of_marks[-1] in stored
        # An entry that still stands by itself has not grown into this one, which merely starts alike.
        stored -= self._whole
        self._whole.add(prints[-1])
        start = max((index + 1 for index, each in enumerate(prints) if each in stored), default=0)
        piece = ""
        for index in range(len(sentences) if is_known else start, len(sentences)):
            piece += sentences[index]
            if index + 1 == len(sentences) or len(piece) + len(sentences[index + 1]) > _PIECE_LENGTH:
                if piece.strip():
                    yield piece.strip(), prints[index]
                piece = ""


def _fingerprints(entry: DiaryEntry, sentences: list[str]) -> list[str]:
    digest, found = hashlib.sha256(json.dumps(entry.identity).encode()), []
    for sentence in sentences:
        digest.update("".join(sentence.split()).encode())  # However its lines are wrapped.
        found.append(digest.hexdigest())
    return found
