"""Picks the few memories that a reply needs. Each one costs time, and a small model drags in whatever it is given."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf

from guardian.companion.chat.answer import Heard
from guardian.companion.chat.association import bearing_on, on_the_topic
from guardian.companion.drift import is_a_question_of_drift
from guardian.companion.facts import Facts
from guardian.mind.retrieval import Found, Retriever
from guardian.models.prompting import clipped
from guardian.models.types import Embedder
from guardian.store import Store
from guardian.store.memory_search import MemorySearch
from guardian.understanding.time.periods import asks_about_the_past
from policies.facts import Fact, is_the_same_person
from policies.meaning import POSSIBLE, Clause
from policies.memories import Memory
from policies.words import key_words, stems

# Bars for the reranker's logit, which is near -11 for a text that has nothing to do with the query.
_MAY_ANSWER = -9.5
_BEARS_ON_TALK = -5.5
_LIKELY_ANSWERS = -1.0
_NEARLY_AS_GOOD = 3.0
_IS_ABOUT = 0.0
_SURELY_ANSWERS = 2.0
_MATCHES = 0.3
"""The bar for words or meaning, where there is no reranker."""
_WORTH_A_LOOK = 0.25
_FACTS_RECALLED, _FACTS_COMPARED, _ASKS_FOR_IT = 5, 60, 0.42
_KIN = {
    "likes": ("likes", "habit"),
    "habit": ("habit", "likes"),
    "health": ("health", "allergy"),
    "work": ("work", "study"),
}
_TRAITS = ("allergy", "diet", "health", "likes", "dislikes", "habit")
_OF_ONE_PERSON = ("allergy", "diet", "health", "home", "work", "age")


@dataclass(frozen=True)
class Recalled:
    memories: list[Memory]
    closest: Memory | None = None
    """The one to quote if the model's reply cannot be shown."""
    closest_words: str = ""
    likely_answers: bool = False


class Recall:
    def __init__(self, store: Store, retriever: Retriever, facts: Facts, embedder: Embedder) -> None:
        self._store, self._retriever, self._facts, self._embedder = store, retriever, facts, embedder

    def for_a_question(self, heard: Heard, clause: Clause, most: int) -> Recalled:
        """The facts of the kind that it asks for, and what search finds."""
        question, is_personal = heard.words(clause), clause.chance("recall", "agenda") >= POSSIBLE
        is_of_the_past = asks_about_the_past(question)
        found = self._search(question, heard.said, lambda each: is_of_the_past or bool(still_so(each, self._store)))
        known, of_others = self._by_attribute(clause, heard)
        found = [each for each in found if each.memory.id not in of_others]
        best = _best(found, _MAY_ANSWER, most)
        answers = _best(found, _LIKELY_ANSWERS if is_personal else _SURELY_ANSWERS, most=1)
        if is_personal and not answers:
            # "And what breed is he?" is of what was just recalled. And to the reranker, curling is no sport.
            just_recalled = self._store.memories.by_ids(heard.earlier[-1].cites) if heard.earlier else []
            best = [*just_recalled[:1], *(best or on_the_topic(question, found, self._embedder)[:2])]
            if not (best or known):  # The model's answer is checked, so a poor guess costs only time.
                best = [each.memory for each in found if each.parts.meaning >= _WORTH_A_LOOK][:2]
        memories = sorted(list(dict.fromkeys([*answers, *known[: most - 1], *best]))[:most], key=lambda each: each.at)
        closest = next(iter([*answers, *known, *_best(found, _BEARS_ON_TALK, most=1)]), None)
        words = clipped(still_so(closest, self._store) or closest.text) if closest else ""
        return Recalled(memories, closest, words, likely_answers=bool(answers))

    def for_advice(self, said: Memory, most: int) -> Recalled:
        found = self._search(said.text, said, self._may_go_unchecked)
        facts = self._store.facts.told_in(each.memory.id for each in found)
        lasting = {each.memory_id for each in facts if each.stands and each.attribute in _TRAITS and not each.about}
        return Recalled(bearing_on(said.text, found, lasting, self._embedder)[: most - 1][::-1])

    def for_talk(self, said: Memory, in_view: Sequence[Memory], most: int) -> Recalled:
        """What the model can already see is left out."""
        seen = {each.id for each in in_view} | {cited for each in in_view for cited in each.cites}
        found = self._search(said.text, said, lambda each: each.id not in seen and self._may_go_unchecked(each))
        return Recalled(_best(found, _BEARS_ON_TALK, most - 1))

    def said_about(self, topic: str, said: Memory) -> list[Memory]:
        """Closest first."""
        found = self._search(topic, said, lambda each: each.stands and each.kind != "value")
        return on_the_topic(topic, found, self._embedder)

    def said_in_the_period(self, question: str, said: Memory, most: int) -> list[Memory]:
        found = [each for each in self._search(question, said, lambda each: each.is_users_own) if each.in_asked_period]
        weightiest = sorted((each.memory for each in found), key=lambda memory: -memory.importance)
        return sorted(weightiest[:most], key=lambda memory: memory.at)

    def insights(self, topic: str, said: Memory, evidence: Sequence[Memory], most: int) -> list[Memory]:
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

    def _by_attribute(self, clause: Clause, heard: Heard) -> tuple[list[Memory], set[str]]:
        """The memories of such facts about whoever is asked of, closest first; and those only about others."""
        who = heard.words(clause, "who")
        kin = _KIN.get(clause.detail, (clause.detail,)) if clause.act == "recall" else ()
        facts = [each for each in self._facts.current() if each.attribute in kin]
        own = [each for each in facts if is_the_same_person(each.about, who) or (who and not key_words(who))]
        of_others = {each.memory_id for each in facts} - {each.memory_id for each in own}
        if not facts and clause.act == "recall":
            own = self._nearest_facts(heard.words(clause), who)
        if own[1:]:
            vectors = self._embedder.embed([heard.words(clause), *(each.words for each in own)])
            own = [own[index] for index in (-(vectors[1:] @ vectors[0])).argsort()]
        memories = [one for each in own[:_FACTS_RECALLED] for one in self._store.memories.by_ids([each.memory_id])]
        return memories, of_others if not who and clause.detail in _OF_ONE_PERSON else set()

    def _nearest_facts(self, question: str, who: str) -> list[Fact]:
        """For a question whose kind of fact was not clear. Unlike search, this reads any language."""
        facts = [each for each in self._facts.standing() if is_the_same_person(each.about, who)][-_FACTS_COMPARED:]
        vectors = self._embedder.embed([question, *(each.words for each in facts)])
        return [each for each, vector in zip(facts, vectors[1:], strict=True) if vector @ vectors[0] >= _ASKS_FOR_IT]

    def _may_go_unchecked(self, memory: Memory) -> bool:
        """Advice and talk are not checked, and a small model takes a file's words for the user's own."""
        return not memory.is_imported and bool(still_so(memory, self._store))

    def _search(self, query: str, said: Memory, among: Callable[[Memory], bool] = lambda _: True) -> list[Found]:
        def is_of_use(memory: Memory) -> bool:
            is_said = memory.id != said.id and memory.kind != "plan" and memory.tells
            return is_said and among(memory) and not self._is_outdated(memory)

        return self._retriever.search(query, among=is_of_use)

    def _is_outdated(self, memory: Memory) -> bool:
        """A reflection on what no longer holds."""
        evidence = self._store.memories.by_ids(memory.cites) if memory.kind == "reflection" else []
        return any(each.superseded_by for each in evidence)


def _has_stems_of(topic: str, memory: Memory) -> bool:
    return bool(stems(topic)) and stems(topic) <= stems(memory.text)


def still_so(memory: Memory, store: Store) -> str:
    """Its text, without the facts that have been replaced. Empty if nothing of it stands."""
    if not memory.superseded_by:
        return memory.text
    facts = store.facts.told_in([memory.id])
    commitments = [each for each in store.commitments.citing([memory.id]) if each == store.commitments.get(each.uid)]
    unchanged = [each.words for each in commitments if not (each.changed_by or each.cancelled)]
    return "; ".join(dict.fromkeys([*(each.words for each in facts if each.stands), *unchanged]))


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
