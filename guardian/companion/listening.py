"""Understands each message and note of the user's once, and keeps the commitments and facts in it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, time
from functools import lru_cache

from guardian.clock import Clock
from guardian.companion.commitments.book import Commitments, new_uid
from guardian.companion.commitments.keeper import Keeper
from guardian.companion.commitments.notebook import Notebook
from guardian.companion.commitments.orders import Orders
from guardian.companion.facts import Facts
from guardian.models.prompting import clipped
from guardian.models.types import Embedder
from guardian.store import Store
from guardian.store.work import Task
from guardian.understanding.messages import read_message
from policies.commitments import MAX_TITLE_LENGTH, Commitment, Timing
from policies.meaning import Act, Clause
from policies.memories import Memory
from policies.words import sentences_of

BATCH = 8
_AT_ONCE = 24
"""So many notes are understood before their request is answered. More wait for the worker."""


class Listener:
    def __init__(
        self, store: Store, book: Commitments, keeper: Keeper, facts: Facts, embedder: Embedder, clock: Clock
    ) -> None:
        self._store, self._book, self._keeper, self._facts = store, book, keeper, facts
        self._embedder, self._clock, self.orders = embedder, clock, Orders(embedder, clock)
        self.acts_in = lru_cache(maxsize=256)(self._acts_in)

    def read(self, said: Memory) -> list[Clause]:
        saved = self._store.meanings.of(said.id)
        return read_message(said.text, self._embedder) if saved is None else saved

    @contextmanager
    def keeping(self, said: Memory, clauses: Sequence[Clause], spoken_of: Sequence[str]) -> Iterator[Notebook]:
        """Stores the meaning, and all that is done inside, or none. What was made of these words before gives way."""
        store = self._store
        with store.db.transaction():
            cited = store.commitments.citing([said.id])
            store.facts.delete(each.id for each in store.facts.told_in([said.id]))
            store.memories.revive(said.id)
            store.commitments.delete(cited)
            store.meanings.save(said, clauses)
            yield (notebook := Notebook(store, said, list(spoken_of)))
            self._as_they_were_known(cited, notebook)

    def catch_up(self, tasks: Sequence[Task]) -> Sequence[Task]:
        """For notes, edits, and what an earlier format stored. Nobody can be asked, so what is unsure is left."""
        for said in self._store.memories.by_ids(str(task.subject) for task in tasks):
            if not said.is_users_own or said.is_imported or self._store.meanings.of(said.id) is not None:
                continue
            # A longer biography has a note for each sentence.
            is_in_parts = said.kind == "profile" and len(sentences_of(said.text)) > 1
            clauses = [] if is_in_parts else self.read(said)
            with self._store.db.transaction():
                is_as_read = [each.text for each in self._store.memories.by_ids([said.id])] == [said.text]
                if is_as_read and self._store.meanings.of(said.id) is None:
                    self._keep(said, clauses)
        return tasks

    def catch_up_now(self, but: str = "") -> None:
        waiting = [each for each in self._store.work.waiting("understand", _AT_ONCE + 1) if str(each.subject) != but]
        if len(waiting) <= _AT_ONCE:
            self._store.work.finish(self.catch_up(waiting))

    def _keep(self, said: Memory, clauses: Sequence[Clause]) -> None:
        before = self._store.memories.turn_before(said)
        spoken_of = [each.uid for each in self._store.commitments.citing([before])] if before else []
        with self.keeping(said, clauses, spoken_of) as notebook:
            told = list(clauses)
            for order in self.orders.of(said, clauses):
                noted = len(notebook.lines)
                self._keeper.carry_out(order, notebook)
                if order.is_told_as_a_fact and len(notebook.lines) > noted:
                    told = [each for each in told if each is not clauses[order.place]]
            self._facts.learn(said, told)
        for day, start, end in self._store.commitments.take_edited_blocks(said.id):
            self._as_edited(said, date.fromisoformat(day), start, end)

    def _as_they_were_known(self, cited: Sequence[Commitment], notebook: Notebook) -> None:
        """After an edit of its words a commitment keeps its uid, and the changes that were made to it since."""
        rows, said = self._store.commitments, notebook.said
        own = [each for each in cited if each.memory_id == said.id and each.changed_by != said.id]
        made = [each for each in notebook.versions if each.changed_by is None]
        for old, new in _paired(own, made):
            rows.rename_uid(new.uid, old.uid)
            notebook.touched = [old.uid if each == new.uid else each for each in notebook.touched]
            # One time that left a series has a uid of its own, and the series' title.
            for later in (
                each for each in own if each != old and (each.uid == old.uid or each.title == old.title != "")
            ):
                rows.add(replace(later, title=new.title if later.title == old.title else later.title, words=new.words))

    def _as_edited(self, said: Memory, day: date, start: str | None, end: str | None) -> None:
        """A block that the user had moved, or with no times had taken out."""
        found = next((each for each in self._book.on(day) if each.commitment.memory_id == said.id), None)
        if start and end:
            timing = Timing(day, self._clock.zone.key, time.fromisoformat(start), time.fromisoformat(end))
            if found is None:
                title = clipped(said.text, MAX_TITLE_LENGTH)
                self._book.change(Commitment(new_uid(), title, timing, memory_id=said.id, words=said.text))
            elif not (found.start and found.end) or (found.start.time(), found.end.time()) != (
                timing.start,
                timing.end,
            ):
                self._book.move_once(found, timing)
        elif found and found.start:
            self._book.change(found.commitment.without(found))

    def _acts_in(self, text: str) -> frozenset[Act]:
        """Of words that are no message, such as a value's."""
        return frozenset(each.act for each in read_message(text, self._embedder))


def _paired(versions: Sequence[Commitment], made: Sequence[Commitment]) -> list[tuple[Commitment, Commitment]]:
    """The first version of each old commitment with a new one: by title, and the rest in order."""
    firsts = sorted({each.uid: each for each in reversed(versions)}.values(), key=lambda each: each.revision)
    pairs, rest = [], []
    for new in made:
        if old := next((each for each in firsts if each.title == new.title), None):
            pairs.append((old, new))
            firsts = [each for each in firsts if each.title != new.title]
        else:
            rest.append(new)
    return [*pairs, *zip(firsts, rest, strict=False)]
