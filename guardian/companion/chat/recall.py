"""Picks the few memories that a reply needs. Each one costs time, and a small model drags in whatever it is given."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf

from guardian.companion.chat.association import bearing_on, on_the_topic
from guardian.companion.drift import is_a_question_of_drift
from guardian.memory.retrieval import Found, Retriever
from guardian.models.types import Embedder
from guardian.store import Store
from guardian.store.memory_search import MemorySearch
from policies.memories import Memory
from policies.questions import stands_as_fact, tells_something
from policies.supersession import asks_about_the_past, changes_told_in
from policies.words import key_words, stems

# Bars for the reranker's logit, which is near -11 for a text that has nothing to do with the query.
_MAY_ANSWER = -9.5
_BEARS_ON_TALK = -5.5
_LIKELY_ANSWERS = -1.0
_NEARLY_AS_GOOD = 3.0
_IS_ABOUT = 0.0
_MATCHES = 0.3
"""The bar for words or meaning, where there is no reranker."""


@dataclass(frozen=True)
class Recalled:
    memories: list[Memory]
    closest: Memory | None = None
    """The one to quote if the model's reply cannot be shown."""
    likely_answers: bool = False


class Recall:
    def __init__(self, store: Store, retriever: Retriever, embedder: Embedder) -> None:
        self._store, self._retriever, self._embedder = store, retriever, embedder

    def for_a_question(self, question: str, said: Memory) -> Recalled:
        found = self._search(question, said)
        best = _best(found, _MAY_ANSWER, most=3)
        memories = [each for each in best if not _is_overtaken(each, best, question)]
        if not memories:  # The reranker does not know that curling is a sport.
            return Recalled(on_the_topic(question, found, self._embedder)[:2])
        recalled = [each for each in found if each.memory in memories]
        closest = next(iter(_best(recalled, _BEARS_ON_TALK, most=1)), None)
        return Recalled(memories, closest, likely_answers=bool(_best(recalled, _LIKELY_ANSWERS, most=1)))

    def for_advice(self, said: Memory) -> Recalled:
        found = self._search(said.text, said, _may_go_unchecked)
        memories = bearing_on(said.text, found, self._embedder)[:2]
        return Recalled(memories[::-1], next(filter(stands_as_fact, memories), None))

    def for_talk(self, said: Memory, in_view: Sequence[Memory]) -> list[Memory]:
        """What the model can already see is left out."""
        seen = {each.id for each in in_view} | {cited for each in in_view for cited in each.cites}
        found = self._search(said.text, said, lambda each: each.id not in seen and _may_go_unchecked(each))
        return _best(found, _BEARS_ON_TALK, most=2)

    def said_about(self, topic: str, said: Memory) -> list[Memory]:
        """Closest first."""
        found = self._search(topic, said, lambda each: stands_as_fact(each) and each.kind != "value")
        return on_the_topic(topic, found, self._embedder)

    def said_in_the_period(self, question: str, said: Memory, most: int) -> list[Memory]:
        found = [each for each in self._search(question, said, lambda each: each.is_users_own) if each.in_asked_period]
        weightiest = sorted((each.memory for each in found), key=lambda memory: -memory.importance)
        return sorted(weightiest[:most], key=lambda memory: memory.at)

    def insights(self, topic: str | None, said: Memory, evidence: Sequence[Memory], most: int) -> list[Memory]:
        """On a topic, also those that cite its `evidence`: "my sister" may be only "Amira" in a reflection."""
        found = self._search(
            topic or said.text, said, lambda each: each.kind == "reflection" and not is_a_question_of_drift(each)
        )
        if not topic:
            return [each.memory for each in found[:most]]
        drawn_from_it = [each.memory for each in found if any(one.id in each.memory.cites for one in evidence)]
        return list(dict.fromkeys([*_best(found, _BEARS_ON_TALK, most), *drawn_from_it]))[:most]

    def all_about(self, topic: str, said: Memory) -> list[Memory]:
        """For forgetting: all that has the topic's words, or plainly answers it. Of the biography, those sentences."""
        words = [word for word in re.findall(r"\w+", topic) if key_words(word) or (word.istitle() and word[1:])]
        named = self._store.memories.by_ids(MemorySearch(self._store.db).with_all(words))
        found = self._retriever.search(topic, among=lambda each: each.id != said.id) if words else []
        alike = [each.memory for each in found if (each.fit or 0) > _IS_ABOUT or _has_stems_of(topic, each.memory)]
        about = {each.id: each for each in (*named, *alike) if each.id != said.id and each.kind != "reply"}
        in_parts = {cited for each in about.values() if each.kind == "note" for cited in each.cites}
        return sorted((each for each in about.values() if each.id not in in_parts), key=lambda memory: memory.at)

    def _search(self, query: str, said: Memory, among: Callable[[Memory], bool] = lambda _: True) -> list[Found]:
        def is_of_use(memory: Memory) -> bool:
            is_said = memory.id != said.id and memory.kind != "plan" and tells_something(memory)
            return is_said and among(memory) and not self._is_outdated(memory)

        return self._retriever.search(query, among=is_of_use)

    def _is_outdated(self, memory: Memory) -> bool:
        """A reflection on what no longer holds."""
        evidence = self._store.memories.by_ids(memory.cites) if memory.kind == "reflection" else []
        return any(each.superseded_by for each in evidence)


def _has_stems_of(topic: str, memory: Memory) -> bool:
    return bool(stems(topic)) and stems(topic) <= stems(memory.text)


def _may_go_unchecked(memory: Memory) -> bool:
    """Advice and talk are not checked, and a small model takes a file's words for the user's own."""
    return not (memory.superseded_by or memory.is_imported)


def _is_overtaken(old: Memory, recalled: Sequence[Memory], question: str) -> bool:
    """Whether the question is about the very thing that has changed. Given both, a small model picks either."""
    changes = [change for new in recalled if new.id == old.superseded_by for change in changes_told_in(new)]
    return not asks_about_the_past(question) and any(stems(change.before) & stems(question) for change in changes)


def _best(found: Sequence[Found], bar: float, most: int) -> list[Memory]:
    """Oldest first, so that the model reads the newest last."""
    in_parts = {cited for each in found if each.memory.kind == "note" for cited in each.memory.cites}
    found = [each for each in found if each.memory.id not in in_parts]  # The biography's sentences stand for it.
    if fits := {each.memory.id: each.fit for each in found if each.fit is not None}:
        bar = max(bar, max(fits.values()) - _NEARLY_AS_GOOD)
        useful = [each for each in found if fits.get(each.memory.id, -inf) >= bar]
    else:
        useful = [each for each in found if max(each.parts.words, each.parts.meaning) >= _MATCHES]
    return sorted((each.memory for each in useful[:most]), key=lambda memory: memory.at)
