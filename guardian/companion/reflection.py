"""The companion's reflections on the user: the mind's insights, questions of drift, and rejecting one."""

from datetime import date

from connectors.errors import InputError
from guardian.clock import Clock
from guardian.companion.drift import Drift, is_a_question_of_drift
from guardian.home import Home
from guardian.memory.stream import MemoryStream
from guardian.mind import Identity
from guardian.mind.reflection import Reflection
from guardian.store import Store
from guardian.store.lineage import ids_among, link
from policies.memories import Memory


def _tells_of_the_user(memory: Memory) -> bool:
    if memory.kind == "reflection":
        return not is_a_question_of_drift(memory)
    return memory.stands and memory.kind != "profile" and not memory.cites  # Nor the biography's sentences.


THE_USER = Identity(_tells_of_the_user)


class Reflector:
    def __init__(
        self, home: Home, store: Store, memory: MemoryStream, reflection: Reflection, drift: Drift, clock: Clock
    ) -> None:
        self._home, self._store, self._memory, self._reflection = home, store, memory, reflection
        self._clock, self._drift = clock, drift

    def of_day(self, day: date) -> list[Memory]:
        return self._store.memories.between(*self._clock.span(day), kinds=["reflection"])

    def is_due(self) -> bool:
        return self._reflection.is_due()

    def reflect(self, *, by_schedule: bool = False) -> list[Memory]:
        """All of today's reflections, with the new ones."""
        self._drift.notice()
        with self._home.lock("reflect"):
            self._reflection.reflect(eagerly=not by_schedule)
        return self.of_day(self._clock.today())

    def reject(self, memory_id: str) -> None:
        """It goes, with what was built on it. Its text stays in the log, to keep the like of it out."""
        store, rejected = self._store, self._memory.get(memory_id)
        if rejected.kind != "reflection" or not rejected.log_id:
            raise InputError(
                cause="That memory is not one of Guardian's reflections.", fix="Edit or forget it instead."
            )
        if built_on_it := ids_among(store.lineage.children(link("memory", memory_id)), "memory"):
            self._memory.forget(built_on_it)
        with store.db.transaction():
            store.rejections.add(rejected.log_id)
            store.memories.delete([memory_id])
            store.lineage.erase([link("memory", memory_id)])
            store.work.add("check_index")
