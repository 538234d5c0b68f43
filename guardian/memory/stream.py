"""The user's memory stream: a mind's, which they can also edit, import into and have forgotten."""

from collections.abc import Callable, Sequence

from connectors.errors import InputError
from guardian.clock import Clock
from guardian.memory.biography import Biography
from guardian.memory.editing import Editor
from guardian.memory.forgetting import Forgetter
from guardian.memory.importing import Importer
from guardian.memory.loss import Loss
from guardian.memory.scrubbing import Scrubber
from guardian.mind.index import BATCH, MemoryIndex
from guardian.mind.stream import Stream, checked_memory
from guardian.store import Store
from guardian.worker import Handler
from policies.memories import Memory


class MemoryStream(Stream):
    def __init__(self, store: Store, index: MemoryIndex, clock: Clock) -> None:
        super().__init__(store, clock)
        scrubber = Scrubber(store)
        self._forgetter = Forgetter(store, scrubber)
        self._editor = Editor(store, self._forgetter)
        self.biography = Biography(store, self._forgetter, self._editor, clock)
        self.imports = Importer(store, clock)
        self.handlers = [
            Handler("scrub", 1, scrubber.step, lambda: scrubber.is_due(clock.now())),
            Handler("check_index", 1, index.check),
            Handler("index", BATCH, index.add),
        ]
        """Its background work, most urgent first."""

    def edit(self, memory_id: str, text: str) -> Memory:
        """Keeps its id and time, and what did not depend on the edited words."""
        text = checked_memory(text, "text")
        with self._store.db.transaction():
            old = self.get(memory_id)
            if old.kind in ("value", "correction"):
                raise InputError(
                    cause=f"This memory is the record of a {old.kind}.",
                    fix=f"Change the {old.kind} itself, or forget this memory.",
                )
            if text == old.text:
                return old
            if old == self.biography.get():
                self.biography.write(text)
            elif old in self.biography.sentences():
                self.biography.reword(old, text)
            else:
                self._editor.edit(old, text)
            return self.get(memory_id)

    def forget(self, memory_ids: Sequence[str], *, for_good: bool = True) -> int:
        """With all that was written from them. Gives the number of memories removed.

        An imported entry that is not forgotten `for_good` comes back with its file.
        """
        memories, asked = self._store.memories, set(memory_ids)
        with self._store.db.transaction():
            doomed, before = memories.by_ids(asked), memories.count()
            for unknown in asked - {each.id for each in doomed}:
                self.get(unknown)
            sentences = [each for each in self.biography.sentences() if each.id in asked]
            if for_good:
                memories.keep_out_of_imports(asked)
            self._forgetter.forget(doomed)
            self.biography.leave_out(sentences)
            return before - memories.count()

    def forget_what_came_of(self, source: str) -> None:
        """For a text that is no memory, such as a commitment's title. `source` is a link."""
        self._forgetter.forget_all_from([source])

    def way_back(self, doomed: Sequence[Memory]) -> Callable[[], None]:
        """Call it before they are forgotten. What it gives brings back the user's own words among them."""
        memories, whole = self._store.memories, self.biography.get()
        of_biography = [each for each in (whole, *self.biography.sentences()) if each and each in doomed]
        told = {each.id: memories.copy_of(each) for each in doomed if not each.log_id and each not in of_biography}

        versions = self._store.commitments.citing(told)

        def bring_back() -> None:
            for memory_id, copy in told.items():  # Under their old ids, by which the plans know them.
                memories.add(copy, memory_id)
            for version in versions:
                cited = {version.memory_id, version.changed_by} - {None}
                if len(memories.by_ids(filter(None, cited))) == len(cited):
                    self._store.commitments.rewrite(version)
            if whole and of_biography:
                self.biography.put_back(of_biography, whole.text)

        return bring_back

    def loss(self, memory_ids: Sequence[str]) -> Loss:
        """What forgetting them would take."""
        return self.loss_by(lambda: self.forget(memory_ids))

    def loss_by(self, change: Callable[[], object]) -> Loss:
        """The change is rehearsed, so it must write to nothing but the record."""
        return Loss.of(change, self._store.db)
