"""Adding to the memory stream, and reading it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from connectors.errors import NotFoundError
from guardian.clock import Clock
from guardian.limits import MAX_MEMORY_LENGTH, checked_text
from guardian.store import Store
from guardian.store.memories import NewMemory
from policies.memories import Memory, MemoryKind

_DEEPEST_TREE = 30


@dataclass(frozen=True)
class Tree:
    memory: Memory
    evidence: "list[Tree]"
    """What it cites. A memory that is cited twice has its own evidence listed the first time."""


class Stream:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store, self._clock = store, clock

    def add(self, notes: Sequence[NewMemory]) -> list[Memory]:
        """All of them or none."""
        checked = [
            replace(note, text=checked_memory(note.text, f"text of memory {number}"))
            for number, note in enumerate(notes, start=1)
        ]
        with self._store.db.transaction():
            return [self._store.memories.add(note) for note in checked]

    def get(self, memory_id: str) -> Memory:
        for memory in self._store.memories.by_ids([memory_id]):
            return memory
        raise NotFoundError(cause="No memory has that id.", fix="Find the id with `guardian memory search WORDS`.")

    def newest(
        self, limit: int, offset: int = 0, *, day: date | None = None, kind: MemoryKind | None = None
    ) -> list[Memory]:
        return self._store.memories.newest(limit, offset, span=self._clock.span(day) if day else None, kind=kind)

    def tree(self, memory_id: str) -> Tree:
        opened: set[str] = set()

        def grown(memory: Memory, depth: int) -> Tree:
            cited = () if memory.id in opened or depth == _DEEPEST_TREE else memory.cites
            opened.add(memory.id)
            return Tree(memory, [grown(each, depth + 1) for each in self._store.memories.by_ids(cited)])

        return grown(self.get(memory_id), 0)


def checked_memory(text: str, what: str) -> str:
    return checked_text(text, what=what, limit=MAX_MEMORY_LENGTH, example="I moved house")
