"""Finds memories by their words and their meaning together, and lets a cross-encoder read the best."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from math import inf

from connectors.errors import UnavailableError
from guardian.clock import Clock
from guardian.mind.candidates import Among, Candidates
from guardian.mind.index import MemoryIndex
from guardian.models.kit import ModelKit
from guardian.settings import MemorySettings
from guardian.store import Store
from guardian.understanding.time.periods import asks_about_the_past
from policies.memories import Memory, MemoryKind
from policies.retrieval import Parts, Signals, around, fitness_of, papers_parts, parts_of, relevance_of, salience_of

_RERANKED, _LATEST = 18, 200
# The reranker's time goes by the length of what it reads, and it reads only the start of a long text.
_RERANKED_CHARACTERS, _CHARACTERS_READ = 4800, 500
_SUPERSEDED = 0.8
_MAY_FIT, _CLOSE_IN_MEANING = -9.0, 0.6
_SAYS_ENOUGH = 15
"""Characters. To both models, a text as short as "Thanks!" is like any single word."""
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Found:
    memory: Memory
    parts: Parts
    fit: float | None = None
    """The reranker's log-odds that this memory, or one that it replaces, answers the query. None if it was not read."""
    in_asked_period: bool = False

    @property
    def is_a_match(self) -> bool:
        """Every memory is among the nearest to some query, so that alone is not enough."""
        is_close = self.parts.meaning >= _CLOSE_IN_MEANING or (self.fit is not None and self.fit >= _MAY_FIT)
        return self.parts.words > 0 or self.in_asked_period or (is_close and len(self.memory.text) >= _SAYS_ENOUGH)


def matches_among(found: Sequence[Found]) -> list[Found]:
    """With what outranks a match because it was said in the same conversation as one, or supersedes one."""
    places = [place for place, each in enumerate(found) if each.is_a_match]
    conversations = {found[place].memory.conversation for place in places} - {None}
    successors = {each.memory.superseded_by for each in found}
    return [
        each
        for each in found[: max(places, default=-1) + 1]
        if each.is_a_match or each.memory.conversation in conversations or each.memory.id in successors
    ]


class Retriever:
    def __init__(
        self, store: Store, index: MemoryIndex, models: ModelKit, settings: MemorySettings, clock: Clock
    ) -> None:
        self._store, self._index, self._clock = store, index, clock
        self._reranker, self._scoring = models.reranker, settings.scoring

    def search(
        self, query: str, among: Among | None = None, *, day: date | None = None, kind: MemoryKind | None = None
    ) -> list[Found]:
        """Best first. It changes nothing: only use in a reply counts as a recall."""

        def is_wanted(memory: Memory) -> bool:
            on_the_day = day is None or self._clock.local(memory.at).date() == day
            return on_the_day and kind in (None, memory.kind) and (among is None or among(memory))

        candidates = Candidates(query, is_wanted, self._store, self._index, self._clock, day)
        if self._scoring == "paper":
            return self._as_in_the_paper(query, candidates)
        candidates.add_related()
        signals = candidates.signals()
        likeliest = self._ranked(query, candidates.memories, signals, {})
        fits = self._fits(query, [each.memory for each in likeliest[:_RERANKED]])
        return self._ranked(query, candidates.memories, signals, fits) if fits else likeliest

    def uppermost(self, among: Among, limit: int) -> list[Memory]:
        """What comes to mind with no question: the important and the recent."""
        latest, now = filter(among, self._store.memories.newest(_LATEST)), self._clock.now()
        return sorted(latest, key=lambda each: -salience_of(each, now))[:limit]

    def _ranked(
        self, query: str, memories: Mapping[str, Memory], signals: Mapping[str, Signals], fits: Mapping[str, float]
    ) -> list[Found]:
        fitness: dict[str | None, dict[int, float]] = defaultdict(dict)
        for each, fit in fits.items():
            fitness[memories[each].conversation][int(each)] = fitness_of(fit)
        relevance = {
            each: relevance_of(
                memory, signals[each], around(memory, fitness[memory.conversation]), reranking=bool(fits)
            )
            for each, memory in memories.items()
        }
        fits = dict(fits)
        if not asks_about_the_past(query):
            for old in sorted((memories[each] for each in signals), key=lambda memory: (memory.at, int(memory.id))):
                if (new := old.superseded_by) and not signals[old.id].in_asked_period:
                    if new in relevance:  # What replaces an answer is an answer, whatever its words.
                        relevance[new] = max(relevance[new], relevance[old.id])
                        if old.id in fits:
                            fits[new] = max(fits[old.id], fits.get(new, -inf))
                    relevance[old.id] *= _SUPERSEDED
        now = self._clock.now()
        found = [
            Found(
                memories[each],
                parts_of(memories[each], relevance[each], its.match, now),
                fits.get(each),
                its.in_asked_period,
            )
            for each, its in signals.items()
        ]
        return sorted(found, key=lambda each: -each.parts.total)

    def _as_in_the_paper(self, query: str, candidates: Candidates) -> list[Found]:
        candidates.add_last_recalled()
        matches = {memory: candidates.match(memory.id) for memory in candidates.memories.values()}
        ranked = sorted(
            zip(matches, papers_parts(matches, self._clock.now()), strict=True), key=lambda each: -each[1].total
        )
        fits = self._fits(query, [memory for memory, _ in ranked[:_RERANKED]])  # They change no rank here.
        return [
            Found(memory, parts, fits.get(memory.id), candidates.in_asked_period(memory)) for memory, parts in ranked
        ]

    def _fits(self, query: str, memories: Sequence[Memory]) -> dict[str, float]:
        texts, spent = {}, 0
        for memory in memories:
            spent += min(len(query) + len(memory.quoted), _CHARACTERS_READ)
            if spent <= _RERANKED_CHARACTERS:
                texts[memory.id] = memory.quoted[:_CHARACTERS_READ]
        if not (self._reranker and texts):
            return {}
        try:
            return dict(zip(texts, self._reranker.logits(query, list(texts.values())).tolist(), strict=True))
        except UnavailableError as error:
            _log.warning("Searching without the reranker. %s", error)
            return {}
