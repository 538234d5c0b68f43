"""Finds the texts among files, folders and archives."""

import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePosixPath
from typing import IO

from connectors.errors import InputError
from connectors.text import printable
from guardian.limits import MAX_IMPORT_BYTES, MAX_IMPORT_FILES, MAX_IMPORT_LINES, MAX_IMPORT_TOTAL_BYTES
from guardian.memory.diary.entry import NoDiaryError

JSON, TABLES = (".json", ".jsonl", ".ndjson"), (".csv", ".tsv")
SUFFIXES = (".md", ".markdown", ".txt", ".text", *JSON, *TABLES)
"""What is read of a folder. A file that is named by itself may have any."""
ARCHIVES = (".zip", ".tar.gz", ".tgz")

_APPS_OWN = re.compile(r"(?:^|/)(?:\.[^/]|__MACOSX/|logseq/(?:bak|version-files)/)")
_WHOLE_EXPORT = re.compile(r"outbox\.json|conversations(?:-\d+)?\.json")
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]  # Other code pages cannot be told apart in a short text.


@dataclass(frozen=True)
class Upload:
    name: str
    """With the folders that it lay in, if one of those was chosen."""
    content: IO[bytes]


@dataclass(frozen=True)
class TextFile:
    name: str
    content: bytes

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    def decoded(self) -> tuple[str, bool]:
        """The text, and whether its encoding had to be guessed."""
        from charset_normalizer import from_bytes

        found = from_bytes(self.content, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
        text = str(found) if found else "\0"
        if "\0" in text or text.startswith(("%PDF", "{\\rtf")):
            raise NoDiaryError(cause=f"{self.name} is not plain text.", fix="Save it as UTF-8 text, Markdown or CSV.")
        text = printable(re.sub(r"\r\n?", "\n", text)).replace("\ufeff", "").replace("\xa0", " ")
        # Counted before it is parsed, so that the refusal comes at once.
        if not is_json(self.name) and next(islice(re.finditer(r"\S.*", text), MAX_IMPORT_LINES, None), None):
            raise InputError(cause=f"{self.name} is over the limit of {MAX_IMPORT_LINES:,} lines.", fix="Split it.")
        return text, bool(found and found.encoding == "cp1252" and not self.content.isascii())


def is_json(name: str) -> bool:
    return name.lower().endswith(JSON)


def is_read_in_a_folder(path: str) -> bool:
    """Not pictures, nor an app's settings, backups and bin."""
    return path.lower().endswith(SUFFIXES) and not _APPS_OWN.search(path)


def text_files(uploads: Iterable[Upload]) -> list[TextFile]:
    files: list[TextFile] = []
    room = MAX_IMPORT_TOTAL_BYTES
    for upload in uploads:
        name = printable(upload.name).replace("\\", "/").strip(" /") or "notes"
        try:
            for path, content in _within(name, upload.content):
                limit = room if is_json(path) else min(room, MAX_IMPORT_BYTES)
                files.append(TextFile(path, content.read(limit + 1)))
                room -= len(files[-1].content)
                _refuse_too_much(files, room)
        except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OSError, RuntimeError) as error:
            raise InputError(cause=f"{name} cannot be unpacked: {error}.", fix="Export or download it again.") from None
    # Beside such a file lie the account's likes, settings and the like.
    exports = {each.path.parent for each in files if _WHOLE_EXPORT.fullmatch(each.path.name) and "/" in each.name}
    return [each for each in files if _WHOLE_EXPORT.fullmatch(each.path.name) or not _is_beside(each, exports)]


def _is_beside(file: TextFile, exports: set[PurePosixPath]) -> bool:
    return is_json(file.name) and file.path.parent in exports


def _within(name: str, content: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    """An archive's members are only read, never written anywhere."""
    if name.lower().endswith(".zip"):
        with zipfile.ZipFile(content) as archive:
            for path in sorted(filter(is_read_in_a_folder, archive.namelist())):
                yield f"{name}/{printable(path)}", archive.open(path)
    elif name.lower().endswith(ARCHIVES):
        with tarfile.open(fileobj=content, mode="r|gz") as older:
            for member in older:
                if member.isfile() and is_read_in_a_folder(member.name) and (file := older.extractfile(member)):
                    yield f"{name}/{printable(member.name).removeprefix('./')}", file
    elif "/" not in name or is_read_in_a_folder(name.partition("/")[2]):
        yield name, content


def _refuse_too_much(files: list[TextFile], room: int) -> None:
    last = files[-1]
    if len(last.content) > MAX_IMPORT_BYTES and not is_json(last.name):
        raise InputError(cause=f"{last.name} is over the limit of {MAX_IMPORT_BYTES // 2**20} MiB.", fix="Split it.")
    if room < 0 or len(files) > MAX_IMPORT_FILES:
        most = f"{MAX_IMPORT_FILES:,} files or {MAX_IMPORT_TOTAL_BYTES // 2**20} MiB of text"
        raise InputError(
            cause=f"That is over the limit of {most}.",
            fix="Import it in parts.",
        )
