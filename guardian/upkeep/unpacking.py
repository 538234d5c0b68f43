"""Reads an archive into a record of its own, trusting nothing in it. No name in it is ever used as a path or as SQL."""

import base64
import hashlib
import io
import json
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from connectors.errors import InputError, NotReadyError, UnavailableError
from connectors.html import clean_html
from guardian.home import RECORD
from guardian.limits import MAX_ARCHIVE_BYTES, MAX_ARCHIVE_LINE_BYTES, MAX_UNPACKED_BYTES
from guardian.store import Store
from guardian.store.database import current_format, migrations_between
from guardian.upkeep.archive import CONFIG, MANIFEST, PERSONA, Manifest, member_for
from guardian.upkeep.tables import opened, quoted, tables_of, without_triggers

_TYPES: dict[str, tuple[type, ...]] = {"TEXT": (str,), "INTEGER": (int,), "REAL": (int, float), "BLOB": (bytes,)}
_DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError),
    *(ValueError, LookupError, TypeError, AttributeError, OverflowError, sqlite3.Error),
)
_COPIES_ON_DISK = 4  # The staged record, the real one and its write-ahead log, with their indexes.
_AT_ONCE = 1000


class BadArchiveError(InputError):
    def __init__(self, why: str) -> None:
        super().__init__(
            cause=f"That is not a whole Guardian archive: {why}. Nothing was changed.",
            fix="Use the zip file just as Guardian exported it, or export again.",
        )


def unpack(file: IO[bytes], folder: Path) -> tuple[Store, dict[str, bytes]]:
    """The record, in `folder` and in today's format, and the user's own files by name."""
    if file.seek(0, io.SEEK_END) > MAX_ARCHIVE_BYTES:
        raise _too_large("The archive is", MAX_ARCHIVE_BYTES)
    with _damage_means("it is not a zip file, or it was cut short"):
        archive = ZipFile(file)
    with archive:
        manifest = _manifest_of(archive)
        _check_size(archive, folder)
        with opened(folder / RECORD) as record:
            record.executescript(f"BEGIN; {migrations_between(0, manifest.format)}")
            _fill(record, archive, manifest)
            record.execute("COMMIT")
        files = {name: _whole(archive, name, manifest) for name in (CONFIG, PERSONA) if name in manifest.sha256}
    with _damage_means("some of its rows cannot be read"):
        store = Store(folder)
        _read_through(store)
    return store, files


def _manifest_of(archive: ZipFile) -> Manifest:
    with _damage_means(f"its {MANIFEST} is missing or wrong"):
        with _member(archive, MANIFEST) as member:
            stated = json.loads(member.read(MAX_ARCHIVE_LINE_BYTES))
        if stated["archive"] == "guardian" and stated["format"] > current_format():
            raise NotReadyError(
                cause="The archive was written by a newer Guardian. Nothing was changed.", fix="Upgrade Guardian."
            )
        return Manifest.model_validate(stated)


def _check_size(archive: ZipFile, folder: Path) -> None:
    """zipfile gives no more of a file than the size that the archive states."""
    size = sum(member.file_size for member in archive.infolist())
    if size > MAX_UNPACKED_BYTES:
        raise _too_large("Unpacked, the archive is", MAX_UNPACKED_BYTES)
    if _COPIES_ON_DISK * size > shutil.disk_usage(folder).free:
        raise UnavailableError(
            cause=f"Restoring this archive needs {_COPIES_ON_DISK * size / 1e6:,.0f} MB, more than is free.",
            fix="Free some disk space.",
        )


def _fill(record: sqlite3.Connection, archive: ZipFile, manifest: Manifest) -> None:
    tables = tables_of(record)
    if tables.keys() != manifest.rows.keys():
        raise BadArchiveError(f"its tables are not those of format {manifest.format}")
    with without_triggers(record):
        for table, columns in tables.items():
            record.execute(f"DELETE FROM {quoted(table)}")
            insert = f"INSERT INTO {quoted(table)} ({quoted(*columns)}) VALUES ({', '.join('?' * len(columns))})"
            with _damage_means(f"{member_for(table)} is missing or damaged"):
                rows = (_row(line, columns) for line in _lines(archive, member_for(table), manifest))
                if record.executemany(insert, rows).rowcount != manifest.rows[table]:
                    raise ValueError
    if record.execute("PRAGMA foreign_key_check").fetchone():
        raise BadArchiveError("some rows refer to others that are missing")


def _row(line: bytes, columns: dict[str, str]) -> list[Any]:
    given = json.loads(line)
    cells = [base64.b64decode(cell["base64"]) if isinstance(cell := given[name], dict) else cell for name in columns]
    # SQLite would take any type in any column.
    if len(given) > len(columns) or not all(
        cell is None or isinstance(cell, _TYPES.get(kind, object))
        for cell, kind in zip(cells, columns.values(), strict=True)
    ):
        raise ValueError
    return cells


def _lines(archive: ZipFile, name: str, manifest: Manifest) -> Iterator[bytes]:
    digest = hashlib.sha256()
    with _member(archive, name) as member:
        while line := member.readline(MAX_ARCHIVE_LINE_BYTES + 1):
            if len(line) > MAX_ARCHIVE_LINE_BYTES:
                raise _too_large(f"A line of {name} is", MAX_ARCHIVE_LINE_BYTES)
            digest.update(line)
            yield line
    if digest.hexdigest() != manifest.sha256[name]:
        raise BadArchiveError(f"{name} has been changed")


def _whole(archive: ZipFile, name: str, manifest: Manifest) -> bytes:
    with _damage_means(f"{name} is missing or damaged"):
        if archive.getinfo(name).file_size > MAX_ARCHIVE_LINE_BYTES:
            raise _too_large(f"{name} is", MAX_ARCHIVE_LINE_BYTES)
        return b"".join(_lines(archive, name, manifest))


def _member(archive: ZipFile, name: str) -> IO[bytes]:
    # zipfile would unpack the other methods without a bound.
    if archive.getinfo(name).compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise BadArchiveError("it is compressed by another method than deflate")
    return archive.open(name)


def _read_through(store: Store) -> None:
    """What would fail on a page fails here instead. Markup is cleaned again, because pages show it as it is stored."""
    store.values.all()
    store.sources.all()
    for table, read in (
        ("memories", store.memories.by_ids),
        ("corrections", store.corrections.by_ids),
        ("posts", store.posts.by_ids),
    ):
        ids = [str(row[0]) for row in store.db.rows(f"SELECT id FROM {table}")]
        for start in range(0, len(ids), _AT_ONCE):
            read(ids[start : start + _AT_ONCE])
    store.outputs.newest(_AT_ONCE)
    with opened(store.db.path) as record:
        record.create_function("cleaned", 1, _cleaned_post)
        record.execute("UPDATE posts SET post = cleaned(post) WHERE cleaned(post) != post")


def _cleaned_post(stored: str) -> str:
    def clean(part: dict[str, Any]) -> dict[str, Any]:
        safe = {"html": clean_html(part["html"])} if "html" in part else {}
        return part | safe | ({} if part.get("url", "http:").lower().startswith(("http:", "https:")) else {"url": ""})

    cleaned = json.loads(stored, object_hook=clean)
    return stored if cleaned == json.loads(stored) else json.dumps(cleaned)


@contextmanager
def _damage_means(why: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise
        raise BadArchiveError(why) from None


def _too_large(what: str, limit: int) -> InputError:
    return InputError(
        cause=f"{what} over the limit of {limit // 2**20:,} MiB. Nothing was changed.",
        fix="Check the file. If it is your own, lower feed.keep_days and export again.",
    )
