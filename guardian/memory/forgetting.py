"""Forgetting: from the record in one transaction, with all that was written from it, and then from the disk."""

from collections.abc import Iterable, Iterator, Sequence

from guardian.memory.scrubbing import Scrubber
from guardian.store import Store
from guardian.store.lineage import ids_among, link
from guardian.store.traces import Traces
from policies.memories import Memory


class Forgetter:
    def __init__(self, store: Store, scrubber: Scrubber) -> None:
        self._store, self._scrubber, self._traces = store, scrubber, Traces(store.db)

    def forget(self, memories: Sequence[Memory]) -> None:
        with self._store.db.transaction():
            roots = [link("memory", memory.id) for memory in memories]
            self.forget_all_from([*roots, *(copy for memory in memories for copy in self._erase_origin(memory))])

    def forget_all_from(self, roots: Sequence[str]) -> None:
        lineage = self._store.lineage
        with self._store.db.transaction():
            family = lineage.with_descendants(roots)
            family = lineage.with_descendants([*family, *self.log_entries_of(family)])
            self.remove(family)
            lineage.erase(family)

    def log_entries_of(self, links: Iterable[str]) -> list[str]:
        """Where the log has the text of the memories among these."""
        memories = self._store.memories.by_ids(ids_among(links, "memory"))
        log_ids = self._store.outputs.with_first_parts(each.log_id for each in memories if each.log_id)
        return [link("output", each) for each in log_ids]

    def remove(self, links: Sequence[str], edited: Sequence[str] = ()) -> None:
        """Just these memories and texts of the log. The old words of the `edited` memories leave the disk too.

        Their links stay, by which a later forgetting reaches what was written from them.
        """
        store, gone = self._store, ids_among(links, "memory")
        with store.db.transaction():
            store.outputs.blank(ids_among(links, "output"))
            store.memories.delete(gone)
            self._scrubber.after_commit([*gone, *edited])

    def _erase_origin(self, memory: Memory) -> Iterator[str]:
        """Erases the explanation or the wording of a value that it tells of, and gives links to what came of that."""
        if memory.kind in ("value", "correction"):
            parents = self._store.lineage.parents(link("memory", memory.id))
            self._traces.erase_explanations(ids_among(parents, "correction"))
            for value_id in ids_among(parents, "value"):
                yield from self._erase_wordings(value_id, memory.text)

    def _erase_wordings(self, value_id: str, told: str) -> Iterator[str]:
        """Every wording of a removed value. Of one in force, the one that was `told`, unless it is the present one."""
        store, value = self._store, link("value", value_id)
        history = store.values.history(value_id)
        wordings = {each.statement for each in history}
        if in_force := store.values.get(value_id):
            wordings &= {told} - {in_force.statement}
            since = min(each.at for each in history if each.statement == in_force.statement)
            written = store.outputs.by_ids(ids_among(store.lineage.children(value), "output") if wordings else ())
            yield from (link("output", each.id) for each in written if each.at < since)
        else:
            yield value
        for wording in wordings:
            self._traces.erase_wording(value_id, wording)
            yield from (link("memory", each) for each in store.memories.corrections_with(f"“{wording}”"))
            for output in store.outputs.quoting(wording):
                yield link("output", output.id)
                if output.purpose in ("action", "proposal"):  # The message that asked for it has its words too.
                    asked = store.memories.by_ids(ids_among(output.inputs, "memory"))
                    yield from (link("memory", each.id) for each in asked if each.kind == "chat")
