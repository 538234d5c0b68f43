"""One town's files. Each is replaced whole, so a kill leaves the one before."""

from functools import cached_property
from pathlib import Path
from typing import TypeVar

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from connectors.errors import GuardianError, UnavailableError
from guardian.home import read_text, write_private
from guardian.store import Store
from guardian.town.chronicle import Chronicle
from guardian.town.study import Progress, Study, Visit

Kept = TypeVar("Kept")
_STUDY, _PROGRESS = TypeAdapter(Study), TypeAdapter(Progress)
_CHRONICLE, _VISITS = TypeAdapter(Chronicle), TypeAdapter(list[Visit])


class TownFolder:
    def __init__(self, path: Path) -> None:
        self.id, self.path = path.name, path
        self.pause_asked = path / "pause"

    @property
    def exists(self) -> bool:
        return (self.path / "study.json").exists()

    @property
    def is_readable(self) -> bool:
        try:
            return bool(self.study() and self.progress())
        except GuardianError:
            return False

    @cached_property
    def log(self) -> Store:
        """A record of its own, of which a town uses the log and the state."""
        return Store(self.path)

    def create(self, study: Study, progress: Progress) -> None:
        self.path.mkdir(mode=0o700, exist_ok=True)
        self.save_progress(progress)
        self.save_study(study)

    def is_unfinished(self, study: Study) -> bool:
        return self.is_readable and self.study() == study and self.progress().share < 1

    def study(self) -> Study:
        return self._read("study", _STUDY)

    def save_study(self, study: Study) -> None:
        self._write("study", _STUDY, study)

    def progress(self) -> Progress:
        return self._read("progress", _PROGRESS)

    def save_progress(self, progress: Progress) -> None:
        self._write("progress", _PROGRESS, progress)

    def chronicles(self) -> list[Chronicle]:
        return [
            self._read(f"run-{number}", _CHRONICLE) if (self.path / f"run-{number}.json").exists() else beginning
            for number, beginning in enumerate(self.study().beginnings())
        ]

    def save_chronicle(self, number: int, chronicle: Chronicle) -> None:
        self._write(f"run-{number}", _CHRONICLE, chronicle)

    def visits(self) -> list[Visit]:
        return self._read("visits", _VISITS) if (self.path / "visits.json").exists() else []

    def add_visit(self, visit: Visit) -> None:
        with FileLock(self.path / "locks" / "visits.lock"):
            self._write("visits", _VISITS, [*self.visits(), visit])

    def whispers(self) -> list[tuple[str, str]]:
        return [(each.resident, each.words) for each in self.visits() if each.kind == "whisper"]

    def _read(self, name: str, shape: TypeAdapter[Kept]) -> Kept:
        try:
            return shape.validate_json(read_text(path := self.path / f"{name}.json"))
        except ValidationError:
            raise UnavailableError(
                cause=f"{path} is damaged, or a newer Guardian wrote it.",
                fix=f"Upgrade Guardian, or run `guardian town remove {self.id}`.",
            ) from None

    def _write(self, name: str, shape: TypeAdapter[Kept], kept: Kept) -> None:
        write_private(self.path / f"{name}.json", shape.dump_json(kept).decode())
