"""Finds what recurs, asks a question of it, retrieves, and draws a one-sentence insight that cites its evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from guardian.clock import Clock
from guardian.mind.grounding import as_the_user, not_a_pattern
from guardian.mind.index import MemoryIndex
from guardian.mind.retrieval import Retriever
from guardian.mind.themes import TOGETHER, Themes
from guardian.mind.voice import Voice
from guardian.models.kit import ModelKit
from guardian.models.prompting import render
from guardian.store import Store
from guardian.store.lineage import link
from guardian.store.memories import NewMemory
from policies.citations import invented_detail
from policies.disclosure import Generated
from policies.memories import USERS_OWN_WORDS, Memory, MemoryKind

IMPORTANCE_TO_REFLECT = 50
_MEMORIES_READ = 100
_INSIGHTS = _LOOKED_BACK_ON = 3
_RETRIEVED = 8
_MORE_EVIDENCE = 2
_CLOSELY_RELATED = 0.55
_SAME, _ONE_MEMORY_AGAIN = 0.85, 0.93
_LIKE_A_REJECTED_ONE = 0.7
_WORDS_IN_AN_INSIGHT = 24
_WORTH_A_THOUGHT = 3
_OF_LIFE: tuple[MemoryKind, ...] = ("chat", "note", "observation")


@dataclass(frozen=True)
class Insight:
    written: Generated
    evidence: Sequence[Memory]


class Reflection:
    def __init__(
        self, store: Store, index: MemoryIndex, retriever: Retriever, voice: Voice, models: ModelKit, clock: Clock
    ) -> None:
        self._store, self._index, self._retriever, self._voice, self._clock = store, index, retriever, voice, clock
        self._embedder, self._entailer, self._is_evidence = models.posts, models.entailer, voice.identity.is_evidence

    def is_due(self) -> bool:
        return self._store.memories.importance_after(self._reflected_up_to(), USERS_OWN_WORDS) >= IMPORTANCE_TO_REFLECT

    def reflect(self, *, eagerly: bool = False) -> None:
        """`eagerly` makes do with a looser likeness, if nothing plainly recurs."""
        self._voice.model.prepare()
        last_id, done = self._store.memories.last_id(), self._reflected_up_to()
        latest = self._store.memories.latest_of(_OF_LIFE, _MEMORIES_READ)
        told = [each for each in latest if self._is_evidence(each) and each.importance >= _WORTH_A_THOUGHT]
        if seeds := [each for each in told if int(each.id) > done]:
            # Either embedder alone misses that "stayed at the office till 11" is like "another late one at work".
            texts = [each.text for each in told]
            vectors = self._embedder.embed(texts)
            closeness = vectors @ vectors.T + self._index.closeness_among(texts)
            closeness /= 2
            themes = Themes(told, closeness, self._clock).weightiest(seeds, _INSIGHTS)
            if eagerly and not themes:
                themes = Themes(told, closeness, self._clock, loosely=True).weightiest(seeds, 1)
            for theme in themes:
                self._draw_insight(sorted([*self._further_evidence(theme), *theme], key=lambda each: each.at))
        self._store.db.set_state("reflected_up_to", str(last_id))

    def look_back(self, since: datetime, enough: int) -> Insight | None:
        """One thought on the weightiest things since then, once their importance sums to `enough`. Nothing is stored.

        It is for a life too short for anything to recur in it, and costs one call.
        """
        lately = self._retriever.uppermost(lambda each: each.at >= since, _MEMORIES_READ)
        if sum(each.importance for each in lately) < enough:
            return None
        evidence = sorted([*filter(self._is_evidence, lately)][:_LOOKED_BACK_ON], key=lambda each: each.at)
        prompt = render("look_back", about=self._voice.identity.about, notes=[each.text for each in evidence])
        written = self._voice.lines(
            "reflection", prompt, _links(evidence), 45, lambda text: invented_detail(text, [prompt]), lambda _: True
        )
        return Insight(written, evidence) if written else None

    def _reflected_up_to(self) -> int:
        return int(self._store.db.state("reflected_up_to") or 0)

    def _further_evidence(self, theme: Sequence[Memory]) -> list[Memory]:
        """What the theme's question finds in the whole stream, earlier reflections included."""
        texts, ids = [each.text for each in theme], {each.id for each in theme}

        def search(query: str) -> list[Memory]:
            found = self._retriever.search(query, among=lambda each: each.id not in ids and self._is_evidence(each))
            return self._close_to(texts, [each.memory for each in found[:_RETRIEVED]])

        related = search(" ".join(texts))
        if related:  # With none, no question is worth the model's time.
            question = self._voice.sentence(
                "reflection question",
                [render("salient_question", notes=texts)],
                _links(theme),
                lambda text: None if text.endswith("?") else "it is not a question",
            )
            related = list(dict.fromkeys([*search(question.text), *related])) if question else related
        return sorted(related, key=lambda memory: memory.kind != "reflection")[:_MORE_EVIDENCE]

    def _close_to(self, texts: Sequence[str], memories: Sequence[Memory]) -> list[Memory]:
        if not memories:
            return []
        closeness = self._embedder.embed(list(map(_in_first_person, memories))) @ self._embedder.embed(texts).T
        return [memory for memory, row in zip(memories, closeness, strict=True) if row.max() >= _CLOSELY_RELATED]

    def _draw_insight(self, evidence: Sequence[Memory]) -> None:
        by_day = groupby(evidence, lambda each: self._clock.local(each.at).date())
        days = [list(map(_in_first_person, memories)) for _, memories in by_day]
        # Asked the same again, a small model says the same again.
        prompts = [render("insight", days=days, again=again) for again in (False, True)]
        insight = self._voice.sentence(
            "reflection", prompts, _links(evidence), lambda text: self._fault_in(text, evidence)
        )
        with self._store.db.transaction():
            # Evidence may have been forgotten while the model wrote.
            if insight and len(self._store.memories.by_ids(each.id for each in evidence)) == len(evidence):
                now = self._clock.now()
                self._store.memories.add(
                    NewMemory("reflection", insight.text, now, log_id=insight.log_id, sources=_links(evidence))
                )

    def _fault_in(self, insight: str, evidence: Sequence[Memory]) -> str | None:
        texts = list(map(_in_first_person, evidence))
        if len(insight.split()) > _WORDS_IN_AN_INSIGHT:
            return "it retells its sources, and draws nothing from them"
        return (
            invented_detail(insight, texts)
            or self._repeat(insight, texts)
            or not_a_pattern(insight, _occasions(evidence), self._entailer)
        )

    def _repeat(self, text: str, evidence: Sequence[str]) -> str | None:
        earlier = [each.text for each in self._store.memories.latest_of(["reflection"], _MEMORIES_READ)]
        for others, own, bar, fault in (
            (self._store.rejections.texts(), text, _LIKE_A_REJECTED_ONE, "you rejected one like it"),
            (earlier, text, _SAME, "it repeats an earlier reflection"),
            (evidence, as_the_user(text), _ONE_MEMORY_AGAIN, "it says what one memory says"),
        ):
            vectors = self._embedder.embed([own, *others])
            if any(vectors[1:] @ vectors[0] >= bar):
                return fault
        return None


def _occasions(evidence: Sequence[Memory]) -> list[str]:
    """What was told close together, as one text. If all of it was, each memory."""
    occasions: list[list[Memory]] = []
    for memory in evidence:
        occasions += [[]] * (not occasions or memory.at - occasions[-1][0].at > TOGETHER)
        occasions[-1] = [*occasions[-1], memory]
    told = occasions if len(occasions) > 1 else [[each] for each in evidence]
    return [" ".join(map(_in_first_person, each)) for each in told]


def _links(memories: Sequence[Memory]) -> list[str]:
    return [link("memory", each.id) for each in memories]


def _in_first_person(memory: Memory) -> str:
    return as_the_user(memory.text) if memory.log_id else memory.text
