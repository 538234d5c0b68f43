"""Planning from the top down: a day's intentions, and the next step of one of its blocks."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from guardian.clock import Clock
from guardian.mind.voice import Voice
from guardian.models.prompting import render
from guardian.store import Store
from guardian.store.lineage import ids_among, link
from guardian.store.memories import NewMemory
from policies.citations import invented_detail
from policies.disclosure import Generated

_MOST_COMMITMENTS = 4


@dataclass(frozen=True)
class Concern:
    """Something that a plan may be made from."""

    text: str
    sources: Sequence[str] = ()


@dataclass(frozen=True)
class Material:
    commitments: Sequence[Concern]
    insights: Sequence[Concern]
    aims: Sequence[Concern]

    def __bool__(self) -> bool:
        return bool(self.commitments or self.insights or self.aims)


class Planning:
    def __init__(self, store: Store, voice: Voice, clock: Clock) -> None:
        self._store, self._voice, self._clock = store, voice, clock

    def material(self, day: date, commitments: Sequence[Concern], aims: Sequence[Concern]) -> Material:
        start, end = self._clock.span(day)
        recent = self._store.memories.between(start - timedelta(days=1), end, kinds=["reflection"])
        insights = [
            Concern(one.text, [link("memory", one.id)]) for one in filter(self._voice.identity.is_evidence, recent)
        ]
        # One aim a day, in turn. Given them all, a small model lists them all, every day.
        todays = [aims[day.toordinal() % len(aims)]] if aims else []
        return Material(commitments[-_MOST_COMMITMENTS:], insights[-1:], todays)

    def intentions(self, material: Material, day: date, in_place_of: str | None = None) -> Generated | None:
        """They are remembered, on the day that their "today" means. `in_place_of` is the log's id of earlier ones."""
        inputs = [source for part in vars(material).values() for each in part for source in each.sources]
        written, store = self._write("plan", render("plan", **vars(material)), inputs), self._store
        if written:
            with store.db.transaction():
                store.memories.delete(ids_among(store.lineage.children(link("output", in_place_of or "")), "memory"))
                at = max(self._clock.now(), self._clock.span(day)[0])
                store.memories.add(NewMemory("plan", written.text, at, log_id=written.log_id))
        return written

    def next_step(self, block: Concern) -> Generated | None:
        return self._write("next steps", render("next_steps", title=block.text), block.sources)

    def _write(self, purpose: str, prompt: str, inputs: Sequence[str]) -> Generated | None:
        known = [prompt, self._voice.identity.about]
        return self._voice.sentence(purpose, [prompt], inputs, lambda text: invented_detail(text, known))
