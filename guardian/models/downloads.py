"""Gets a model onto the disk once, and lets anyone watch the download."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

from connectors.errors import UnavailableError
from guardian.models.revisions import REVISIONS

# A repository often holds the same weights in several formats. Guardian reads safetensors, which cannot run code.
_SAFETENSORS = ("*.json", "*.txt", "*.model", "*.jinja", "*.safetensors")
_UNWANTED = ["onnx/*", "openvino/*", "runs/*"]

Stage = Literal["Downloading", "Quantising"]


@dataclass(frozen=True)
class Download:
    name: str
    done_bytes: int
    total_bytes: int
    stage: Stage = "Downloading"

    def __str__(self) -> str:
        return f"{self.stage} {self.name}: {self.done_bytes / 1e6:,.0f} of {self.total_bytes / 1e6:,.0f} MB"


class Downloads:
    def __init__(self) -> None:
        self._running: dict[str, Download] = {}
        self._one_each: dict[str, threading.Lock] = {}

    def running(self) -> list[Download]:
        return list(self._running.values())

    @contextmanager
    def track(self, name: str, stage: Stage = "Downloading") -> Iterator[Callable[[int, int], None]]:
        """Yields a function that takes the bytes done and the bytes in all."""

        def report(done: int, total: int) -> None:
            self._running[name] = Download(name, done, total, stage)

        try:
            yield report
        finally:
            self._running.pop(name, None)

    def folder_of(self, name: str, files: Sequence[str] = _SAFETENSORS) -> Path:
        """The folder of a Hugging Face model. One that is on disk is found with no network call."""
        try:
            with self._one_each.setdefault(name, threading.Lock()):
                return on_disk(name, files) or self._download(name, files)
        except Exception as error:  # The hub passes on the errors of whichever HTTP client it uses.
            raise UnavailableError(
                cause=f"The model {name} is not on this computer and could not be downloaded from Hugging Face.",
                fix="Check its name, your connection and the free disk space, then try again.",
            ) from error

    def _download(self, name: str, files: Sequence[str]) -> Path:
        from tqdm import tqdm

        total = sum(file.file_size or 0 for file in _snapshot(name, files, dry_run=True) if not file.is_cached)
        # The hub counts bytes received and bytes written apart, and either can be ahead.
        counters: list[Any] = []
        with self.track(name) as report:

            class Progress(tqdm):  # type: ignore[misc]
                def __init__(self, *args: Any, **options: Any) -> None:
                    super().__init__(*args, **options | {"disable": True})
                    if options.get("unit") == "B":
                        counters.append(self)

                def update(self, n: float | None = 1) -> None:
                    self.n += n or 0
                    report(min(max((int(each.n) for each in counters), default=0), total), total)

            report(0, total)
            return Path(_snapshot(name, files, tqdm_class=Progress))


def on_disk(name: str, files: Sequence[str] = _SAFETENSORS) -> Path | None:
    """The last of `files` must be there, since another program may have fetched the model's settings alone."""
    import huggingface_hub as hub

    if own := own_path(name):
        return own
    try:
        folder = Path(_snapshot(name, files, local_files_only=True))
    except (hub.errors.LocalEntryNotFoundError, hub.errors.HFValidationError):
        return None
    return folder if any(folder.glob(files[-1])) else None


def own_path(name: str) -> Path | None:
    with suppress(OSError, RuntimeError):  # A name need not be a path that can exist.
        if (path := Path(name).expanduser()).exists():
            return path
    return None


def _snapshot(name: str, files: Sequence[str], **options: Any) -> Any:
    """A model that the user names stays at the commit that was first fetched."""
    import huggingface_hub as hub

    fetch = partial(hub.snapshot_download, name, allow_patterns=list(files), ignore_patterns=_UNWANTED, **options)
    *preferred, last = REVISIONS.get(name, [None])
    for commit in preferred:
        with suppress(hub.errors.RevisionNotFoundError, hub.errors.LocalEntryNotFoundError, hub.errors.DryRunError):
            return fetch(revision=commit)
    return fetch(revision=last)
