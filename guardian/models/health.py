"""What is wrong with the language model, for as long as it is wrong."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Literal

from connectors.errors import GuardianError, UnavailableError

ModelStep = Literal["prepare", "reply"]
_WAITED_FOR_SECONDS = 0.3
_REST = 10  # Times as long as the last look took, so a model that is slow to fail takes little of the computer.


@dataclass(frozen=True)
class _Fault:
    told: str
    retry: Callable[[], None]


class Health:
    def __init__(self) -> None:
        self._faults: dict[ModelStep, _Fault] = {}
        self._looking = threading.Lock()
        self._next_look = 0.0

    @contextmanager
    def watching(self, step: ModelStep, retry: Callable[[], None]) -> Iterator[None]:
        """Ollama can list a model that fails every reply, so each step clears only its own fault."""
        try:
            yield
        except UnavailableError as error:
            self._faults[step] = _Fault(str(error), retry)
            raise
        except GeneratorExit:  # The reader has had enough, so the model works.
            self._faults.pop(step, None)
            raise
        self._faults.pop(step, None)

    def problem(self) -> str | None:
        """Tries what failed again first. A slow try goes on in the background, and shows at a later call."""
        if (fault := self._first()) and time.monotonic() >= self._next_look and self._looking.acquire(blocking=False):
            looking = threading.Thread(target=self._look, args=[fault], name="guardian-model-health", daemon=True)
            looking.start()
            looking.join(_WAITED_FOR_SECONDS)
        return fault.told if (fault := self._first()) else None

    def _first(self) -> _Fault | None:
        return self._faults.get("prepare") or self._faults.get("reply")

    def _look(self, fault: _Fault) -> None:
        began = time.monotonic()
        try:
            with suppress(GuardianError):
                fault.retry()
                if other := self._first():
                    other.retry()
        finally:
            took = time.monotonic() - began
            self._next_look = time.monotonic() + (took * _REST if took > _WAITED_FOR_SECONDS else 0)
            self._looking.release()
