"""Draws insights from groups of related memories. The group is the citation, and the model writes one sentence."""

from collections.abc import Sequence
from datetime import date

from guardian.clock import Clock
from guardian.companion.grounding import unsupported
from guardian.home import Home
from guardian.models.generate import LoggedModel, Request
from guardian.models.prompting import Message, render
from guardian.models.types import Embedder, Entailer
from guardian.store import Store
from guardian.store.lineage import link
from guardian.store.memories import NewMemory
from policies.memories import USERS_OWN_WORDS, Memory, is_question

IMPORTANCE_TO_REFLECT = 50
_MEMORIES_READ = 100
_INSIGHTS = 3
_GROUP_SIZE = 4
_RELATED = 0.3
_SAME = 0.85
_WORTH_A_THOUGHT = 3


class Reflector:
    def __init__(
        self, home: Home, store: Store, model: LoggedModel, embedder: Embedder, entailer: Entailer, clock: Clock
    ) -> None:
        self._home, self._store, self._model = home, store, model
        self._embedder, self._entailer, self._clock = embedder, entailer, clock

    def of_day(self, day: date) -> list[Memory]:
        return self._store.memories.between(*self._clock.span(day), kinds=["reflection"])

    def is_due(self) -> bool:
        return self._store.memories.importance_after(self._reflected_up_to(), USERS_OWN_WORDS) >= IMPORTANCE_TO_REFLECT

    def reflect(self) -> list[Memory]:
        """All of today's reflections, with the new ones."""
        self._model.prepare()
        with self._home.lock("reflect"):
            last_id, latest = (
                self._store.memories.last_id(),
                self._store.memories.latest_of(USERS_OWN_WORDS, _MEMORIES_READ),
            )
            for group in self._groups([each for each in latest if each.is_users_own and not is_question(each.text)]):
                self._draw_insight(group)
            self._store.db.set_state("reflected_up_to", str(last_id))
        return self.of_day(self._clock.today())

    def _reflected_up_to(self) -> int:
        return int(self._store.db.state("reflected_up_to") or 0)

    def _groups(self, memories: Sequence[Memory]) -> list[list[Memory]]:
        """Each holds something new. Those that weigh most come first."""
        done = self._reflected_up_to()
        seeds = [index for index, each in enumerate(memories) if int(each.id) > done and _is_worth_a_thought(each)]
        if not seeds:
            return []
        vectors = self._embedder.embed([memory.text for memory in memories])
        closeness, free, groups = vectors @ vectors.T, set(range(len(memories))), list[list[Memory]]()

        def around(seed: int) -> list[int]:
            related = [index for index in free if closeness[seed, index] >= _RELATED]
            return sorted(related, key=lambda index: -closeness[seed, index])[:_GROUP_SIZE]

        while len(groups) < _INSIGHTS and (candidates := [around(seed) for seed in seeds if seed in free]):
            best = max(
                candidates, key=lambda group: (len(group) > 1, sum(memories[index].importance for index in group))
            )
            free -= set(best)
            groups.append([memories[index] for index in sorted(best)])
        return groups

    def _draw_insight(self, group: Sequence[Memory]) -> None:
        sources, texts = [link("memory", memory.id) for memory in group], [memory.text for memory in group]
        request = Request("reflection", [Message("user", render("insight", notes=texts))], sources, 60, max_sentences=1)
        insight = self._model.write(
            request, lambda text: unsupported(text, texts, self._entailer) or self._repeat(text)
        )
        if insight:
            self._store.memories.add(
                NewMemory("reflection", insight.text, self._clock.now(), log_id=insight.log_id, sources=sources)
            )

    def _repeat(self, text: str) -> str | None:
        earlier = [each.text for each in self._store.memories.latest_of(["reflection"], _MEMORIES_READ)]
        vectors = self._embedder.embed([text, *earlier])
        return "it repeats an earlier reflection" if any(vectors[1:] @ vectors[0] >= _SAME) else None


def _is_worth_a_thought(memory: Memory) -> bool:
    """A value may join a group, but alone it would only be said back."""
    return memory.kind != "value" and memory.importance >= _WORTH_A_THOUGHT
