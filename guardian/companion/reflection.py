"""Asks what is salient, retrieves, and draws a one-sentence insight. Its evidence is its citation."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from connectors.errors import InputError
from guardian.clock import Clock
from guardian.companion.drift import Drift, is_a_question_of_drift
from guardian.companion.grounding import as_the_user, invented_link, unsupported
from guardian.home import Home
from guardian.memory.retrieval import Retriever
from guardian.memory.stream import MemoryStream
from guardian.models.generate import LoggedModel, Request
from guardian.models.kit import ModelKit
from guardian.models.prompting import Message, render
from guardian.store import Store
from guardian.store.lineage import ids_among, link
from guardian.store.memories import NewMemory
from policies.memories import USERS_OWN_WORDS, Memory

IMPORTANCE_TO_REFLECT = 50
_MEMORIES_READ = 100
_INSIGHTS = 3
_GROUP_SIZE = 4
_RETRIEVED = 8
_MORE_EVIDENCE = 2
_RELATED = 0.42
_SPREAD = 0.15  # A stray note in a close group spoils its insight.
_CLOSELY_RELATED = 0.55
_SAME = 0.85
_LIKE_A_REJECTED_ONE = 0.7
_WORDS_IN_AN_INSIGHT = 24
_WORTH_A_THOUGHT = 3
_OF_LIFE = ("chat", "note")


class Reflector:
    def __init__(
        self,
        home: Home,
        store: Store,
        memory: MemoryStream,
        retriever: Retriever,
        model: LoggedModel,
        models: ModelKit,
        clock: Clock,
    ) -> None:
        self._home, self._store, self._memory, self._retriever = home, store, memory, retriever
        self._model, self._embedder, self._entailer, self._clock = model, models.posts, models.entailer, clock
        self.drift = Drift(store, model, clock)

    def of_day(self, day: date) -> list[Memory]:
        return self._store.memories.between(*self._clock.span(day), kinds=["reflection"])

    def is_due(self) -> bool:
        return self._store.memories.importance_after(self._reflected_up_to(), USERS_OWN_WORDS) >= IMPORTANCE_TO_REFLECT

    def reflect(self, *, by_schedule: bool = False) -> list[Memory]:
        """All of today's reflections, with the new ones.

        The schedule waits for something to recur. Asked by the user, Guardian makes do with one remark if it must.
        """
        self.drift.notice()
        self._model.prepare()
        with self._home.lock("reflect"):
            last_id = self._store.memories.last_id()
            latest = self._store.memories.latest_of(USERS_OWN_WORDS, _MEMORIES_READ)
            groups = self._salient_groups(list(filter(_is_evidence, latest)))
            for group in list(filter(_recurs, groups)) or ([] if by_schedule else groups[:1]):
                self._draw_insight([*self._further_evidence(group), *group])
            self._store.db.set_state("reflected_up_to", str(last_id))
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

    def _reflected_up_to(self) -> int:
        return int(self._store.db.state("reflected_up_to") or 0)

    def _salient_groups(self, memories: Sequence[Memory]) -> list[list[Memory]]:
        """Each holds something new. Those that weigh most come first."""
        done = self._reflected_up_to()
        seeds = [index for index, each in enumerate(memories) if int(each.id) > done and _is_worth_a_thought(each)]
        if not seeds:
            return []
        vectors = self._embedder.embed([memory.text for memory in memories])
        closeness, free, groups = vectors @ vectors.T, set(range(len(memories))), list[list[Memory]]()

        def around(seed: int) -> list[int]:
            nearest = max((closeness[seed, index] for index in free - {seed}), default=0)
            related = [index for index in free if closeness[seed, index] >= max(_RELATED, nearest - _SPREAD)]
            return sorted(related, key=lambda index: -closeness[seed, index])[:_GROUP_SIZE]

        def weight(group: list[int]) -> tuple[bool, int]:
            members = [memories[index] for index in group]
            return _recurs(members), sum(each.importance for each in members)

        while len(groups) < _INSIGHTS and (candidates := [around(seed) for seed in seeds if seed in free]):
            best = max(candidates, key=weight)
            free -= set(best)
            groups.append([memories[index] for index in sorted(best)])
        return groups

    def _further_evidence(self, group: Sequence[Memory]) -> list[Memory]:
        """What the group's question finds in the whole stream, earlier reflections included."""
        texts, ids = [each.text for each in group], {each.id for each in group}

        def search(query: str) -> list[Memory]:
            found = self._retriever.search(query, among=lambda each: each.id not in ids and _is_evidence(each))
            return self._close_to(texts, [each.memory for each in found[:_RETRIEVED]])

        related = search(" ".join(texts))
        if related:  # With none, no question is worth the model's time.
            request = _request("reflection question", group, render("salient_question", notes=texts), max_tokens=30)
            question = self._model.write(request, lambda text: None if text.endswith("?") else "it is not a question")
            related = list(dict.fromkeys([*search(question.text), *related])) if question else related
        return sorted(related, key=lambda memory: memory.kind != "reflection")[:_MORE_EVIDENCE]

    def _close_to(self, texts: Sequence[str], memories: Sequence[Memory]) -> list[Memory]:
        if not memories:
            return []
        closeness = self._embedder.embed(list(map(_in_first_person, memories))) @ self._embedder.embed(texts).T
        return [memory for memory, row in zip(memories, closeness, strict=True) if row.max() >= _CLOSELY_RELATED]

    def _draw_insight(self, evidence: Sequence[Memory]) -> None:
        texts = list(map(_in_first_person, evidence))
        request = _request("reflection", evidence, render("insight", notes=texts, modestly=False), max_tokens=60)
        if len(evidence) > 1:  # Asked the same again, a small model leaps to the same judgement of character.
            request = replace(request, second_try=[Message("user", render("insight", notes=texts, modestly=True))])
        insight = self._model.write(request, lambda text: self._fault_in(text, texts))
        with self._store.db.transaction():
            # Evidence may have been forgotten while the model wrote.
            if insight and len(self._store.memories.by_ids(each.id for each in evidence)) == len(evidence):
                now = self._clock.now()
                self._store.memories.add(
                    NewMemory("reflection", insight.text, now, log_id=insight.log_id, sources=request.inputs)
                )

    def _fault_in(self, insight: str, evidence: Sequence[str]) -> str | None:
        if len(insight.split()) > _WORDS_IN_AN_INSIGHT:
            return "it retells its sources, and draws nothing from them"
        return (
            unsupported(insight, evidence, self._entailer)
            or invented_link(insight, evidence, self._entailer)
            or self._repeat(insight)
        )

    def _repeat(self, text: str) -> str | None:
        earlier = [each.text for each in self._store.memories.latest_of(["reflection"], _MEMORIES_READ)]
        rejected = self._store.rejections.texts()
        vectors = self._embedder.embed([text, *rejected, *earlier])
        closeness = vectors[1:] @ vectors[0]
        if any(closeness[: len(rejected)] >= _LIKE_A_REJECTED_ONE):
            return "you rejected one like it"
        return "it repeats an earlier reflection" if any(closeness >= _SAME) else None


def _request(purpose: str, evidence: Sequence[Memory], prompt: str, max_tokens: int) -> Request:
    inputs = [link("memory", memory.id) for memory in evidence]
    return Request(purpose, [Message("user", prompt)], inputs, max_tokens, max_sentences=1)


def _is_evidence(memory: Memory) -> bool:
    if memory.kind == "reflection":
        return not is_a_question_of_drift(memory)
    return memory.stands and memory.kind != "profile" and not memory.cites  # Nor the biography's sentences.


def _is_worth_a_thought(memory: Memory) -> bool:
    """A value or a correction may join a group, but alone it would only be said back."""
    return memory.kind in _OF_LIFE and memory.importance >= _WORTH_A_THOUGHT


def _recurs(group: Sequence[Memory]) -> bool:
    return sum(each.kind in _OF_LIFE for each in group) > 1


def _in_first_person(memory: Memory) -> str:
    return as_the_user(memory.text) if memory.log_id else memory.text
