"""The one folder that holds all of a user's data, and the secrets in it."""

import os
import secrets
import tempfile
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from connectors.errors import InputError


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
    """Readable by the user alone, and either whole or not there."""
    target = path.resolve()  # A link stays a link.
    try:
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=target.parent, delete=False) as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        Path(file.name).replace(target)
    except OSError as error:
        raise InputError(
            cause=f"{path} cannot be written: {error.strerror}.", fix="Check its folder's permissions and free space."
        ) from None
