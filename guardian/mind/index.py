"""Keeps the memories' vectors in step with the record."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from connectors.errors import UnavailableError
from guardian.models.kit import ModelKit
from guardian.models.types import Floats
from guardian.settings import MemorySettings
from guardian.store import Store
from guardian.store.vectors import DamagedIndexError, VectorIndex
from guardian.store.work import Task

BATCH = 64
_BEFORE_A_SEARCH = 16
_FAMILY = "memories-"
_ENOUGH_TO_COMPARE = 20
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Habits:
    """What an embedder wants before a text, and its usual cosines for unrelated texts and for close ones."""

    query: str = ""
    passage: str = ""
    unrelated: float = 0.05
    close: float = 0.7

    def closeness(self, cosine: float) -> float:
        return min(1.0, max(0.0, (cosine - self.unrelated) / (self.close - self.unrelated)))


_E5 = _Habits("query: ", "passage: ", 0.72, 0.90)


class Likeness(NamedTuple):
    """Of a memory to a query, each from 0 to 1."""

    meaning: float
    distinction: float
    """The same, once what all the nearest memories share is taken away. Small talk is fairly close to every query."""


@dataclass(frozen=True)
class IndexProgress:
    embedder: str
    indexed: int
    total: int


def erase_vectors(store: Store, ids: Sequence[str]) -> None:
    """Leaves no copy of them in any embedder's index, in whatever state that is. It needs no model."""
    for index in VectorIndex(store.folder, _FAMILY).others(_FAMILY):
        try:
            index.erase(ids)
        except DamagedIndexError:
            index.clear()
    store.work.add("check_index")


class MemoryIndex:
    def __init__(self, store: Store, models: ModelKit, settings: MemorySettings) -> None:
        self._store, self._embedder = store, models.embedder(settings.embedder)
        self._habits = _E5 if "e5-" in self._embedder.name.lower() else _Habits()
        self.vectors = VectorIndex(store.folder, _FAMILY + self._embedder.name)
        if self.vectors.others(_FAMILY):
            store.work.add("check_index")

    def nearest(self, query: str, limit: int) -> dict[str, float]:
        """Closeness in meaning by id, from 0 to 1. Empty while the index or its model cannot be used."""
        with self._unless_unavailable():
            cosines = self.vectors.nearest(self._ask([query])[0], limit)
            return {each: self._habits.closeness(cosine) for each, cosine in cosines.items()}
        return {}

    def closeness_among(self, texts: Sequence[str]) -> Floats:
        """Of each to each, from 0 to 1."""
        vectors = self._embedder.embed([self._habits.query + each for each in texts])
        return np.array([list(map(self._habits.closeness, row)) for row in vectors @ vectors.T], dtype=np.float32)

    def compare(self, wordings: Sequence[str], limit: int) -> dict[str, list[Likeness]]:
        """The memories nearest to one query, with their likeness to each wording of it. Empty when `nearest` is."""
        with self._unless_unavailable():
            asked = self._ask(wordings)
            ids = self.vectors.nearest(_unit(asked.mean(axis=0)), limit)
            if stored := self.vectors.get(ids):
                vectors = np.stack(list(stored.values()))
                cosines, distinctions = (vectors @ asked.T).tolist(), _distinctions(vectors, asked).tolist()
                return {
                    each: list(map(Likeness, map(self._habits.closeness, cosines[row]), distinctions[row]))
                    for row, each in enumerate(stored)
                }
        return {}

    def progress(self) -> IndexProgress:
        total = self._store.memories.count()
        return IndexProgress(self._embedder.name, min(self._notice_gaps(), total), total)

    def add(self, tasks: Sequence[Task]) -> Sequence[Task]:
        try:
            self._put(tasks)
            is_last = self._store.memories.count_unindexed() <= len(tasks)
            self.vectors.tidy(for_search=is_last)
            self._notice_gaps()
        except DamagedIndexError:
            if self.vectors.is_sound():
                raise  # The disk is at fault, and rebuilding would not help.
            self.check(())
            return ()
        return tasks

    def check(self, tasks: Sequence[Task]) -> Sequence[Task]:
        """Mends an index that is lost, damaged, behind or another embedder's."""
        for other in self.vectors.others(_FAMILY):
            other.clear()
        if not self.vectors.is_sound():
            self.vectors.clear()
        indexed, recorded = self.vectors.ids(), self._store.memories.all_ids()
        self.vectors.erase(indexed - recorded)
        self._store.work.add("index", recorded - indexed)
        self.vectors.tidy(for_search=True)
        return tasks

    def _ask(self, queries: Sequence[str]) -> Floats:
        self._store.work.finish(self._put(self._just_added()))
        self._notice_gaps()
        return self._embedder.embed([self._habits.query + each for each in queries])

    @contextmanager
    def _unless_unavailable(self) -> Iterator[None]:
        try:
            yield
        except UnavailableError as error:
            _log.warning("Searching by words alone. %s", error)
            if isinstance(error, DamagedIndexError):
                self._store.work.add("check_index")

    def _just_added(self) -> list[Task]:
        """So that what was just said can be found at once. A search does not wait for a large import."""
        tasks = self._store.work.waiting("index", _BEFORE_A_SEARCH)
        backlog = self._store.memories.by_ids(str(task.subject) for task in tasks if len(tasks) == _BEFORE_A_SEARCH)
        imported = {memory.id for memory in backlog if memory.is_imported}
        return [task for task in tasks if str(task.subject) not in imported]

    def _put(self, tasks: Sequence[Task]) -> Sequence[Task]:
        if memories := self._store.memories.by_ids(str(task.subject) for task in tasks):
            ids = [memory.id for memory in memories]
            self.vectors.put(
                ids, self._embedder.embed([self._habits.passage + each.quoted for each in memories]), tidy=False
            )
            # One may have been forgotten or edited while it was being embedded.
            texts = {memory.id: memory.text for memory in self._store.memories.by_ids(ids)}
            if stale := [memory.id for memory in memories if texts.get(memory.id) != memory.text]:
                erase_vectors(self._store, stale)
        return tasks

    def _notice_gaps(self) -> int:
        """Gives the number of vectors, and has the index checked if some are lost."""
        memories = self._store.memories
        due = memories.count() - memories.count_unindexed()
        try:
            stored = self.vectors.count()
        except DamagedIndexError:
            stored = 0
        if stored < due:
            self._store.work.add("check_index")
        return stored


def _distinctions(vectors: Floats, asked: Floats) -> Floats:
    """A few memories say little about what is usual: their mean is mostly their subject."""
    if len(vectors) < _ENOUGH_TO_COMPARE:
        return np.zeros((len(vectors), len(asked)), dtype=np.float32)
    usual = vectors.mean(axis=0)
    distinctions: Floats = np.clip(_unit(vectors - usual) @ _unit(asked - usual).T, 0, 1)
    return distinctions


def _unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-4)
    return scaled
