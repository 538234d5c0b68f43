"""Takes background work from the queue in small steps, and gives way when the user chats."""

import fcntl
import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Literal, get_args

from connectors.errors import GuardianError
from guardian.home import Home
from guardian.store.work import Task, WorkKind, WorkQueue

_IDLE_SECONDS = 1  # A trigger or another process can add work without waking this one.
_RETRY_SECONDS = 20
_log = logging.getLogger(__name__)

Lane = Literal["work", "picture-work", "slow-work"]
"""Each has a thread of its own, so that no verdict on words waits for a picture's host or for the language model.
A step starts only when the lanes before it have nothing to do."""
_LANES: tuple[Lane, ...] = get_args(Lane)


@dataclass(frozen=True)
class Handler:
    kind: WorkKind
    batch: int
    step: Callable[[Sequence[Task]], Sequence[Task]]
    """Does a short piece of the work, and gives the tasks that are finished."""
    due: Callable[[], bool] = lambda: False
    """Whether work that was put off should be queued again."""
    lane: Lane = "work"


class Worker:
    def __init__(self, home: Home, queue: WorkQueue, by_urgency: Sequence[Handler]) -> None:
        self._home, self._queue = home, queue
        self._handlers = {lane: [each for each in by_urgency if each.lane == lane] for lane in _LANES}
        self._failed: dict[WorkKind, tuple[float, str]] = {}
        self._waiting_users: list[None] = []
        self._woken, self._stopped = queue.changed, threading.Event()
        self._idle = threading.Event()
        self._busy: set[Lane] = set()
        self._thread = threading.Thread(target=self._run, name="guardian-worker", daemon=True)

    @property
    def problems(self) -> list[str]:
        return list(dict.fromkeys(problem for _, problem in list(self._failed.values())))

    def start(self) -> None:
        self._thread.start()
        for lane in _LANES[1:]:
            threading.Thread(target=self._run_later, args=[lane], name=f"guardian-{lane}er", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()
        self._woken.set()
        if self._thread.is_alive():
            self._thread.join(timeout=3)  # A step that is cut off stays in the queue.

    @contextmanager
    def giving_way(self) -> Iterator[None]:
        """No step starts meanwhile: on two cores, a second model slows a reply twentyfold."""
        self._waiting_users.append(None)
        try:
            with self._waiting_room() as room:
                fcntl.flock(room, fcntl.LOCK_SH)
                yield
        finally:
            self._waiting_users.pop()
            self._woken.set()

    def is_user_waiting(self) -> bool:
        """In any process on this folder: a town that a command began outlasts many chats in other terminals."""
        with self._waiting_room() as room:
            try:
                fcntl.flock(room, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False

    def _waiting_room(self) -> IO[str]:
        return (self._home.data / "locks" / "waiting.lock").open("a")

    def give_way(self) -> None:
        """For long work in another thread: returns once no user waits for a reply."""
        while self._waiting_users and not self._stopped.is_set():
            time.sleep(0.05)

    def is_wanted(self) -> bool:
        """For a step in a later lane: whether it should end early, for the user's sake or for first verdicts."""
        return bool(self._waiting_users or self._stopped.is_set() or self._queue.waiting("score", 1))

    def step(self) -> bool:
        """Whether there was anything to do. Work that fails waits a while, and other kinds go on."""
        return any(map(self._step, _LANES))

    def _step(self, lane: Lane) -> bool:
        with self._home.lock(lane):
            for handler in self._handlers[lane]:
                if handler.due():
                    self._queue.add(handler.kind)
                tasks = self._queue.waiting(handler.kind, handler.batch)
                if tasks and self._failed.get(handler.kind, (0, ""))[0] > time.monotonic():
                    continue
                try:
                    if tasks:
                        self._queue.finish(handler.step(tasks))
                    self._failed.pop(handler.kind, None)
                except Exception as error:
                    self._failed[handler.kind] = time.monotonic() + _RETRY_SECONDS, describe_failure(error)
                if tasks:
                    return True
        return False

    def _run(self) -> None:
        while not self._stopped.is_set():
            self._woken.clear()
            self._idle.clear()
            if not self._try("work"):
                self._idle.set()
                self._woken.wait(_IDLE_SECONDS)

    def _run_later(self, lane: Lane) -> None:
        earlier = _LANES[: _LANES.index(lane)]
        while not self._stopped.is_set():
            if not self._idle.wait(_IDLE_SECONDS):
                continue
            if self._busy.isdisjoint(earlier) and self._try(lane):
                self._busy.add(lane)
            else:
                self._busy.discard(lane)
                self._stopped.wait(_IDLE_SECONDS / 4)

    def _try(self, lane: Lane) -> bool:
        try:
            return not (self._waiting_users or self._stopped.is_set()) and self._step(lane)
        except (GuardianError, OSError) as error:
            _log.warning("%s", error)
            return False


def describe_failure(error: Exception) -> str:
    """Logs it too: a line for a fault that the user can mend, a traceback for a bug."""
    if isinstance(error, GuardianError):
        _log.warning("%s", error)
        return str(error)
    _log.error("Background work failed", exc_info=error)
    return f"Background work failed with {type(error).__name__}. Guardian will try again; its terminal has the details."
