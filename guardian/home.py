"""The one folder that holds all of a user's data, and the secrets in it."""

import errno
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from connectors.errors import InputError, UnavailableError

RECORD, BACKUPS = "guardian.db", "backups"
UNFINISHED_SCRUB = "locks/scrub.unfinished"
"""An empty file, by which any command knows without opening the record that a forgetting may have been cut off."""


@dataclass(frozen=True)
class Home:
    root: Path
    demo: bool = False

    @classmethod
    def locate(cls, *, demo: bool = False) -> "Home":
        root = os.environ.get("GUARDIAN_HOME") or user_data_path("guardian", appauthor=False)
        return cls(Path(root).expanduser().absolute(), demo)

    @property
    def data(self) -> Path:
        """The demo shares the settings and the API token, and nothing else."""
        return self.root / "demo" if self.demo else self.root

    @property
    def config(self) -> Path:
        return self.root / "config.toml"

    @property
    def record(self) -> Path:
        return self.data / RECORD

    @property
    def persona(self) -> Path:
        return self.data / "persona.md"

    @property
    def backups(self) -> Path:
        return self.data / BACKUPS

    @property
    def server_address(self) -> Path:
        return self.data / "server-address"

    def running_server(self) -> str | None:
        """The address of `guardian serve`, if it is running on this folder."""
        try:
            with self.lock("serve").acquire(blocking=False):
                return None
        except Timeout:
            return read_text(self.server_address) if self.server_address.exists() else None

    def create(self) -> None:
        try:
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.data.mkdir(mode=0o700, exist_ok=True)
            tempfile.TemporaryFile(dir=self.data).close()  # The folder may be there, but read-only.
        except OSError as error:
            raise InputError(
                cause=f"Guardian cannot keep its data in {self.data}: {error.strerror}.",
                fix="Set GUARDIAN_HOME to a folder that you can write to.",
            ) from None

    def lock(self, name: str) -> FileLock:
        """Excludes other threads and processes, and is let go if its holder dies."""
        return FileLock(self.data / "locks" / f"{name}.lock")

    def check_destination(self, path: Path) -> None:
        """Before a path that the user typed is replaced."""
        with disk_explained(path):
            if path.exists() and not path.is_file():
                raise InputError(cause=f"{path} is not an ordinary file.", fix="Give the name of a file to write.")
            would_be_read = path.name.startswith((self.config.name, self.persona.name, RECORD))
            if (path.exists() or would_be_read) and path.resolve().is_relative_to(self.root.resolve()):
                raise InputError(cause=f"{path} is a part of Guardian's data folder.", fix="Choose a file elsewhere.")

    def api_token(self) -> str:
        self.create()
        path = self.root / "api-token"
        with Home(self.root).lock("token"):
            if not (path.exists() and read_text(path).strip()):
                write_private(path, secrets.token_urlsafe(32) + "\n")
            return read_text(path).strip()


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(cause=f"{path} is not UTF-8 text.", fix="Save it again with the encoding UTF-8.") from None
    except OSError as error:
        raise InputError(cause=f"{path} cannot be read: {error.strerror}.", fix="Check the path.") from None


def write_private(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """The file is readable by the user alone, and either whole or as it was."""
    with disk_explained(path):
        target = path.resolve()  # A link stays a link.
        handle, name = tempfile.mkstemp(dir=target.parent)
        try:
            with os.fdopen(handle, "wb") as file:
                yield file
                file.flush()
                os.fsync(handle)
            Path(name).replace(target)
        finally:
            Path(name).unlink(missing_ok=True)


@contextmanager
def disk_explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        kind = UnavailableError if error.errno in (errno.ENOSPC, errno.EDQUOT) else InputError
        raise kind(
            cause=f"{path} cannot be written: {error.strerror}.",
            fix="Check the path, its folder's permissions and the free disk space.",
        ) from None
