"""Gathers the few hundred memories that may answer a query, and what speaks for each."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import date

from guardian.clock import Clock
from guardian.mind.index import Likeness, MemoryIndex
from guardian.store import Store
from guardian.store.memory_search import MemorySearch
from guardian.understanding.time import period_in
from policies.memories import Memory
from policies.retrieval import Match, Signals, around, best_nearby, in_first_person, is_by_asked_speaker, names_a_topic
from policies.words import key_words

Among = Callable[[Memory], bool]

_EACH_WAY = 200
_WITH_NEIGHBOURS = 30
_MAX_QUERY_WORDS = 32


class Candidates:
    def __init__(
        self, query: str, among: Among, store: Store, index: MemoryIndex, clock: Clock, day: date | None
    ) -> None:
        self._store, self._among, self._search = store, among, MemorySearch(store.db)
        self._query_words = set(re.findall(r"\w+", query.lower()))
        asked = period_in(query, clock.today())
        period = (day, day) if day else asked and (asked.first, asked.last)
        topic = asked.cut_from(query) if asked else query
        self._span = (clock.span(period[0])[0], clock.span(period[1])[1]) if period else None
        words = key_words(topic if names_a_topic(topic) else query)[:_MAX_QUERY_WORDS]
        self._by_words = self._search.by_words(words, _EACH_WAY, self._span)
        self.memories: dict[str, Memory] = {}
        self._take(self._search.weightiest_in(self._span, _EACH_WAY) if self._span else ())
        if self._span and not names_a_topic(topic):  # "What did I say last Tuesday?" is about that day alone.
            self._among = lambda memory: among(memory) and self.in_asked_period(memory)
        self._take(self._by_words)
        speakers = {each.speaker for each in self.memories.values() if each.speaker and self._is_asked_about(each)}
        wordings = [query, in_first_person(topic, speakers)] if speakers else [query]
        self._by_meaning = index.compare(wordings, _EACH_WAY)
        self._least_meaning = min((each[0].meaning for each in self._by_meaning.values()), default=0.0)
        self._take(self._by_meaning)
        self._best_words = max((self._by_words.get(each, 0.0) for each in self.memories), default=0.0) or 1.0

    def match(self, memory_id: str) -> Match:
        words = self._by_words.get(memory_id, 0.0) / self._best_words
        by_wording = self._by_meaning.get(memory_id, [Likeness(self._least_meaning, 0.0)])
        if not self._is_asked_about(self.memories[memory_id]):  # In anyone else's words, "I" is someone else.
            return Match(words, *by_wording[0])
        return Match(words, max(each.meaning for each in by_wording), max(each.distinction for each in by_wording))

    def in_asked_period(self, memory: Memory) -> bool:
        return self._span is not None and self._span[0] <= memory.at < self._span[1]

    def add_last_recalled(self) -> None:
        self._take(self._search.last_recalled(_EACH_WAY))

    def add_related(self) -> None:
        """The turns around the best matches, and whatever supersedes a candidate."""
        best = sorted(self.memories, key=lambda each: -self.match(each).strength)[:_WITH_NEIGHBOURS]
        self._take(
            str(int(each) + step) for each in best if self.memories[each].conversation for step in (-2, -1, 1, 2)
        )
        while self._take([memory.superseded_by for memory in self.memories.values()]):
            pass

    def signals(self) -> dict[str, Signals]:
        strengths: dict[str | None, dict[int, float]] = defaultdict(dict)
        for each, memory in self.memories.items():
            strengths[memory.conversation][int(each)] = self.match(each).strength
        return {each: self._signals(memory, strengths[memory.conversation]) for each, memory in self.memories.items()}

    def _signals(self, memory: Memory, strengths: Mapping[int, float]) -> Signals:
        nearby, least = around(memory, strengths), Match(0.0, self._least_meaning).strength
        return Signals(
            match=self.match(memory.id),
            best_nearby=best_nearby(nearby),
            turn_before=nearby.get(-1, least),
            turn_after=nearby.get(1, least),
            by_asked_speaker=is_by_asked_speaker(memory, self._query_words),
            in_asked_period=self.in_asked_period(memory),
        )

    def _is_asked_about(self, memory: Memory) -> bool:
        """Whether the query has its speaker's name."""
        return bool(memory.speaker) and is_by_asked_speaker(memory, self._query_words)

    def _take(self, ids: Iterable[str | None]) -> bool:
        """Whether any of them was new and wanted."""
        new = self._store.memories.by_ids({each for each in ids if each and each not in self.memories})
        wanted = {memory.id: memory for memory in new if self._among(memory)}
        self.memories |= wanted
        return bool(wanted)
